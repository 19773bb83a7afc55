"""Measures the arena against its targets: `make benchmarks`, or `make benchmarks ONLY="hands help"`."""

import functools
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import (
    ARENA,
    TRIVIAL,
    Cost,
    Peak,
    mean_seconds,
    on_one_core,
    quickest,
    timed,
    trivial_league,
    trivial_match,
)
from peer import Peer, gain_from_a_second_process
from stores import games_and_hands, grow

from arena.bots.running.cleanup import Owner
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.resolver import program_from_code
from arena.execution.cores import all_cores
from arena.execution.planner import MAX_LIVE_BOTS, Capacity, Planner
from arena.execution.play_unit import play_unit
from arena.execution.units import Fixture, Terms, Unit, processes
from arena.league.schedule.pairing import Twins
from arena.rules.deals import match_key
from arena.rules.ruleset import CLASSIC

BOARDS = 1000
LONG_MATCH = 4000
# The trivial bot's games are long, and real ones are not.
REAL_LENGTH = CLASSIC.adjusted(max_hands=12)

Rows = Iterator[tuple[str, str, str]]
"""What was measured, the figure, and its target."""


def hands(scratch: Path) -> Rows:
    with on_one_core():
        yield from _hands("one core", trivial_league(scratch / "one-core"))
    yield from _hands(f"{all_cores()} cores", trivial_league(scratch / "all-cores"))


def _hands(where: str, league: Path) -> Rows:
    observing, bare = Peer(observe=True), Peer(observe=False)

    def play_peers() -> None:
        observing.play()
        bare.play()

    command = ARENA, "-C", league, "run-league", "--boards", BOARDS, "--seed", "benchmark"
    cost = timed(*command, meanwhile=play_peers, every=2)
    ours = games_and_hands(league)[1] / cost.cpu
    yield f"Refereed and stored hands a CPU-second, on {where}", f"{ours:,.0f}", ""
    for name, peer, target in ("with observations", observing, "at least 1x"), ("bare", bare, ""):
        theirs = peer.hands_a_cpu_second
        yield f"  against OpenSpiel, {name} ({theirs:,.0f})", f"{ours / theirs:.2f}x", target


def batching(scratch: Path) -> Rows:
    """A long match at one table would take hours, so its rate is taken over a few."""
    start_up = timed(*trivial_match(1, "--jobs", 1, "--max-hands", 1)).wall
    singly = timed(*trivial_match(10, "--jobs", 1, "--tables", 1))
    batched = timed(*trivial_match(BOARDS, "--jobs", 1))
    slow = singly.json["hands_played"] / (singly.wall - start_up)
    fast = batched.json["hands_played"] / batched.wall
    yield (
        f"Default batching against --tables 1 ({fast:,.0f} and {slow:,.0f} hands/s)",
        f"{fast / slow:.1f}x",
        "at least 15x",
    )


def jobs(scratch: Path) -> Rows:
    one, two = mean_seconds(trivial_match(BOARDS, "--jobs", 1), trivial_match(BOARDS, "--jobs", 2))
    yield f"Two jobs against one ({two:.0f} and {one:.0f} s)", f"{one / two:.2f}x", "at least 1.7x"
    yield "  two OpenSpiel processes against one", f"{gain_from_a_second_process():.2f}x", ""


def containers(scratch: Path) -> Rows:
    timed(*trivial_match(1, "--max-hands", 1, "--sandbox"))  # Builds the image.
    local, boxed = mean_seconds(trivial_match(LONG_MATCH), trivial_match(LONG_MATCH, "--sandbox"))
    yield (
        f"Bots in containers against local ones ({boxed:.0f} and {local:.0f} s)",
        f"{local / boxed:.2f}x",
        "at least 0.85x",
    )


