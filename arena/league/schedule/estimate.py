"""What a run would play, and about how long it would take. Nothing is stored."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.bots.sources.kept_files import ready_program
from arena.execution.splitting import blocks, processes, rounds
from arena.execution.units import Fixture
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.run import RunOptions
from arena.league.schedule.plan import Plan, make_plan
from arena.matches.check import check_bot
from arena.records.line_up import LineUp
from arena.referee.track_record import MoveTime
from arena.store.database import Reading
from arena.store.matches import stored_matches
from arena.store.move_times import move_times

# Rough figures, from the reference league.
_TURNS_A_HAND = 45
_POINTS_A_HAND = 40
_REFEREE_SECONDS_A_TURN = 15e-6
_START_SECONDS = {"reference": 0.25, "trusted": 0.25, "image": 0.8}
_TURNS_A_REQUEST = 60
_ENOUGH_TURNS = 5000


@dataclass(frozen=True, slots=True)
class Estimate:
    plan: Plan
    jobs: int
    seconds: float


def estimate(folder: Folder, options: RunOptions) -> Estimate:
    text, settings = folder.read_settings(options.changes)
    with tempfile.TemporaryDirectory() as scratch:
        if not folder.database.exists():
            folder = Folder(Path(scratch))
            folder.settings_file.write_text(text, encoding="utf-8")
        with open_league(folder) as league, league.database.dry_run() as session:
            plan = make_plan(session, settings, options.boards, options.seed, options.round)
            known, hands = move_times(session), _hands_a_game(session, plan)
            starts = sum(
                _start_seconds(plan, list(plan.fixtures(session, boards)), options.jobs)
                for boards in rounds(plan.boards, len(plan.missing), options.jobs * options.tables)
            )
    a_turn = {bot: _seconds_a_turn(folder, plan, bot, known) for bot in plan.entries}
    playing = sum(
        2 * boards * hands[line_up] * _TURNS_A_HAND / 4 * (a_turn[bot] + _REFEREE_SECONDS_A_TURN)
        for line_up, boards in plan.missing.items()
        for bot in line_up.a + line_up.b
    )
    return Estimate(plan, options.jobs, (starts + playing) / options.jobs)


def _hands_a_game(session: Reading, plan: Plan) -> dict[LineUp, float]:
    rules, matches = plan.settings.rules.resolved(), stored_matches(session)
    usual = min(rules.max_hands, 1 + rules.target / _POINTS_A_HAND)
    seen = {line_up: match.hands / (2 * match.boards) for line_up, match in matches.items() if match.boards}
    return {line_up: seen.get(line_up, usual) for line_up in plan.missing}


def _start_seconds(plan: Plan, fixtures: list[Fixture], jobs: int) -> float:
    return sum(
        _START_SECONDS[plan.entries[place.bot].kind]
        for block in blocks(fixtures, jobs)
        for place in processes(block)
    )


def _seconds_a_turn(folder: Folder, plan: Plan, bot: str, known: Mapping[str, MoveTime]) -> float:
    """A bot's time for one turn, from its stored games or else from a short trial."""
    if (time := known.get(bot, MoveTime())).turns >= _ENOUGH_TURNS:
        return time.seconds / time.turns
    settings = plan.settings
    program = ready_program(folder.kept_bots, plan.entries[bot])
    report = check_bot(program, {"": settings.rules.resolved()}, settings.clock.resolved(), settings.sandbox)
    if report.problem:
        return 0.0  # Forfeits are quick.
    singly, batched = (
        each.seconds / each.turns for each in (report.move_times[False], report.move_times[True])
    )
    if report.max_tables == 1:
        return singly
    # A trial's batches hold about eight turns, and a league's more, over which a request's cost is spread.
    a_request = max(0.0, singly - batched) * 8 / 7
    return max(0.0, singly - a_request) + a_request / min(_TURNS_A_REQUEST, report.max_tables)
