"""How often `compare` is wrong, and how many games it needs beside a fixed-size test on unpaired deals.

python benchmarks/compare_power.py simulated [--runs 2000]
python benchmarks/compare_power.py real [--boards 3500] [--runs 2000]

`real` plays one pool of boards for each pair of bots, in this process. Each run then draws boards from that
pool, with replacement, until the test stops.
"""

import argparse
import math
import random
from collections.abc import Sequence
from statistics import NormalDist, fmean

from arena.reference_bots.tactician import Tactician
from variant.bot import BlindToTheFinish, KindToNils

from arena.ratings.intervals import interval
from arena.ratings.likelihood import tilt
from arena.ratings.outcomes import BOARD_SCORES, Outcomes
from arena.ratings.sequential import SequentialTest, Verdict
from arena.records.line_up import LEGS, half_points
from arena.sdk import Bot, SelfPlay

TEST = SequentialTest()

# The chance of each board score: both games lost, a draw and a loss, split, a draw and a win, both won.
SIMULATED = {
    "unrelated games, 50%": (25, 0, 50, 0, 25),
    "unrelated games, 53%": (47**2, 0, 2 * 47 * 53, 0, 53**2),
    "70% of boards split, 50%": (15, 0, 70, 0, 15),
    "70% of boards split, 53%": (12, 0, 70, 0, 18),
    "94% of boards split, 50%": (3, 0, 94, 0, 3),
    "94% of boards split, 53%": (0, 0, 94, 0, 6),
    "identical": (0, 0, 1, 0, 0),
}


def fixed_size_games() -> int:
    """What a one-sided test of a proportion needs, at the same rates and errors."""
    spreads = sum(math.sqrt(rate * (1 - rate)) for rate in (TEST.low, TEST.high))
    return math.ceil((NormalDist().inv_cdf(1 - TEST.error) * spreads / (TEST.high - TEST.low)) ** 2)


def one_run(weights: Sequence[float], chance: random.Random) -> tuple[Verdict, int]:
    counts = [0] * len(BOARD_SCORES)
    while True:
        for score in chance.choices(range(len(counts)), weights, k=100):
            counts[score] += 1
            if (verdict := TEST.verdict(TEST.evidence(counts))) != "undecided":
                return verdict, 2 * sum(counts)


def report(name: str, weights: Sequence[float], runs: int) -> None:
    chance = random.Random(name)
    results = [one_run(weights, chance) for _ in range(runs)]
    better, games = fmean(verdict == "better" for verdict, _ in results), fmean(games for _, games in results)
    print(
        f"{name:<28} better {better:6.1%}  mean games {games:5.0f}  ratio {games / fixed_size_games():.2f}",
        flush=True,
    )


def play_pool(new: type[Bot], old: type[Bot], boards: int) -> Outcomes:
    pool = Outcomes()
    for board in range(boards):
        seatings = ([(new, old)[(seat + leg) % 2]() for seat in range(4)] for leg in LEGS)
        winners = [SelfPlay("compare power", board=board).play_out(bots) for bots in seatings]
        pool.add_board([half_points(winner, leg) for leg, winner in enumerate(winners)])
    return pool


def reweighted(counts: Sequence[int], rate: float) -> list[float]:
    lean = tilt(counts, rate)
    return [
        count and count / (1 + lean * (score - rate))
        for count, score in zip(counts, BOARD_SCORES, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", choices=("simulated", "real"))
    parser.add_argument("--boards", type=int, default=3500)
    parser.add_argument("--runs", type=int, default=2000)
    options = parser.parse_args()
    print(f"A fixed-size test on unpaired deals needs {fixed_size_games()} games.")
    if options.pairs == "simulated":
        for name, weights in SIMULATED.items():
            report(name, weights, options.runs)
        return
    for old in (BlindToTheFinish, KindToNils):
        pool = play_pool(Tactician, old, options.boards)
        low, high = interval(pool)
        print(f"tactician against {old.__name__}: {pool.win_rate:.1%} ({low:.1%} to {high:.1%})")
        print(f"  boards by score: {pool.board_counts}")
        report("  as played", pool.board_counts, options.runs)
        report("  reweighted to 53%", reweighted(pool.board_counts, TEST.high), options.runs)


if __name__ == "__main__":
    main()
