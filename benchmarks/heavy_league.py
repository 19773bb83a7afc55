"""A league of twelve slow and large bots, played calmly and then with less memory and a `kill -9`.

Run it as `python benchmarks/heavy_league.py [--boards N] [--jobs N]`. It needs 16 GB of free memory, and
exits with 1 if a target is missed. The bots sleep in place of thinking, so jobs may outnumber cores.
"""

import argparse
import contextlib
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import psutil
from measuring import ARENA, timed

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store.matches import stored_matches

BOT = Path(__file__).with_name("heavy_bot.py")
BOTS = {
    "bidder-a": {"bid_ms": 400, "megabytes": 100},
    "bidder-b": {"bid_ms": 400, "megabytes": 250, "stdio": True},
    "bidder-c": {"bid_ms": 250, "megabytes": 400},
    "bidder-d": {"bid_ms": 700, "megabytes": 150, "stdio": True},
    "endgame-a": {"play_ms": 80, "from_trick": 8, "megabytes": 200},
    "endgame-b": {"play_ms": 80, "from_trick": 8, "megabytes": 350, "stdio": True},
    "endgame-c": {"play_ms": 200, "from_trick": 10, "megabytes": 120},
    "steady": {"play_ms": 30, "megabytes": 300, "stdio": True},
    "starter-a": {"start_ms": 5000, "play_ms": 2, "megabytes": 400},
    "starter-b": {"start_ms": 5000, "play_ms": 10, "megabytes": 180, "stdio": True},
    "starter-c": {"start_ms": 8000, "bid_ms": 200, "megabytes": 220},
    "all-three": {"start_ms": 3000, "bid_ms": 300, "play_ms": 60, "from_trick": 9, "megabytes": 330}
    | {"stdio": True},
}
CALM_MB, TIGHT_MB = 9000, 6000


@dataclass
class Watched:
    """What was seen of one league, over one run or several."""

    seconds: float = 0.0
    peak_mb: float = 0.0
    games: list[tuple[float, Counter[str]]] = field(default_factory=list)
    """Each moment at which boards had been stored, with every bot's games."""

    def least_even(self) -> float:
        """The fewest games of any bot against the most, at its worst from a quarter of the way on."""
        in_all = self.games[-1][1].total()
        later = [games for _, games in self.games if 4 * games.total() >= in_all]
        return min(
            min(games.values()) / max(games.values()) if len(games) == len(BOTS) else 0 for games in later
        )


def found_league(scratch: Path) -> Path:
    league = scratch / "calm"
    timed(ARENA, "-C", league, "init", "--no-reference-bots")

    def submit(name: str) -> None:
        (folder := scratch / name).mkdir()
        shutil.copy(BOT, folder)
        transport = "stdio" if BOTS[name].get("stdio") else "grpc"
        options = "".join(f"{key} = {json.dumps(value)}\n" for key, value in BOTS[name].items())
        (folder / "bot.toml").write_text(
            f'command = ["python", "{BOT.name}"]\ntransport = "{transport}"\n[options]\n{options}'
        )
        timed(ARENA, "-C", league, "submit", folder, "--trusted", "--name", name)

    with ThreadPoolExecutor(len(BOTS)) as pool:
        list(pool.map(submit, BOTS))
    return league


def watch(league: Path, flags: list[object], seen: Watched, kill_at_games: float = math.inf) -> None:
    command = [ARENA, "-C", league, "run-league", *flags]
    env = os.environ | {"THINKING_LOG": str(league / "thinking")}
    started = time.monotonic() - seen.seconds
    with (
        subprocess.Popen(list(map(str, command)), env=env, stdout=subprocess.DEVNULL) as run,
        open_league(Folder(league)) as opened,
    ):
        while True:
            has_ended = run.poll() is not None
            seen.seconds = time.monotonic() - started
            seen.peak_mb = max(seen.peak_mb, bots_megabytes(run.pid))
            games: Counter[str] = Counter()
            with opened.database.reading() as session:
                for match in stored_matches(session).values():
                    games.update(dict.fromkeys(match.line_up.bots, 2 * match.boards))
            if games.total() > (seen.games[-1][1].total() if seen.games else 0):
                seen.games.append((seen.seconds, +games))
            elif games.total() / 2 >= kill_at_games:
                run.kill()
                return
            if has_ended:
                break
            time.sleep(1)
    if run.returncode:
        sys.exit(f"run-league exited with {run.returncode}")