def starts(scratch: Path, sandbox: Sandbox | None = None) -> Rows:
    """The league's largest unit is played, and its costs are scaled by processes and by games."""
    bots = dict.fromkeys(
        (f"bot{number:02}" for number in range(30)), program_from_code(str(TRIVIAL), sandbox)
    )
    line_ups = Twins().schedule(bots, 100)
    fixtures = [Fixture(each, match_key(b"benchmark", str(each)), range(100)) for each in line_ups]
    planner, units = Planner([fixtures], 100, bots, Terms(REAL_LENGTH), Capacity(jobs=2)), []
    while unit := planner.next_unit():
        units.append(unit.fixtures)
        planner.ended(unit)

    def seconds(fixtures: list[Fixture], terms: Terms) -> float:
        started = time.perf_counter()
        for _ in play_unit(Unit(fixtures, bots, terms), Owner.one_off().new_worker()):
            pass
        return time.perf_counter() - started

    first = max(units, key=len)
    # A process starts when it is first dealt in, so a hand of each match stands for starting and stopping.
    idle = seconds(
        [Fixture(each.line_up, each.key, [0]) for each in first], Terms(CLASSIC.adjusted(max_hands=1))
    )
    games = sum(each.games for each in first)
    playing = (seconds(first, Terms(REAL_LENGTH)) - idle) * sum(each.games for each in fixtures) / games
    starting = idle * sum(len(processes(unit)) for unit in units) / len(processes(first))
    kind, target = ("containers", "") if sandbox else ("local bots", "under 25%")
    yield (
        f"30 {kind}, 100 boards: time starting and stopping",
        f"{starting / (starting + playing):.0%}",
        target,
    )
    yield (
        "  live bot processes for each job",
        str(max(len(processes(unit)) for unit in units)),
        f"at most {MAX_LIVE_BOTS}",
    )


def container_starts(scratch: Path) -> Rows:
    return starts(scratch, Sandbox())


def growth(scratch: Path) -> Rows:
    """From a thousand boards, which fill the tables. Games are cut short, to save time."""

    def seconds_and_megabytes(boards: int) -> tuple[float, float]:
        league, peak = trivial_league(scratch / f"growth{boards}", "--max-hands", 5), Peak()
        command = ARENA, "-C", league, "run-league", "--jobs", 1, "--boards", boards
        return timed(*command, meanwhile=peak.look, every=0.25).wall, peak.megabytes

    (short, small), (long, large) = seconds_and_megabytes(BOARDS), seconds_and_megabytes(10 * BOARDS)
    yield "Ten times the games: time", f"{long / short:.1f}x", "at most 11x"
    yield f"  peak memory ({large:,.0f} MB)", f"{large / small:.2f}x", "at most 1.2x"


def reference(scratch: Path) -> Rows:
    league, cost = _reference_league(scratch)
    yield f"The reference league ({cost.cpu:.0f} CPU-seconds)", f"{cost.wall:.1f} s", "under 30 s"
    games, hands_played = games_and_hands(league)
    size = (league / ".arena" / "league.db").stat().st_size / games
    yield (
        f"A stored game to 500 ({hands_played / games:.1f} hands)",
        f"{size / 1000:.2f} KB",
        "at most 1.5 KB",
    )


def leaderboard(scratch: Path) -> Rows:
    small, _ = _reference_league(scratch)
    large = shutil.copytree(small, scratch / "million")
    grow(large, boards := 1_000_000 // 12 + 1)
    rating = timed(ARENA, "-C", large, "run-league", "--boards", boards)
    few, many = quickest((ARENA, "-C", small, "leaderboard"), (ARENA, "-C", large, "leaderboard"), tries=5)
    yield f"leaderboard on a million games against 1,200 ({few:.2f} s)", f"{many / few:.2f}x", "at most 2x"
    yield "  rating and publishing the million afresh", f"{rating.wall:.0f} s", ""


def help_(scratch: Path) -> Rows:
    ours, floor = quickest((ARENA, "--help"), (sys.executable, "-c", "import typer, rich.console"), tries=20)
    yield (
        f"arena --help ({ours * 1000:.0f} ms) against importing typer and rich",
        f"{ours / floor:.2f}x",
        "at most 1.5x",
    )


@functools.cache
def _reference_league(scratch: Path) -> tuple[Path, Cost]:
    return scratch / "reference", timed(
        ARENA, "-C", scratch / "reference", "run-league", "--seed", "benchmark"
    )


MEASURES: dict[str, Callable[[Path], Rows]] = {
    measure.__name__.strip("_").replace("_", "-"): measure
    for measure in (
        reference,
        hands,
        batching,
        jobs,
        containers,
        starts,
        container_starts,
        growth,
        leaderboard,
        help_,
    )
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(MEASURES):
        sys.exit(f"no such measure: {', '.join(unknown)}; choose from {', '.join(MEASURES)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or MEASURES:
            for measured, figure, target in MEASURES[name](Path(scratch)):
                print(f"{measured:<72}{figure:>9}   {target}", flush=True)


if __name__ == "__main__":
    main()
