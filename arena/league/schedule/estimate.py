"""What a run would play, and about how much time and memory it would take. Nothing is stored."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from arena.bots.cost import Cost
from arena.bots.entry import Entry
from arena.bots.sources.entry_files import ready_program
from arena.documents.organising import LadderEstimate
from arena.execution.costs import UNMEASURED
from arena.execution.forecast import Forecast, forecast
from arena.execution.planner import Planner
from arena.execution.units import Fixture
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.run import RunOptions, planner_for
from arena.league.schedule.ladder_waves import boards_by_pair, games_in_later_waves, later_wave, opening_wave
from arena.league.schedule.next_plan import results_so_far
from arena.league.schedule.pairing import Twins, league_pairing
from arena.league.schedule.plan import Plan, make_plan
from arena.league.schedule.run_setup import RunSetup, read_setup
from arena.league.settings import Settings
from arena.matches.check import check_bot
from arena.ratings.skill import Skill
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands
from arena.store.database import Reading
from arena.store.matches import count_games, stored_matches
from arena.store.measurements import stored_costs
from arena.store.waves import Wave

_LONG_SECONDS = 600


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
    ladder: LadderEstimate | None
    """Given for a long round robin, if a ladder would take under half its time."""


def estimate(folder: Folder, options: RunOptions) -> Estimate:
    text, settings = folder.read_settings(options.changes)
    boards = options.boards_for(settings)
    with tempfile.TemporaryDirectory() as scratch:
        if not folder.database.exists():
            folder = Folder(Path(scratch))
            folder.settings_file.write_text(text, encoding="utf-8")
        with open_league(folder) as league, league.database.reading() as session:
            setup = read_setup(session, settings, boards, options.seed, options.round)
            plan = make_plan(session, setup, pairing := league_pairing(session, settings))
            known, hands = stored_costs(session), _hands_a_game(session, plan)
            has_games = count_games(session) > 0
            skills = results_so_far(session)[0] if plan.later_games else {}
    entries = plan.entries | (dict(setup.entries_by_label) if plan.later_games else {})
    costs = {bot: _cost(folder, settings, entry, known.get(bot)) for bot, entry in entries.items()}

    def planner_of(fixtures: Sequence[Fixture]) -> Planner:
        return planner_for(replace(plan, fixtures=fixtures), {}, options, costs)

    def of_waves(waves: Sequence[Sequence[Fixture]], games: int) -> Forecast:
        """Waves on paper only resemble the real ones, so their time is scaled to this many games."""
        forecasts = [forecast(each, planner_of, costs, hands) for each in waves]
        scale = games / (sum(fixture.games for each in waves for fixture in each) or 1)
        return Forecast(
            scale * sum(each.seconds for each in forecasts),
            max((each.memory_mb for each in forecasts), default=0.0),
        )

    now = forecast(plan.fixtures, planner_of, costs, hands)
    later = of_waves(
        list(_later_waves(setup, pairing.waves, skills)) if plan.later_games else [], plan.later_games
    )
    seconds, ladder = now.seconds + later.seconds, None
    if (
        isinstance(pairing, Twins)
        and seconds > _LONG_SECONDS
        and costs.keys() == setup.entries_by_label.keys()
    ):
        games = games_in_later_waves([], setup.entries_by_label, settings.boards_each)
        waves = list(_later_waves(replace(setup, boards=settings.boards_each), [], {}))
        if (on_a_ladder := of_waves(waves, games).seconds) < seconds / 2:
            ladder = LadderEstimate.of(
                settings, games=games, estimated_seconds=round(on_a_ladder, 1), needs_new_league=has_games
            )
    memory_mb, limit_mb = max(now.memory_mb, later.memory_mb), planner_of([]).capacity.memory_mb
    return Estimate(plan, options.jobs, seconds, memory_mb, limit_mb, costs, ladder)


def _later_waves(
    setup: RunSetup, stored: Sequence[Wave], skills: Mapping[str, Skill]
) -> Iterator[list[Fixture]]:
    """The games of each wave after the stored ones, if the ratings were to stay as they are."""
    waves, terms = list(stored), (setup.entries_by_label, setup.boards, setup.secret)
    while games_in_later_waves(waves, setup.entries_by_label, setup.boards):
        waves.append(opening_wave(waves, *terms) or later_wave(waves, *terms, skills, boards_by_pair(waves)))
        yield [
            Fixture(LineUp.of_twins(first, second), b"", range(boards), group=number)
            for number, group in enumerate(waves[-1].groups)
            for first, second, boards in group
        ]


def _hands_a_game(session: Reading, plan: Plan) -> defaultdict[LineUp, float]:
    """From the match's own stored games; or else from the league's; or else what is usual."""
    cut_short = {each.line_up for each in plan.fixtures if len(each.legs) == 1}
    matches = [
        each for each in stored_matches(session).values() if each.boards and each.line_up not in cut_short
    ]
    seen = {match.line_up: match.hands / (2 * match.boards) for match in matches}
    usual = fmean(seen.values()) if seen else usual_hands(plan.setup.terms.rules)
    return defaultdict(lambda: usual, seen)


def _cost(folder: Folder, settings: Settings, entry: Entry, stored: Cost | None) -> Cost:
    """What was measured when the bot was submitted or last played, or else in a short trial now."""
    if stored and stored.hand_seconds is not None:
        return stored
    program = ready_program(folder.bots_folder, entry)
    rules, clock = settings.rules.only(), settings.clock.resolved()
    measured = check_bot(program, rules, clock, settings.sandbox, whole_game=False).cost
    return measured.after(stored) if measured else stored or UNMEASURED
