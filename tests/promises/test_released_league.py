"""What a user stored or wrote with the release gives the answers that the release gave."""

import math
import re
import sqlite3
from contextlib import closing

import pytest

from tests.promises.release import SEEDED_LEAGUES, SESSIONS, play_seeded_league, recorded, run_session

# Only the types of these are promised. Times and stored reasons are exact in `report` and `logs`.
MAY_DIFFER = re.compile(
    r"""
    \.(start_ms|\w+_move_ms|estimated_seconds|jobs)$(?<!clock\.start_ms)  # They depend on the machine.
    | \.(message|caveats\[\d+\]|position|exercise|(problem|fault)\.reason)$  # They are sentences.
    | \.questions\.\w+$  # A later check may ask more.
    """,
    re.VERBOSE,
)
FIGURES_MAY_DIFFER_BY = 2e-6


def losses(released, today, path):
    """Each value of the released JSON that is missing or different today. New fields are no loss."""
    if type(released) is not type(today):
        yield f"{path} was {released!r}, and is {today!r}"
    elif isinstance(released, dict):
        for key, value in released.items():
            if key in today:
                yield from losses(value, today[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(released, list):
        if len(released) != len(today):
            yield f"{path} had {len(released)} items, and has {len(today)}"
        for index, pair in enumerate(zip(released, today, strict=False)):
            yield from losses(*pair, f"{path}[{index}]")
    elif not MAY_DIFFER.search(path) and not is_same(released, today):
        yield f"{path} was {released!r}, and is {today!r}"


def is_same(released, today):
    if isinstance(released, float):
        return math.isclose(released, today, abs_tol=FIGURES_MAY_DIFFER_BY)
    return released == today


def losses_in_session(name, folder, *hook):
    return list(losses(recorded(name), run_session(name, folder, *hook), name))


def test_the_released_league_opens_whole(tmp_path):
    assert losses_in_session("reading", tmp_path) == []


@pytest.mark.slow
def test_the_released_league_takes_a_bot_written_for_the_released_sdk_and_plays_on(tmp_path):
    def give_the_newcomer_the_releases_deals(arena):
        with closing(sqlite3.connect(arena.folder / ".arena" / "league.db")) as database, database:
            assert (
                database.execute("UPDATE entry SET deal_digest = NULL WHERE deal_digest > ''").rowcount == 1
            )

    assert losses_in_session("playing-on", tmp_path, give_the_newcomer_the_releases_deals) == []


@pytest.mark.slow
def test_the_released_leagues_entries_go_on_with_the_deals_that_they_would_have_had(tmp_path):
    assert losses_in_session("more-boards", tmp_path) == []


@pytest.mark.slow
def test_bots_that_carry_the_released_protocol_play_the_same_games(tmp_path):
    assert losses_in_session("old-clients", tmp_path) == []


@pytest.mark.slow
def test_every_other_command_gives_the_released_fields_and_values(tmp_path):
    # `submit` checks only the league's own rules, and this league's are low-club.
    assert losses_in_session("other-commands", tmp_path) == [
        "other-commands.submit ../bots/reckless --trusted --format json.check.problem.rule_set "
        "was 'classic', and is 'low-club'"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", SEEDED_LEAGUES)
def test_a_seeded_league_exports_the_released_bytes(tmp_path, name):
    assert play_seeded_league(name, tmp_path) == recorded("seeded-leagues")[name]


def test_every_released_command_that_prints_json_has_a_recorded_answer():
    printing = {name for name, command in recorded("commands").items() if "--format" in command["flags"]}
    answered = {
        command.split()[0] for name in SESSIONS for command in recorded(name) if "--format json" in command
    }
    assert answered == printing


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        ({"wins": [3], "rate": 0.5000001, "start_ms": 9.0, "new": 1}, []),
        ({"rate": 0.5, "start_ms": 1.0}, ["x.wins is gone"]),
        ({"wins": [4], "rate": 0.5, "start_ms": 1.0}, ["x.wins[0] was 3, and is 4"]),
        ({"wins": [], "rate": 0.5, "start_ms": 1.0}, ["x.wins had 1 items, and has 0"]),
        ({"wins": [3], "rate": 0.51, "start_ms": 1.0}, ["x.rate was 0.5, and is 0.51"]),
        ({"wins": [3], "rate": 0.5, "start_ms": "1"}, ["x.start_ms was 1.0, and is '1'"]),
    ],
)
def test_a_field_may_be_added_but_not_removed_or_changed(today, expected):
    assert list(losses({"wins": [3], "rate": 0.5, "start_ms": 1.0}, today, "x")) == expected
