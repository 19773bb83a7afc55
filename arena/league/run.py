"""Playing what a league is missing."""

import contextlib
import math
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from operator import attrgetter

from arena.bots.cost import Cost
from arena.bots.program import Program
from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.memory import default_memory_mb
from arena.bots.sandbox.engine import engine_if_any
from arena.bots.sources.entry_files import ready_program
from arena.execution.planner import Capacity, Planner
from arena.execution.pool import play_units
from arena.execution.splitting import in_windows
from arena.execution.units import Results
from arena.execution.whole_boards import whole_boards
from arena.files.writing import write_whole
from arena.league.entries.recheck import check_under_new_rules
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.schedule.next_plan import next_plan
from arena.league.schedule.plan import Plan
from arena.league.schedule.run_setup import begin_run
from arena.league.settings import Settings
from arena.records.record import GameRecord
from arena.store.entries import all_entries
from arena.store.games import add_boards
from arena.store.measurements import add_costs, add_move_times, stored_costs
from arena.store.voids import add_replays
from arena.user_messages.errors import InputError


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
    boards_each: int | None = None

    def boards_for(self, settings: Settings) -> int | None:
        """The number of boards that was given for this kind of league. The other kind's is refused."""
        if settings.is_ladder and self.boards:
            raise InputError("a ladder's matches differ in length; give --boards-each N in place of --boards")
        if self.boards_each and not settings.is_ladder:
            raise InputError('--boards-each is for a ladder; give --boards, or set pairing = "ladder"')
        return self.boards or self.boards_each


@contextlib.contextmanager
def prepared(folder: Folder, options: RunOptions) -> Iterator[tuple[League, Plan]]:
    """The league, locked for this run, with the last run's leftovers gone."""
    if options.cluster:
        require_dask()
    text, settings = folder.read_settings(options.changes)
    boards = options.boards_for(settings)
    if not folder.has_league:
        write_whole(folder.settings_file, text)
    with open_league(folder) as league, league.running():
        with league.database.writing() as session:
            setup = begin_run(session, settings, boards, options.seed, options.round)
            has_images = any(entry.kind == "image" for entry in all_entries(session))
            if settings != league.settings:
                write_whole(folder.settings_file, text)
        plan = next_plan(league.database, setup)
        remove_leftovers(Owner.of_league(folder.path), engine_if_any() if has_images else None)
        yield replace(league, settings=settings), plan


def require_dask() -> None:
    if not find_spec("distributed"):
        raise InputError('--cluster needs Dask; in the arena\'s folder, run: pip install ".[cluster]"')


def play_to_the_end(
    league: League, plan: Plan, options: RunOptions
) -> Generator[Results[GameRecord], None, None]:
    """As `play_plan`, and on a ladder every later wave too."""
    while plan.fixtures:
        yield from play_plan(league, plan, options)
        if not plan.later_games:
            return
        plan = next_plan(league.database, plan.setup)


def play_plan(league: League, plan: Plan, options: RunOptions) -> Generator[Results[GameRecord], None, None]:
    """Play the plan's fixtures, and yield games once they are stored. Close the generator to stop."""
    check_under_new_rules(league, plan.entries.values())
    voided = {(each.line_up, board) for each in plan.fixtures if len(each.legs) == 1 for board in each.boards}
    board_of = attrgetter("line_up", "board")
    with _playing(league, plan, options) as arriving:
        for results in whole_boards(arriving, board_of, lambda game: 1 if board_of(game) in voided else 2):
            _store(league, results)
            games = [game for board in results.played for game in board]
            yield Results(games, results.move_times, results.outputs, results.progress, results.costs)


@contextlib.contextmanager
def _playing(
    league: League, plan: Plan, options: RunOptions
) -> Iterator[Generator[Results[GameRecord], None, None]]:
    """Games as they arrive, from this machine's workers or from a cluster's."""
    with league.database.reading() as session:
        costs = stored_costs(session)
    with contextlib.ExitStack() as stack:
        if options.cluster:
            from arena.execution import cluster

            client = stack.enter_context(cluster.connected(options.cluster))
            planner = planner_for(plan, {}, replace(options, jobs=cluster.threads(client)), costs)
            arriving = cluster.play_on_cluster(client, planner, plan.entries, league.folder.bots_folder)
        else:
            programs = {
                bot: ready_program(league.folder.bots_folder, entry) for bot, entry in plan.entries.items()
            }
            arriving = play_units(
                planner_for(plan, programs, options, costs), Owner.of_league(league.folder.path)
            )
        yield stack.enter_context(contextlib.closing(arriving))


def _store(league: League, results: Results[tuple[GameRecord, ...]]) -> None:
    for bot, output in results.outputs.items():
        if output:
            write_whole(league.folder.log_file(bot), output)
    with league.database.writing() as session:
        add_replays(session, [games[0] for games in results.played if len(games) == 1])
        add_boards(session, [games for games in results.played if len(games) == 2])
        add_move_times(session, results.move_times)
        add_costs(session, results.costs)


def planner_for(
    plan: Plan, programs: Mapping[str, Program], options: RunOptions, costs: Mapping[str, Cost]
) -> Planner:
    # This machine's memory says nothing of a cluster's.
    memory_mb = options.memory_mb or (math.inf if options.cluster else default_memory_mb())
    return Planner(
        in_windows(plan.fixtures, options.jobs * options.tables),
        1 + max((each.boards[-1] for each in plan.fixtures), default=0),
        programs,
        replace(plan.setup.terms, tables=options.tables),
        Capacity(options.jobs, memory_mb),
        costs,
        plan.matches_by_bot,
    )
