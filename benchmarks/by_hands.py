"""What `--by hands` saves beside `--by games`, whether they agree, and how often it is wrong.

python benchmarks/by_hands.py play DIR [--rules classic] [--boards 1500] [PAIR ...]
python benchmarks/by_hands.py simulate DIR [--runs 1000]

`play` plays each pair both ways, on different deals, and keeps the results in DIR, where it finds them again.
`simulate` draws boards at random from those results, and from made-up pairs whose differences are rare.
"""

import argparse
import json
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, geometric_mean, variance

from searcher_copy import searcher_copy

from arena.bots.program import NamedProgram, with_options
from arena.bots.sources.resolver import program_from_code
from arena.execution.units import Terms
from arena.matches.by_hands.estimate import LESSONS, HandsEstimate
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.differences import Differences
from arena.ratings.intervals import interval
from arena.ratings.sequential import SequentialTest
from arena.referee.clock import Clock
from arena.rules.ruleset import PRESETS

VARIANT = Path(__file__).with_name("variant")
SEARCHER_SIMULATIONS = 100
PAIRS = {flaw: f"flaw={flaw}" for flaw in ("lapses", "slips", "bold", "finish", "nils", "points")}
PAIRS["searcher"] = "benefit_of_the_doubt=0.01"
"""Each pair is a bot, and that bot with this option set."""

# The gain on a board, and its chance. Each has a mean of zero.
MADE_UP = {
    "6% of games swing": {-0.5: 0.03, 0.0: 0.94, 0.5: 0.03},
    "rare large gains": {-0.01: 0.98, 0.49: 0.02},
    "rare large losses": {0.01: 0.98, -0.49: 0.02},
    "every game swings": {-0.4: 0.5, 0.4: 0.5},
}
TEST = SequentialTest()


def sides(pair: str, folder: Path) -> tuple[NamedProgram, NamedProgram]:
    source = searcher_copy(folder / "searcher", SEARCHER_SIMULATIONS) if pair == "searcher" else VARIANT
    program = program_from_code(str(source), None)
    return ("bot", program), with_options("bot", program, [PAIRS[pair]])


