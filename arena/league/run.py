"""Playing what a league is missing."""

import contextlib
import math
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec

from arena.bots.cost import Cost
from arena.bots.program import Program
from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.memory import default_memory_mb
from arena.bots.sandbox.engine import Engine, find_engine
from arena.bots.sources.kept_files import ready_program
from arena.errors import InputError, MachineError
from arena.execution.cores import own_cores
from arena.execution.pairing import whole_boards
from arena.execution.planner import Capacity, Planner
from arena.execution.pool import play_units
from arena.execution.splitting import windows
from arena.execution.units import Fixture, Results, Terms
from arena.files import write_whole
from arena.league.admission import admit_newcomers
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.schedule.plan import Plan, make_plan
from arena.records.record import GameRecord, PlayedBoard
from arena.store.costs import add_costs, stored_costs
from arena.store.database import Writing
from arena.store.entries import all_entries
from arena.store.games import add_boards
from arena.store.move_times import add_move_times
from arena.store.voids import add_replays


@dataclass(frozen=True, slots=True)
class RunOptions:
    jobs: int
    tables: int
    boards: int | None = None
    seed: str | None = None
    cluster: str | None = None
    changes: Mapping[str, object] = field(default_factory=dict)
    """Flags that stand for keys of `league.toml`. They are written to it, so the next run agrees."""
    round: str | None = None
    memory_mb: int | None = None

    def windows(self, plan: Plan) -> Iterator[range]:
        return windows(plan.boards, len(plan.missing), self.jobs * self.tables)


@contextlib.contextmanager
def prepared(folder: Folder, options: RunOptions) -> Iterator[tuple[League, Plan]]:
    """The league, locked for this run, with the last run's leftovers gone."""
    if options.cluster:
        require_dask()
    text, settings = folder.read_settings(options.changes)
    if not folder.has_league:
        write_whole(folder.settings_file, text)
    with open_league(folder) as league, league.running():
        with league.database.writing() as session:
            plan = make_plan(session, settings, options.boards, options.seed, options.round)
            has_images = any(entry.kind == "image" for entry in all_entries(session))
            if settings != league.settings:
                write_whole(folder.settings_file, text)
        remove_leftovers(Owner.of_league(folder.path), engine_if_any() if has_images else None)
        yield replace(league, settings=settings), plan


def require_dask() -> None:
    if not find_spec("distributed"):
        raise InputError('--cluster needs Dask; in the arena\'s folder, run: pip install ".[cluster]"')


def engine_if_any() -> Engine | None:
    """The engine, for cleaning up. Having none is an error only if a container has to play."""
    with contextlib.suppress(MachineError):
        return find_engine()
    return None


def play_plan(league: League, plan: Plan, options: RunOptions) -> Generator[Results[GameRecord], None, None]:
    """Play the voided games and the missing boards, and yield games once they are stored.

    Close the generator to stop.
    """
    admit_newcomers(league, plan)
    for fixtures in plan.replays:
        with _playing(league, plan, options, fixtures) as arriving:
            for results in arriving:
                with _storing(league, results) as session:
                    add_replays(session, results.played)
                yield results
    if not plan.missing:
        return
    with (
        _playing(league, plan, options) as arriving,
        contextlib.closing(whole_boards(arriving)) as paired,
    ):
        for boards in paired:
            with _storing(league, boards) as session:
                add_boards(session, boards.played)
            games = [game for board in boards.played for game in board]
            yield Results(games, boards.move_times, boards.outputs, boards.progress, boards.costs)


@contextlib.contextmanager
def _playing(
    league: League, plan: Plan, options: RunOptions, replays: Sequence[Fixture] = ()
) -> Iterator[Generator[Results[GameRecord], None, None]]:
    """Games as they arrive: these voided ones, or with none the plan's missing boards."""
    with league.database.reading() as session:
        costs = stored_costs(session)

    def planner(programs: Mapping[str, Program], options: RunOptions) -> Planner:
        windows = [replays] if replays else _windows(league, plan, options)
        return planner_for(plan, windows, programs, options, costs)

    with contextlib.ExitStack() as stack:
        if options.cluster:
            from arena.execution import cluster

            client = stack.enter_context(cluster.connected(options.cluster))
            remote = planner({}, replace(options, jobs=cluster.threads(client)))
            arriving = cluster.play_on_cluster(client, remote, plan.entries, league.folder.kept_bots)
        else:
            programs = {
                bot: ready_program(league.folder.kept_bots, entry) for bot, entry in plan.entries.items()
            }
            owner, cores = Owner.of_league(league.folder.path), own_cores(options.jobs, programs.values())
            arriving = play_units(planner(programs, options), options.jobs, owner, cores)
        yield stack.enter_context(contextlib.closing(arriving))


@contextlib.contextmanager
def _storing(league: League, results: Results[GameRecord] | Results[PlayedBoard]) -> Iterator[Writing]:
    """A transaction for the results' games. It stores all else that the results hold."""
    for bot, output in results.outputs.items():
        if output:
            write_whole(league.folder.log_file(bot), output)
    with league.database.writing() as session:
        yield session
        add_move_times(session, results.move_times)
        add_costs(session, results.costs)


def planner_for(
    plan: Plan,
    windows: Iterable[Sequence[Fixture]],
    programs: Mapping[str, Program],
    options: RunOptions,
    costs: Mapping[str, Cost],
) -> Planner:
    settings = plan.settings
    terms = Terms(settings.rules.resolved(), settings.clock.resolved(), settings.sandbox, options.tables)
    # This machine's memory says nothing of a cluster's.
    memory_mb = options.memory_mb or (math.inf if options.cluster else default_memory_mb())
    capacity = Capacity(options.jobs, memory_mb)
    return Planner(windows, plan.boards, programs, terms, capacity, costs, plan.matches)


def _windows(league: League, plan: Plan, options: RunOptions) -> Iterator[list[Fixture]]:
    for boards in options.windows(plan):
        with league.database.reading() as session:
            fixtures = list(plan.fixtures(session, boards))
        yield fixtures
