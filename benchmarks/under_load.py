"""Honest bots on the default clock, while other processes keep every core busy. Exits 1 on any fault.

python benchmarks/under_load.py [--hands 100000]
"""

import argparse
import json
import math
import multiprocessing
import os
import subprocess
import sys
import time

from arena.execution.cores import all_cores

HANDS_A_GAME = 5


def burn(parent: int) -> None:
    while os.getppid() == parent:
        sum(range(1_000_000))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=100_000)
    boards = math.ceil(parser.parse_args().hands / HANDS_A_GAME / 2)
    for _ in range(all_cores()):
        multiprocessing.get_context("spawn").Process(target=burn, args=(os.getpid(),), daemon=True).start()

    # No game reaches this target, so each has all of its hands.
    options = f"--boards {boards} --max-hands {HANDS_A_GAME} --target 10000 --seed under-load --format json"
    started = time.monotonic()
    command = [sys.executable, "-m", "arena", "match", "careful", "greedy", *options.split()]
    result = json.loads(subprocess.check_output(command))
    print(
        f"{result['hands_played']:,} hands in {time.monotonic() - started:.0f} s "
        f"beside {all_cores()} busy processes (load {os.getloadavg()[0]:.1f}): "
        f"{len(result['forfeits'])} faults"
    )
    return 1 if result["forfeits"] else 0


if __name__ == "__main__":
    sys.exit(main())