def bots_megabytes(pid: int) -> float:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss * (BOT.name in process.cmdline())
    return total / 2**20


def thinking_seconds(league: Path) -> float:
    return sum(map(int, (league / "thinking").read_text().split())) / 1000


def measure(scratch: Path, boards: int, jobs: int) -> list[tuple[str, str, bool]]:
    calm = found_league(scratch)
    tight = shutil.copytree(calm, scratch / "tight")
    common = ["--boards", boards, "--jobs", jobs, "--seed", "benchmark"]
    flags = {
        calm: [*common, "--memory-mb", CALM_MB],
        tight: [*common, "--memory-mb", TIGHT_MB, "--tables", 1],
    }
    told = {
        league: timed(ARENA, "-C", league, "run-league", *its, "--dry-run", "--format", "json").json
        for league, its in flags.items()
    }
    print(*told.values(), sep="\n", file=sys.stderr)
    seen = {calm: Watched(), tight: Watched()}
    with ThreadPoolExecutor() as pool:
        calm_run = pool.submit(watch, calm, flags[calm], seen[calm])
        watch(tight, flags[tight], seen[tight], kill_at_games=0.4 * told[tight]["missing_games"])
        watch(tight, flags[tight], seen[tight])
        calm_run.result()

    exports = [timed(ARENA, "-C", league, "export").output for league in seen]
    games = [json.loads(line) for export in exports for line in export.splitlines()]
    forfeits = sum(game["ending"] == "forfeit" for game in games)
    lost = thinking_seconds(tight) - thinking_seconds(calm)
    rows = [
        (f"Forfeits in {len(games):,} games: {forfeits}", "none", not forfeits),
        (
            f"The exports are {'the same' if len(set(exports)) == 1 else 'different'}",
            "the same",
            len(set(exports)) == 1,
        ),
        (f"Thinking lost to kill -9, over all {jobs} jobs: {lost:.0f} s", "at most 300 s", lost <= 300),
    ]
    for league, limit in (calm, CALM_MB), (tight, TIGHT_MB):
        run, moments = seen[league], [moment for moment, _ in seen[league].games]
        gap = max(after - before for before, after in pairwise(moments))
        seconds, megabytes = told[league]["estimated_seconds"], told[league]["estimated_memory_mb"]
        rows += [
            (f"{league.name}: first board after {moments[0]:.0f} s", "180 s", moments[0] <= 180),
            (f"  longest wait for another: {gap:.0f} s", "300 s", gap <= 300),
            (f"  fewest games against most: {run.least_even():.2f}", "0.5", run.least_even() >= 0.5),
            (f"  the bots' peak: {run.peak_mb:,.0f} MB", f"{limit:,} MB", run.peak_mb <= limit),
            (f"  --dry-run said {megabytes:,} MB", "within 1.5x", is_near(megabytes, run.peak_mb)),
            (
                f"  it took {run.seconds:,.0f} s; --dry-run said {seconds:,.0f}",
                "within 1.5x",
                is_near(seconds, run.seconds),
            ),
        ]
    return rows


def is_near(estimate: float, truth: float) -> bool:
    return 1 / 1.5 <= estimate / truth <= 1.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=6)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(Path(scratch), options.boards, options.jobs)
    for figure, target, is_met in rows:
        print(f"{figure:<60}{target}{'' if is_met else '  MISSED'}")
    sys.exit(not all(is_met for _, _, is_met in rows))


if __name__ == "__main__":
    main()
