"""Trains the network that bot.py plays by. Stop it with Ctrl-C; run it again, and it goes on."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = (
    "1"  # More threads gain little here. numpy reads this when it is imported.
)

import argparse
import json
import pickle
import subprocess
import sys
from pathlib import Path

from rich.progress import Progress
from self_play import Trainer

from arena.learn import Network

HERE = Path(__file__).parent
CHECKPOINT = HERE / "checkpoint.pickle"
MINUTES_BETWEEN_TESTS = 2


def cpu_minutes():
    return sum(os.times()[:4]) / 60


def save(trainer, minutes, curve):
    Network([(matrix[:-1], matrix[-1]) for matrix in trainer.policy.matrices]).save(HERE / "weights.npz")
    CHECKPOINT.with_suffix(".new").write_bytes(pickle.dumps((trainer, minutes, curve)))
    CHECKPOINT.with_suffix(".new").replace(CHECKPOINT)
    rows = [f"{at:.2f},{hands},{won:.3f}\n" for at, hands, won in curve]
    (HERE / "curve.csv").write_text("".join(["minutes,hands,won_against_tactician\n", *rows]))


def win_rate(rules, boards):
    """Play real games against tactician."""
    options = [
        "--rules",
        rules,
        "--boards",
        str(boards),
        "--seed",
        "curve",
        "--jobs",
        "1",
        "--format",
        "json",
    ]
    command = [sys.executable, "-m", "arena", "match", ".", "tactician", "--no-clock", *options]
    match = subprocess.run(command, cwd=HERE, capture_output=True, text=True)
    if match.returncode:
        sys.exit(f"The test against tactician failed:\n{match.stderr}")
    return json.loads(match.stdout)["win_rate"]


def show(minutes, hands, won):
    print(f"{minutes:5.1f} minutes {hands:>10,} hands {won:4.0%} against tactician {'#' * round(30 * won)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20, help="CPU time, earlier runs included (20)")
    parser.add_argument("--rules", choices=["classic", "low-club"], help="(classic)")
    parser.add_argument("--boards", type=int, default=50, help="for each point of the learning curve (50)")
    parser.add_argument("--seed", type=int, default=0, help="for a new network (0)")
    args = parser.parse_args()

    if CHECKPOINT.exists():
        trainer, minutes, curve = pickle.loads(CHECKPOINT.read_bytes())
    else:
        trainer, minutes, curve = Trainer(args.rules or "classic", args.seed), 0, []
    if args.rules not in (None, trainer.rules):
        sys.exit(f"This network has learned {trainer.rules}. To start again, delete {CHECKPOINT.name}.")
    for point in curve:
        show(*point)

    began = cpu_minutes() - minutes
    try:
        with Progress() as progress:
            bar = progress.add_task("Training", total=args.minutes, completed=minutes)
            while minutes < args.minutes:
                trainer.update(share_left=1 - minutes / args.minutes)
                minutes = cpu_minutes() - began
                progress.update(bar, completed=minutes)
                if minutes >= min(args.minutes, MINUTES_BETWEEN_TESTS * (len(curve) + 1)):
                    save(trainer, minutes, curve)
                    curve.append((minutes, trainer.hands, win_rate(trainer.rules, args.boards)))
                    show(*curve[-1])
    except KeyboardInterrupt:
        pass
    save(trainer, minutes, curve)
    print(f"Saved after {minutes:.1f} minutes. Try `arena match . tactician`, or go on with more --minutes.")


if __name__ == "__main__":
    main()
