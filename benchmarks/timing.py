"""Whether a bot can tell, from the gaps between its requests, that an opponent's card was forced.

Run it as `python benchmarks/timing.py [--before PATH]`, where PATH is the `arena` command of another release.
The two watching partners share their notes, so that a gap holds one opponent's card and nothing else.
"""

import argparse
import json
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from measuring import ARENA, timed

BOARDS = 40
MOST_RIGHT, MOST_SLOWER = 0.6, 1.3
BOT = """\
import json, os, time
from arena.sdk import Bot, run

class Noting(Bot):
    def bid(self, view):
        return 3

    def play(self, view):
        asked = time.monotonic()
        time.sleep({seconds})
        cards = [str(play.card) for play in view.played] + [str(card := view.legal[-1])]
        with open({notes!r}, "a") as notes:
            print(json.dumps([os.getppid(), asked, time.monotonic(), view.seat, cards]), file=notes)
        return card

run(Noting, max_tables={tables})
"""

Gap = tuple[float, bool]
"""Its seconds, and whether the opponent's card in it was forced."""


def play(arena: str, folder: Path) -> tuple[float, list[Gap]]:
    for name, tables, seconds in ("watcher", 1, 0), ("thinker", 1024, 0.09):
        (folder / f"{name}.py").write_text(
            BOT.format(tables=tables, seconds=seconds, notes=str(folder / name))
        )
    bots = folder / "watcher.py", folder / "thinker.py"
    cost = timed(arena, "match", *bots, "--boards", BOARDS, "--max-hands", 1, "--jobs", 2, "--seed", "timing")
    watched, thought = (
        sorted(map(json.loads, (folder / name).read_text().splitlines())) for name in ("watcher", "thinker")
    )
    chosen = {tuple(cards) for *_, cards in thought}
    gaps = [
        (asked - answered, tuple(cards[:-1]) not in chosen)
        for (_, _, answered, partner, earlier), (_, asked, _, seat, cards) in pairwise(watched)
        if cards[:-2] == earlier and seat != partner and len(earlier) % 4 in (1, 2)
    ]
    return cost.wall, gaps


def right(gaps: list[Gap], low: float, high: float) -> float:
    """How often "forced if between these times" is right, with forced and chosen cards weighed alike."""
    return fmean(
        fmean((low <= seconds < high) == forced for seconds, forced in gaps if forced == kind)
        for kind in (False, True)
    )


def best_guess(gaps: list[Gap]) -> float:
    """The best threshold on half of the gaps, either way round, is tried on the other half."""
    scores = []
    for known, unknown in (gaps[::2], gaps[1::2]), (gaps[1::2], gaps[::2]):
        rules = [rule for seconds, _ in known for rule in ((0.0, seconds), (seconds, float("inf")))]
        scores.append(right(unknown, *max(rules, key=lambda rule, known=known: right(known, *rule))))
    return fmean(scores)


def measure(name: str, arena: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, gaps = play(arena, Path(folder))
    guess, forced = best_guess(gaps), sum(forced for _, forced in gaps)
    print(f"{name}: right {guess:.1%} of the time on {len(gaps)} cards, {forced} forced; {seconds:.0f} s")
    return guess, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before")
    before = parser.parse_args().before
    guess, seconds = measure("now", ARENA)
    slower = seconds / measure("before", before)[1] if before else 1.0
    print(f"Targets: right at most {MOST_RIGHT:.0%}; at most {MOST_SLOWER} times as long as before")
    sys.exit(guess > MOST_RIGHT or slower > MOST_SLOWER)


if __name__ == "__main__":
    main()
