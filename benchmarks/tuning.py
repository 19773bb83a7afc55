"""What `tune` gains, and what it costs.

python benchmarks/tuning.py tactician DIR [--hands 60000] [--boards 400]
python benchmarks/tuning.py searcher DIR [--hands 60000] [--boards 400]

`tactician` is a copy with five options set badly, and `searcher` a copy with its own values. Each then plays
the original, on deals that `tune` has not seen. DIR keeps the copy and the tuning. It needs Linux.
"""

import argparse
import contextlib
import ctypes
import os
import shutil
from pathlib import Path

import tomlkit
from measuring import ARENA, timed
from searcher_copy import searcher_copy

VARIANT = Path(__file__).with_name("variant")
SEARCHER_SIMULATIONS = 100
BAD_VALUES = {"caution": 1.3, "tricks_added": -0.7, "nil_rescue": 0.8, "bag_cost": 20, "swing": 350}
RANGES = {
    "tactician": [
        "caution=0..1.5",
        "tricks_added=-1..1",
        "nil_rescue=0.6..2.6",
        "bag_cost=0..24",
        "swing=30..400",
    ],
    "searcher": ["benefit_of_the_doubt=0..0.03", "caution=0..1.2", "disagreement=0.1..1", "swing=20..100"],
}
_PR_SET_CHILD_SUBREAPER = 36


def spoiled_tactician(folder: Path) -> Path:
    shutil.copytree(VARIANT, folder, dirs_exist_ok=True)
    manifest = tomlkit.parse((folder / "bot.toml").read_text())
    manifest["options"].update(BAD_VALUES)
    (folder / "bot.toml").write_text(tomlkit.dumps(manifest))
    return folder


def cpu_seconds() -> float:
    """Of every descendant that has ended, even one whose parent was killed first."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    return os.times().children_user + os.times().children_system


def described(result: dict) -> str:
    low, high = result["interval"]
    return f"{result['win_rate']:.1%} ({low:.1%} to {high:.1%}) in {result['hands_played']:,} hands"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bot", choices=RANGES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hands", type=int, default=60_000, help="for tune")
    parser.add_argument("--boards", type=int, default=400, help="for the match with the original")
    options = parser.parse_args()
    folder = options.folder.absolute()
    if options.bot == "tactician":
        bot, original = spoiled_tactician(folder / "spoiled"), "tactician"
    else:
        bot = original = searcher_copy(folder / "searcher", SEARCHER_SIMULATIONS)
    arena, usual = (ARENA, "-C", folder), ("--jobs", 1, "--no-clock", "--format", "json")
    timed(
        *arena, "match", bot, "greedy", "--boards", 1, "--max-hands", 1, *usual
    )  # So that no build is timed.

    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    before, ranges = cpu_seconds(), [f"--option={each}" for each in RANGES[options.bot]]
    tuned = timed(
        *arena,
        "tune",
        bot,
        *ranges,
        "--max-hands-played",
        options.hands,
        "--seed",
        "tune",
        "--restart",
        *usual,
    ).json
    print(f"{tuned['hands_played']:,} hands in {(cpu_seconds() - before) / 60:.1f} CPU-minutes (target: 20)")
    print(f"from {tuned['start']}\nto   {tuned['options']}")
    print(f"tuned against untuned: {described(tuned['confirmation'])}", flush=True)

    match = *arena, "match", bot, original, "--by", "hands", "--seed", "check", *usual
    values = [f"--option-a={name}={value}" for name, value in tuned["options"].items()]
    result = timed(*match, "--boards", options.boards, *values).json
    print(f"tuned against the original: {described(result)} (target for tactician: 48% or more)", flush=True)
    if bot != original:
        print(f"untuned against the original: {described(timed(*match, '--boards', 32).json)}")


if __name__ == "__main__":
    main()
