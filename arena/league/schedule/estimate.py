"""What a run would play, and about how much time and memory it would take. Nothing is stored."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.bots.cost import Cost
from arena.bots.entry import Entry
from arena.bots.sources.entry_files import ready_program
from arena.execution.costs import UNMEASURED
from arena.execution.forecast import forecast
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.run import RunOptions, planner_for
from arena.league.schedule.plan import Plan, make_plan
from arena.league.schedule.run_setup import read_setup
from arena.league.settings import Settings
from arena.matches.check import check_bot
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands
from arena.store.database import Reading
from arena.store.matches import stored_matches
from arena.store.measurements import stored_costs


@dataclass(frozen=True, slots=True)
class Estimate:
    plan: Plan
    jobs: int
    seconds: float
    memory_mb: float
    """The most that the bots would use at one time."""
    memory_limit_mb: float
    costs: Mapping[str, Cost]
    """What was measured of each bot that has something to play."""


def estimate(folder: Folder, options: RunOptions) -> Estimate:
    text, settings = folder.read_settings(options.changes)
    with tempfile.TemporaryDirectory() as scratch:
        if not folder.database.exists():
            folder = Folder(Path(scratch))
            folder.settings_file.write_text(text, encoding="utf-8")
        with open_league(folder) as league, league.database.reading() as session:
            plan = make_plan(
                session, read_setup(session, settings, options.boards, options.seed, options.round)
            )
            known, hands = stored_costs(session), _hands_a_game(session, plan)
    costs = {bot: _cost(folder, settings, entry, known.get(bot)) for bot, entry in plan.entries.items()}
    planner = planner_for(plan, {}, options, costs)
    return Estimate(plan, options.jobs, *forecast(planner, hands), planner.capacity.memory_mb, costs)


def _hands_a_game(session: Reading, plan: Plan) -> dict[LineUp, float]:
    """From the match's own stored games; or else from the league's; or else what is usual."""
    cut_short = {each.line_up for each in plan.fixtures if len(each.legs) == 1}
    matches = [
        each for each in stored_matches(session).values() if each.boards and each.line_up not in cut_short
    ]
    seen = {match.line_up: match.hands / (2 * match.boards) for match in matches}
    usual = sum(seen.values()) / len(seen) if seen else usual_hands(plan.setup.terms.rules)
    return {line_up: seen.get(line_up, usual) for line_up in plan.unfinished_matches}


def _cost(folder: Folder, settings: Settings, entry: Entry, stored: Cost | None) -> Cost:
    """What was measured when the bot was submitted or last played, or else in a short trial now."""
    if stored and stored.hand_seconds is not None:
        return stored
    program = ready_program(folder.bots_folder, entry)
    rules, clock = settings.rules.only(), settings.clock.resolved()
    measured = check_bot(program, rules, clock, settings.sandbox, whole_game=False).cost
    return measured.after(stored) if measured else stored or UNMEASURED
