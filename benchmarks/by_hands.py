"""Whether the intervals of `--by hands` cover the win rate of real games, and how many hands they save.

python benchmarks/by_hands.py DIR [PAIR ...] [--matches 5] [--draws 100] [--rules classic]

Each pair plays that many matches by hands, and as many by games on other deals. DIR keeps each match, so a
second run plays only those that are missing. README.md has the method.
"""

import argparse
import pickle
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, geometric_mean

from searcher_copy import searcher_copy

from arena.bots.program import with_options
from arena.bots.sources.resolver import program_from_code
from arena.execution.units import Terms
from arena.matches.by_hands.estimate import FIT_AFTER_BOARDS, HandsEstimate
from arena.matches.estimates import win_rate, win_rate_interval
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.referee.clock import Clock
from arena.referee.second_table import ComparedGame
from arena.report.figures import percent, percent_range
from arena.rules.ruleset import PRESETS, Rules

BOARDS_BY_HANDS, BOARDS_BY_GAMES = 400, 500
SEARCHER_SIMULATIONS = 20
FLAWS = ("lapses", "slips", "bold", "finish", "nils", "points")
PAIRS = {
    "weaker": ("unreliable", ["overbids=5", "fails=60"], []),
    "stronger": ("unreliable", ["fails=100"], ["overbids=3"]),
    "apart": ("unreliable", [], ["overbids=1"]),
    "searcher": (
        "searcher",
        ["benefit_of_the_doubt=0.009", "caution=0.8", "disagreement=0.83", "swing=49"],
        [],
    ),
    **{flaw: ("variant", [], [f"flaw={flaw}"]) for flaw in FLAWS},
}
"""Each pair's bot, and the options of its two copies."""


def play(pair: str, by: str, seed: str, rules: Rules, folder: Path) -> object:
    bot, ours, theirs = PAIRS[pair]
    is_searcher = bot == "searcher"
    source = (
        searcher_copy(folder / bot, SEARCHER_SIMULATIONS) if is_searcher else Path(__file__).with_name(bot)
    )
    program = program_from_code(str(source), None)
    sides = with_options("bot", program, ours), with_options("bot", program, theirs)
    match = OneOffMatch.between(sides, None, None, Terms(rules, Clock(running=False)), seed)
    if by == "hands":
        return [game for (game,) in HandsEstimate(match).play(BOARDS_BY_HANDS, 1)]
    score = MatchScore()
    for board in match.boards(BOARDS_BY_GAMES, 1):
        score.add(board)
    return score.outcomes, score.hands_played


def estimate_from(games: Sequence[ComparedGame]) -> HandsEstimate:
    """What `match --by hands` would print, had it played these boards."""
    estimate = HandsEstimate(OneOffMatch(("a", "b"), None, {}, Terms(games[0].rules), ""))
    for count, game in enumerate(games, 1):
        estimate.add(game)
        if count == min(len(games), FIT_AFTER_BOARDS[-1]):
            estimate.fit()
    return estimate


def report(pair: str, folder: Path, draws: int) -> float:
    """Print a pair's figures, and return the share of the hands by games that it needs by hands."""
    by_hands, by_games = (
        [pickle.loads(file.read_bytes()) for file in sorted(folder.glob(f"{pair}-{by}-*.pickle"))]
        for by in ("hands", "games")
    )
    real = sum((outcomes for outcomes, _ in by_games), Outcomes())
    print(f"{pair}: {percent(real.win_rate)} ({percent_range(interval(real))}) of {real.games:,} real games")
    costs = []
    for estimate in map(estimate_from, by_hands):
        low, high = bounds = win_rate_interval(estimate)
        costs.append((high - low) ** 2 * estimate.score.hands_played)
        print(f"  a match by hands: {percent(win_rate(estimate))} ({percent_range(bounds)})")
    pool, chance = [game for games in by_hands for game in games], random.Random(pair)
    for boards in 40, 400:
        samples = [chance.sample(pool, boards) for _ in range(draws if len(pool) > boards else 1)]
        intervals = [win_rate_interval(estimate_from(sample)) for sample in samples]
        covered = sum(low <= real.win_rate <= high for low, high in intervals)
        print(
            f"  {boards} of {len(pool):,} boards: {covered} of {len(samples)} intervals cover (target: 93%)"
        )
    low, high = interval(real)
    share = fmean(costs) / ((high - low) ** 2 * sum(hands for _, hands in by_games))
    print(f"  for one width of interval, by hands needs {share:.0%} of the hands", flush=True)
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("pairs", nargs="*", default=list(PAIRS))
    parser.add_argument("--rules", choices=PRESETS, default="classic")
    parser.add_argument("--matches", type=int, default=5)
    parser.add_argument("--draws", type=int, default=100)
    options = parser.parse_intermixed_args()
    (folder := options.folder.absolute() / options.rules).mkdir(parents=True, exist_ok=True)
    shares = {}
    for pair in options.pairs:
        for by in "hands", "games":
            for seed in (f"{pair}-{by}-{number}" for number in range(options.matches)):
                if not (file := folder / f"{seed}.pickle").exists():
                    file.write_bytes(pickle.dumps(play(pair, by, seed, PRESETS[options.rules], folder)))
        shares[pair] = report(pair, folder, options.draws)
    if sound := [share for pair, share in shares.items() if pair in (*FLAWS, "searcher")]:
        print(f"Pairs with no forfeits need {geometric_mean(sound):.0%} of the hands (target: 40%).")


if __name__ == "__main__":
    main()
