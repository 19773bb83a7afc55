"""What a run plays next. On a ladder, that means storing its next wave when one is due."""

from arena.league.garbage_collector import collector_paused
from arena.league.schedule.ladder_waves import Pair, later_wave, opening_wave
from arena.league.schedule.pairing import pairing_of
from arena.league.schedule.plan import Plan, make_plan
from arena.league.schedule.run_setup import RunSetup
from arena.ratings.ladder_standings import fit_matches
from arena.ratings.skill import Skill
from arena.store.database import Database, Reading
from arena.store.matches import stored_matches
from arena.store.waves import add_wave, stored_waves


@collector_paused()
def next_plan(database: Database, setup: RunSetup) -> Plan:
    """What to play now. On a ladder, any wave that is due is stored first.

    Hold the league's run lock or its playing lock. A wave is chosen while only reading.
    """
    with database.reading() as session:
        waves = stored_waves(session)
    terms = setup.entries_by_label, setup.boards, setup.secret
    while True:
        with database.reading() as session:
            if not (wave := setup.settings.is_ladder and opening_wave(waves, *terms)):
                plan = make_plan(session, setup, pairing_of(setup.settings, waves))
                if plan.fixtures or not plan.later_games:
                    return plan
                wave = later_wave(waves, *terms, *results_so_far(session))
        with database.writing() as session:
            add_wave(session, wave)
        waves.append(wave)


def results_so_far(session: Reading) -> tuple[dict[str, Skill], dict[Pair, int]]:
    """The skill of every bot that has games, and the boards that each pair has played."""
    matches = stored_matches(session).values()
    skills = fit_matches((each.line_up, each.results) for each in matches).quick_skills()
    return skills, {(each.line_up.a[0], each.line_up.b[0]): each.boards for each in matches}
