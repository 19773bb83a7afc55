"""Playing what a league is missing."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from arena.bots.engine import find_engine
from arena.bots.images import ensure_loaded
from arena.bots.leftovers import Owner, remove_leftovers
from arena.bots.program import ImageProgram, Program
from arena.errors import MachineError
from arena.files import write_whole
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.plan import Plan, make_plan
from arena.league.shelf import entry_program
from arena.league.units import blocks, rounds
from arena.matches.pool import play_units
from arena.matches.work import Results, Terms, Unit
from arena.store.entries import all_entries
from arena.store.games import add_boards
from arena.store.move_times import add_move_times


@dataclass(frozen=True, slots=True)
class RunOptions:
    jobs: int
    tables: int
    boards: int | None = None
    seed: str | None = None
    changes: Mapping[str, object] = field(default_factory=dict)
    """Flags that stand for keys of `league.toml`. They are written to it, so the next run agrees."""


@contextlib.contextmanager
def prepared(folder: Folder, options: RunOptions) -> Iterator[tuple[League, Plan]]:
    """The league, locked for this run, with the last run's leftovers gone."""
    text, settings = folder.read_settings(options.changes)
    if not folder.has_league:
        write_whole(folder.settings_file, text)
    with open_league(folder) as league, league.running():
        with league.database.writing() as session:
            plan = make_plan(session, settings, options.boards, options.seed)
            has_images = any(entry.kind == "image" for entry in all_entries(session))
            if settings != league.settings:
                write_whole(folder.settings_file, text)
        engine = None
        with contextlib.suppress(MachineError):  # It is an error only if a container has to play.
            engine = find_engine() if has_images else None
        remove_leftovers(Owner.of_league(folder.path), engine)
        yield replace(league, settings=settings), plan


def play_plan(league: League, plan: Plan, options: RunOptions, on_stored: Callable[[Results], None]) -> None:
    if not plan.missing:
        return
    programs = {
        label: _loaded(entry_program(league.folder.shelf, entry)) for label, entry in plan.entries.items()
    }
    units = _units(league, plan, programs, options)
    with contextlib.closing(play_units(units, options.jobs, Owner.of_league(league.folder.path))) as arriving:
        for results in arriving:
            with league.database.writing() as session:
                add_boards(session, results.boards)
                add_move_times(session, results.move_times)
            for bot, output in results.outputs.items():
                if output:
                    write_whole(league.folder.log_file(bot), output)
            on_stored(results)


def _loaded(program: Program) -> Program:
    """Here, so that a pruned image is loaded once, and a missing engine is reported before any play."""
    return ensure_loaded(find_engine(), program) if isinstance(program, ImageProgram) else program


def _units(
    league: League, plan: Plan, programs: Mapping[str, Program], options: RunOptions
) -> Iterator[Unit]:
    settings = plan.settings
    terms = Terms(settings.rules.resolved(), settings.clock.resolved(), settings.sandbox, options.tables)
    for boards in rounds(plan.boards):
        with league.database.reading() as session:
            fixtures = list(plan.fixtures(session, boards))
        for block in blocks(fixtures, options.jobs):
            yield Unit(block, {bot: programs[bot] for each in block for bot in each.line_up.bots}, terms)
