"""`learner` against the other reference bots, in real games on the clock, with each side's CPU time.

Run it as `python benchmarks/learner.py [OPPONENT…]`. The targets against `searcher` are 60% in `classic` and
over 50% in `low-club`, on no more CPU time.
"""

import contextlib
import sys
from collections import Counter

import psutil
from measuring import ARENA, timed

OPPONENTS = ("random", "greedy", "careful", "tactician", "searcher")


def match(opponent: str, rules: str, boards: int) -> str:
    last_seen: dict[int, tuple[str, float]] = {}

    def look() -> None:
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error, IndexError):
                bot = process.cmdline()[-1].replace("/", ".").rpartition(".")[2]
                last_seen[process.pid] = bot, sum(process.cpu_times()[:2])

    options = "--rules", rules, "--boards", boards, "--seed", "unseen", "--jobs", 1, "--format", "json"
    result = timed(ARENA, "match", "learner", opponent, *options, meanwhile=look, every=0.5).json
    seconds: Counter[str] = Counter()
    for bot, used in last_seen.values():
        seconds[bot] += used
    low, high = result["interval"]
    return (
        f"{opponent}, {rules}: {result['win_rate']:.1%} ({low:.1%}-{high:.1%}) of {result['games']} games, "
        f"{len(result['forfeits'])} forfeits; {seconds['learner']:.0f} CPU-seconds to {seconds[opponent]:.0f}"
    )


if __name__ == "__main__":
    for opponent in sys.argv[1:] or OPPONENTS:
        boards = 200 if opponent == "searcher" else 100
        print(match(opponent, "classic", boards), flush=True)
        print(match(opponent, "low-club", 2 * boards), flush=True)
