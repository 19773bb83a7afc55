"""What a dead bot costs a match, and how long Ctrl-C takes in a league of containers.

python benchmarks/worst_cases.py silent|absent [--sandbox]
python benchmarks/worst_cases.py ctrl-c [--jobs N]
"""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arena.bots.running.cleanup import Owner
from arena.bots.sandbox.engine import find_engine
from arena.execution.planner import MAX_LIVE_BOTS

ARENA = [sys.executable, "-m", "arena"]
EXAMPLE_BOT = Path(__file__).resolve().parent.parent / "docker" / "example-bot"
DEAD_BOTS = {
    "silent": "import time\nfrom arena.sdk import *\n"
    "class Silent(BatchBot):\n    def decide(self, views): time.sleep(3600)\nrun(Silent)\n",
    "absent": "import time\ntime.sleep(3600)\n",
}


def time_match(folder: Path, source: str, flags: list[str]) -> None:
    (folder / "dead.py").write_text(source)
    with subprocess.Popen(
        [*ARENA, "match", "./dead.py", "greedy", *flags], cwd=folder, stderr=subprocess.PIPE
    ) as match:
        assert match.stderr
        match.stderr.readline()  # The seed, which is printed once any image is built.
        started = time.monotonic()
        match.communicate()
    print(f"The match took {time.monotonic() - started:.1f} s.")


def time_ctrl_c(folder: Path, jobs: int) -> None:
    def arena(*arguments: str) -> None:
        subprocess.run([*ARENA, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    def containers() -> int:
        label = f"spades-arena.league={Owner.of_league(folder).league}"
        return len(find_engine().call("ps", "--all", "--quiet", f"--filter=label={label}").split())

    arena("init", "--no-reference-bots")
    for number in range(MAX_LIVE_BOTS // 4):
        arena("submit", "bot0" if number else str(EXAMPLE_BOT), "--name", f"bot{number}")
    with subprocess.Popen([*ARENA, "run-league", "--jobs", str(jobs)], cwd=folder) as run:
        before = 0
        while (running := containers()) < MAX_LIVE_BOTS or running != before:
            before = running
            time.sleep(10)
        started = time.monotonic()
        run.send_signal(signal.SIGINT)
    print(f"With {running} containers, it stopped in {time.monotonic() - started:.1f} s.")
    while containers():
        time.sleep(0.5)
    print(f"The engine had removed them all after {time.monotonic() - started:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=[*DEAD_BOTS, "ctrl-c"])
    parser.add_argument("--sandbox", action="store_true")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.case == "ctrl-c":
            time_ctrl_c(Path(folder), options.jobs)
        else:
            time_match(Path(folder), DEAD_BOTS[options.case], ["--sandbox"] if options.sandbox else [])


if __name__ == "__main__":
    main()
