"""Searching a league's games, against a plain filter of all of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

from arena.analysis import league_games
from arena.analysis.game_filter import GameFilter
from arena.analysis.league_games import board_with_game, search_games
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store import matches
from tests.support.filled_league import fill_league
from tests.support.stored_games import all_games

NAMES = ["ada", "bob", "faulty", "wild"]
LABELS = st.sampled_from([None, "ada@2", *(f"{name}@1" for name in NAMES)])
RESULTS = st.sampled_from([None, "win", "draw", "loss"])


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A league's session and games. It is read two rows at a time, so that every search takes many pages."""
    path = tmp_path_factory.mktemp("league")
    fill_league(path, NAMES, 5, {"partnerships": "mixed", "rules.max_hands": 2}, published=False)
    fill_league(path, ["ada"], 5, published=False)
    with (
        open_league(Folder(path)) as league,
        league.database.reading() as session,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(matches, "MATCHES_AT_A_TIME", 2)
        patch.setattr(league_games, "GAMES_AT_A_TIME", 2)
        yield session, list(all_games(session))


@given(st.builds(GameFilter, LABELS, LABELS, LABELS, RESULTS, st.booleans()), st.integers(0, 59))
def test_a_search_gives_the_admitted_games_that_come_after_a_game(stored, wanted, skipped):
    session, games = stored
    after = games[skipped - 1] if skipped else None
    assert list(search_games(session, wanted, after)) == list(filter(wanted.admits, games[skipped:]))


def test_a_games_id_gives_its_board(stored):
    session, (*_, first, second) = stored
    assert board_with_game(session, second.id) == ((first, second), 1)
    assert board_with_game(session, f"{first.line_up.id}-5-0") is None
    assert board_with_game(session, "abc-0-0") is None


def test_a_search_of_one_bots_games_reads_only_indexes_and_sorts_nothing(stored):
    session, games = stored
    connection, queries = session.connection(), []
    event.listen(connection, "before_cursor_execute", note := lambda *call: queries.append(call[2:4]))
    board_with_game(session, games[0].id)
    assert list(search_games(session, GameFilter("faulty@1", "bob@1", fault=True), games[0]))
    event.remove(connection, "before_cursor_execute", note)
    plans = [connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values) for sql, values in queries]
    steps = {row.detail for plan in plans for row in plan}
    assert {step for step in steps if step.startswith(("SCAN", "USE TEMP"))} == {"SCAN league"}