def play_pair(pair: str, rules: str, boards: int, folder: Path) -> dict:
    def match(seed: str) -> OneOffMatch:
        terms = Terms(PRESETS[rules], Clock(running=False))
        return OneOffMatch.between(sides(pair, folder), None, None, terms, f"{pair} {seed}")

    leads = []

    def note_lead(board: Sequence) -> None:
        ends = [game.hands[-1].scores for game in board]
        leads.append(ends[0][0] - ends[0][1] + ends[1][1] - ends[1][0])

    match("games").play(score := MatchScore(), boards, 1, note_lead, lambda _: None)
    estimate = HandsEstimate(match("hands"))
    games = [game for (game,) in estimate.play(boards // 3, 1)]
    return {
        "games": [score.outcomes.win_rate, *interval(score.outcomes), score.hands_played],
        "hands_played": estimate.score.hands_played,
        "board_counts": score.outcomes.board_counts,
        "points_a_game": [fmean(leads) / 2, math.sqrt(variance(leads) / len(leads)) / 2],
        "gains": [sum(estimate.gains(game).values()) for game in games],
    }


def saving(result: dict) -> tuple[float, float]:
    """Hands by games over hands by hands, for one width of interval, and its relative standard error."""
    games, hands = ((high - low) ** 2 * played for _, low, high, played in (result["games"], result["hands"]))
    scores = [score for score, count in enumerate(result["board_counts"]) for _ in range(count)]
    return games / hands, math.hypot(error_of_variance(scores), error_of_variance(result["gains"]))


def error_of_variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    squares = [(value - mean) ** 2 for value in values]
    return math.sqrt(variance(squares) / len(squares)) / fmean(squares)


def play(folder: Path, rules: str, boards: int, pairs: Sequence[str]) -> None:
    print(f"{rules}: win rates with 95% intervals; points and savings with standard errors")
    savings = []
    for pair in pairs:
        if not (file := folder / f"{rules}-{pair}.json").exists():
            file.write_text(json.dumps(play_pair(pair, rules, boards, folder)))
        result, differences = json.loads(file.read_text()), Differences(0.5)
        for gain in result["gains"]:
            differences.add(gain)
        rate_and_interval = (0.5 + each for each in (differences.mean, *differences.interval()))
        result["hands"] = [*rate_and_interval, result["hands_played"]]
        savings.append(saving(result))
        rates, margins = zip(
            *((rate, (high - low) / 2) for rate, low, high, _ in map(result.get, ("games", "hands"))),
            strict=True,
        )
        print(
            f"{pair:<9} games {rates[0]:.1%} ± {margins[0]:.1%} ({result['games'][3]:,} hands)"
            f"  hands {rates[1]:.1%} ± {margins[1]:.1%} ({result['hands'][3]:,})"
            f"  {'agree' if abs(rates[0] - rates[1]) < math.hypot(*margins) else 'DISAGREE'}"
            "  points a game {:+.1f} ± {:.1f}".format(*result["points_a_game"]),
            f" saving {savings[-1][0]:.2f} ± {savings[-1][0] * savings[-1][1]:.2f}",
            flush=True,
        )
    mean = geometric_mean(ratio for ratio, _ in savings)
    error = mean * math.hypot(*(error for _, error in savings)) / len(savings)
    print(f"geometric mean {mean:.2f} ± {error:.2f} (target in classic: at least 3, and no pair under 1)")


def verdict(
    gains: Sequence[float], weights: Sequence[float] | None, chance: random.Random
) -> tuple[str, int]:
    differences = Differences(0.5)
    while True:
        for gain in chance.choices(gains, weights, k=50):
            differences.add(gain)
            if differences.boards < LESSONS[0]:
                continue
            if (found := TEST.verdict(TEST.evidence_from(differences))) != "undecided":
                return found, differences.boards


def covers(
    gains: Sequence[float], weights: Sequence[float] | None, boards: int, chance: random.Random
) -> bool:
    differences = Differences(0.5)
    for gain in chance.choices(gains, weights, k=boards):
        differences.add(gain)
    low, high = differences.interval()
    return low <= fmean(gains, weights) <= high


def pools(folder: Path) -> Iterator[tuple[str, Sequence[float], Sequence[float] | None]]:
    for file in sorted(folder.glob("classic-*.json")):
        yield file.stem, json.loads(file.read_text())["gains"], None
    for name, chances in MADE_UP.items():
        yield name, list(chances), list(chances.values())


def simulate(folder: Path, runs: int) -> None:
    print("Targets: each kind of wrong verdict at most 6%, and coverage at least 93%.")
    for name, gains, weights in pools(folder):
        chance, mean, line = random.Random(name), fmean(gains, weights), f"{name:<18}"
        for rate, right in (TEST.low, "not-better"), (TEST.high, "better"):
            moved = [gain - mean + rate - 0.5 for gain in gains]
            results = [verdict(moved, weights, chance) for _ in range(runs)]
            wrong, boards = fmean(found != right for found, _ in results), fmean(n for _, n in results)
            line += f"  at {rate:.0%}: {wrong:.1%} wrong in {boards:3.0f} boards"
        covered = [fmean(covers(gains, weights, boards, chance) for _ in range(runs)) for boards in (30, 300)]
        print(f"{line}  covered: {covered[0]:.1%} of 30 boards, {covered[1]:.1%} of 300", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=("play", "simulate"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("pairs", nargs="*", default=list(PAIRS))
    parser.add_argument("--rules", choices=PRESETS, default="classic")
    parser.add_argument("--boards", type=int, default=1500, help="by games; by hands plays a third as many")
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_intermixed_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.task == "play":
        play(options.folder, options.rules, options.boards, options.pairs)
    else:
        simulate(options.folder, options.runs)


if __name__ == "__main__":
    main()
