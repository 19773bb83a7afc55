"""Measures what entering a class costs in time and disk. It needs a container engine.

Run it as `python benchmarks/entering.py [ENTRANTS]`. Each entrant sends four versions of the Python kit as
a zip, and every other one asks for numpy. No figure counts the check, so only the first two entrants' bots
are put through it, and the rest are given its last report. It exits with 1 if a target is missed.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from measuring import ARENA, timed

from arena.bots.sources.kits import write_kit
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit
from arena.league.folder import Folder
from arena.matches.check import check_bot

ENTRANTS = 60
VERSIONS = 4


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 2**20


def zipped_kit(scratch: Path, entrant: int, version: int) -> str:
    kit = scratch / f"{entrant}-{version}"
    with write_kit(kit, "python").open("a") as file:
        file.write(f"# Entrant {entrant}, version {version}, of {scratch.name}.\n")
    if entrant % 2:
        (kit / "requirements.txt").write_text("numpy\n")
    return shutil.make_archive(str(kit), "zip", kit)


class Submitter:
    def __init__(self, league: Folder) -> None:
        self._league = league
        self._report = None

    def seconds_besides_check(self, source: str, name: str, is_checked: bool) -> float:
        """The time to unpack, build and keep a bot: all of `submit` but the call that checks it."""
        checking = 0.0

        def check(*arguments):
            nonlocal checking
            if is_checked:
                began = time.perf_counter()
                self._report = check_bot(*arguments)
                checking = time.perf_counter() - began
            return self._report

        with mock.patch("arena.league.entries.submit.check_bot", check):
            started = time.perf_counter()
            if reason := submit(self._league, Submission(source, name)).reason:
                sys.exit(f"{name} was refused: {reason}")
            return time.perf_counter() - started - checking


def main() -> None:
    entrants = int(sys.argv[1]) if sys.argv[1:] else ENTRANTS
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        league = Folder(scratch / "league")
        timed(ARENA, "-C", league.path, "init", "--no-reference-bots")
        # The command's own start, which calling the function leaves out.
        start = min(timed(ARENA, "-C", league.path, "bots").wall for _ in range(3))
        seconds, added, submitter = ([], []), [], Submitter(league)
        for version in range(VERSIONS):
            for entrant in range(entrants):
                before = megabytes(league.bots_folder)
                source = zipped_kit(scratch, entrant, version)
                spent = submitter.seconds_besides_check(source, f"e{entrant}", is_checked=entrant < 2)
                if version:
                    seconds[entrant % 2].append(start + spent)
                    added.append(megabytes(league.bots_folder) - before)
        total = megabytes(league.path)
        timed(ARENA, "-C", league.path, "retire", *(f"e{entrant}" for entrant in range(entrants)))
        timed(ARENA, "-C", league.path, "prune")
    rows = [
        ("A further version adds, at most (MB)", max(added), 1),
        ("  and takes, besides its check (median s)", statistics.median(seconds[0]), 5),
        ("  or, with numpy (median s)", statistics.median(seconds[1]), 5),
        (f"{entrants} entrants with {VERSIONS} versions each (MB)", total, 1024),
    ]
    for measured, figure, target in rows:
        print(f"{measured:<50}{figure:>9.2f}   under {target}")
    sys.exit(any(figure >= target for _, figure, target in rows))


if __name__ == "__main__":
    main()
