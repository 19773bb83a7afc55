"""Pages of games, against the plain search that `arena games` makes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.analysis.game_filter import GameFilter
from arena.analysis.game_pages import MatchIndex
from arena.analysis.league_games import games_in_league
from arena.league.folder import Folder
from arena.league.opening import open_league
from tests.support.filled_league import fill_league

NAMES = ["ada", "bob", "faulty", "wild"]
LABELS = st.sampled_from([None, "ada@2", *(f"{name}@1" for name in NAMES)])


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """A league, and an index that first saw it when it had fewer matches."""
    path, index = tmp_path_factory.mktemp("league"), MatchIndex()
    fill_league(path, NAMES, 5, {"partnerships": "mixed", "rules.max_hands": 2}, published=False)
    with open_league(Folder(path)) as league:
        with league.database.reading() as session:
            index.page(session, GameFilter(), "", 1)
        fill_league(path, ["ada"], 5, published=False)
        yield league, index


@given(LABELS, LABELS, st.sampled_from([None, "win", "draw", "loss"]), st.booleans(), st.integers(1, 30))
def test_the_pages_together_are_the_whole_list(indexed, bot, opponent, result, fault, limit):
    league, index = indexed
    wanted = GameFilter(bot, opponent, None, result, fault)
    games, more = [], True
    with league.database.reading() as session:
        while more:
            page, more = index.page(session, wanted, games[-1].id if games else "", limit)
            assert len(page) == limit or not more
            games += page
    assert games == list(games_in_league(league.folder, wanted))


def test_a_games_id_gives_its_board(indexed):
    league, index = indexed
    *_, first, second = games_in_league(league.folder, GameFilter())
    with league.database.reading() as session:
        assert index.board(session, second.id) == ((first, second), 1)
        assert index.board(session, f"{first.line_up.id}-5-0") is None
