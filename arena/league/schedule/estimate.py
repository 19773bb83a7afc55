"""What a run would play, and about how much time and memory it would take. Nothing is stored."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.cost import Cost
from arena.bots.sources.kept_files import ready_program
from arena.execution.costs import UNMEASURED
from arena.execution.forecast import forecast
from arena.execution.units import Fixture
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.run import RunOptions, planner_for
from arena.league.schedule.plan import Plan, make_plan
from arena.matches.check import check_bot
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands
from arena.store.costs import stored_costs
from arena.store.database import Reading
from arena.store.matches import stored_matches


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
        with open_league(folder) as league, league.database.dry_run() as session:
            plan = make_plan(session, settings, options.boards, options.seed, options.round)
            known, hands = stored_costs(session), _hands_a_game(session, plan)
            windows = [list(plan.fixtures(session, boards)) for boards in options.windows(plan)]
    costs = {bot: _cost(folder, plan, bot, known.get(bot)) for bot in plan.entries}
    stages: list[Sequence[Sequence[Fixture]]] = [*([fixtures] for fixtures in plan.replays), windows]
    planners = [planner_for(plan, each, {}, options, costs) for each in stages]
    seconds, memory_mb = zip(*(forecast(planner, hands) for planner in planners), strict=True)
    return Estimate(plan, options.jobs, sum(seconds), max(memory_mb), planners[0].capacity.memory_mb, costs)


def _hands_a_game(session: Reading, plan: Plan) -> dict[LineUp, float]:
    """From the match's own stored games; or else from the league's; or else what is usual."""
    cut_short = {each.line_up for fixtures in plan.replays for each in fixtures}
    matches = [
        each for each in stored_matches(session).values() if each.boards and each.line_up not in cut_short
    ]
    seen = {match.line_up: match.hands / (2 * match.boards) for match in matches}
    usual = sum(seen.values()) / len(seen) if seen else usual_hands(plan.settings.rules.resolved())
    return {line_up: seen.get(line_up, usual) for line_up in plan.unfinished_matches}


def _cost(folder: Folder, plan: Plan, bot: str, stored: Cost | None) -> Cost:
    """What was measured when the bot was submitted or last played, or else in a short trial now."""
    if stored and stored.hand_seconds is not None:
        return stored
    settings = plan.settings
    program = ready_program(folder.kept_bots, plan.entries[bot])
    rules, clock = settings.rules.only(), settings.clock.resolved()
    measured = check_bot(program, rules, clock, settings.sandbox, whole_game=False).cost
    return measured.after(stored) if measured else stored or UNMEASURED
