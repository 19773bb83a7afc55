"""A ladder of 24 real bots.  python benchmarks/ladder_real.py DIR [starting] [agreement] [repeat]"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from measuring import ARENA, timed
from stores import games_and_hands

from arena.bots.running.launcher import Launcher
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.resolver import program_from_code
from arena.league.folder import Folder
from arena.referee.clock import Clock
from arena.rules.ruleset import CLASSIC

GRADED = Path(__file__).with_name("graded")
BOTS, HANDS, ROUND_ROBIN_BOARDS = 24, 6, 30
# A busy machine must not cause a forfeit.
RUN = "run-league", "--seed", "graded", "--move-ms", 60_000, "--format", "json"


def league(scratch: Path, name: str, pairing: str, afresh: bool = True) -> Path:
    if not (entered := scratch / "entered").exists():
        timed(ARENA, "-C", entered, "init", "--no-reference-bots", "--rule", f"max_hands={HANDS}")
        for number in range(BOTS):
            slips = f"slips={number / 40}"
            timed(
                ARENA,
                "-C",
                entered,
                "submit",
                GRADED,
                "--trusted",
                "--name",
                f"g{number:02}",
                "--option",
                slips,
            )
    if afresh:
        shutil.rmtree(scratch / name, ignore_errors=True)
    if not (scratch / name).exists():
        timed(ARENA, "-C", scratch / name, "init", "--from", entered, "--pairing", pairing)
    return scratch / name


def seconds_a_start(count: int = 40) -> float:
    """The CPU time to start and stop one bot, its own and the arena's."""
    program, before = program_from_code(str(GRADED), None), sum(os.times()[:4])
    with Launcher(CLASSIC, Clock(), Sandbox()) as launcher:
        for _ in range(count):
            launcher.launch("graded", program)
    return (sum(os.times()[:4]) - before) / count


def starting(scratch: Path) -> None:
    folder, starts = league(scratch, "ladder", "ladder"), scratch / "starts"
    starts.write_text("")
    ladder = timed("env", f"STARTS_FILE={starts}", ARENA, "-C", folder, *RUN, "--jobs", 1)
    count, each = len(starts.read_text()), seconds_a_start()
    print(
        f"The ladder played {ladder.json['games']:,} games in {ladder.cpu:.0f} CPU-seconds. "
        f"Its {count:,} starts of {1000 * each:.0f} ms were {count * each / ladder.cpu:.0%} (target 25%).",
        flush=True,
    )


def agreement(scratch: Path) -> None:
    """Each league goes on from where an earlier run left it."""
    ladder, long = (
        timed(ARENA, "-C", league(scratch, pairing, pairing, afresh=False), *RUN, *options).json
        for pairing, options in (("ladder", ()), ("round-robin", ("--boards", ROUND_ROBIN_BOARDS)))
    )
    theirs = {row["bot"]: row for row in long["standings"]}
    rows = [(row, theirs[row["bot"]]) for row in ladder["standings"]]
    for ours, other in rows:
        print(
            f"  {ours['bot']}: rank {ours['rank']} {ours['rank_interval']} and {other['rank']}; "
            f"{ours['win_rate']:.3f} {ours['interval']} and {other['win_rate']:.3f} {other['interval']}"
        )
    ranks = sum(ours["rank_interval"][0] <= other["rank"] <= ours["rank_interval"][1] for ours, other in rows)
    rates = sum(
        max(ours["interval"][0], other["interval"][0]) <= min(ours["interval"][1], other["interval"][1])
        for ours, other in rows
    )
    print(
        f"Against a round robin of {long['games']:,} games, {ranks} of {BOTS} ranks are within the ladder's "
        f"intervals, and {rates} intervals of the win rate overlap."
    )


def repeat(scratch: Path) -> None:
    """Three waves on one job, and again on three jobs with a `kill -9` in the second wave."""
    calm, rough = (league(scratch, name, "ladder") for name in ("calm", "rough"))
    run = *RUN, "--boards-each", 40, "--max-hands", 2
    timed(ARENA, "-C", calm, *run, "--jobs", 1)
    command = list(map(str, (ARENA, "-C", rough, *run, "--jobs", 3)))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and games_and_hands(rough)[0] < 300:
            time.sleep(0.2)
        process.kill()
    stored = games_and_hands(rough)[0]
    timed(ARENA, "-C", rough, *run, "--jobs", 2)
    first, second = (timed(ARENA, "-C", each, "export").output for each in (calm, rough))
    published = [
        (Folder(each).path / "leaderboards/local/leaderboard.json").read_bytes() for each in (calm, rough)
    ]
    print(
        f"Killed after {stored} of {first.count(chr(10))} games. The exports are equal: {first == second}. "
        f"So are the published standings: {published[0] == published[1]}."
    )


if __name__ == "__main__":
    measures = {each.__name__: each for each in (starting, agreement, repeat)}
    for measure in sys.argv[2:] or measures:
        measures[measure](Path(sys.argv[1]).resolve())
