"""The table that a real store gives."""

import random
import sqlite3
from contextlib import closing

import pytest

from arena.league import standings as table
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.standings import current_table, read_table
from arena.league.standings_documents import leaderboard_json
from arena.records.packing import pack_hands
from arena.records.record import GameRecord
from arena.report.text.league.leaderboard import leaderboard_markdown
from arena.rules.ruleset import CLASSIC
from arena.store.games import add_boards
from arena.store.league_state import set_seeded_secret
from tests.support.filled_league import fill_league


def table_after(folder, order):
    """The reference bots win in order of name, but for the first two, which are level."""
    chance = random.Random(1)
    with open_league(Folder(folder), create=True) as league:
        with league.database.writing() as session:
            set_seeded_secret(session, bytes(1))
            boards = []
            for line_up in read_table(session, league.settings).totals:
                level = line_up.b[0].startswith("greedy")
                for number in range(40):
                    winners = [leg ^ (chance.random() < (0.5 if level else 0.05)) for leg in (0, 1)]
                    boards.append(
                        tuple(
                            GameRecord(line_up, number, leg, CLASSIC, pack_hands([]), "target", winner, None)
                            for leg, winner in enumerate(winners)
                        )
                    )
        for board in order(boards):
            with league.database.writing() as session:
                add_boards(session, [board])
        with league.database.reading() as session:
            return read_table(session, league.settings)


@pytest.mark.slow
def test_the_table_and_its_marks_do_not_depend_on_the_order_of_completion(tmp_path):
    in_order = table_after(tmp_path / "one", list)
    shuffled = table_after(tmp_path / "two", lambda boards: random.Random(2).sample(boards, len(boards)))
    document = leaderboard_json(in_order, crosstable=True).json_fields()
    assert document == leaderboard_json(shuffled, crosstable=True).json_fields()

    assert [each["too_close_to_next"] for each in document["standings"]] == [True, False, False, False]
    close = {cell["bot"].partition("@")[0] for cell in document["crosstable"] if cell["too_close"]}
    assert close == {"careful", "greedy"}
    assert leaderboard_markdown(in_order).count(r"\~ |") == 1
    assert leaderboard_markdown(in_order, crosstable=True).count(r"%\~ |") == 2


def skills(folder):
    with open_league(Folder(folder)) as league:
        return {each.bot: each.skill for each in current_table(league).standings}


def forbid_rating(monkeypatch):
    monkeypatch.setattr(table, "results_by_board", lambda _: pytest.fail("the games were read again"))


def test_a_published_league_is_rated_only_once(tmp_path, monkeypatch):
    fill_league(tmp_path, ["ada", "bob"], 3, {"rules.max_hands": 1}, published=False)
    first = skills(tmp_path)
    fill_league(tmp_path, [], 3)
    forbid_rating(monkeypatch)
    assert skills(tmp_path) == first


def test_reading_an_interrupted_league_leaves_its_database_as_it_was(tmp_path):
    def contents():
        with closing(sqlite3.connect(Folder(tmp_path).database)) as connection:
            return list(connection.iterdump())

    fill_league(tmp_path, ["ada", "bob"], 3, {"rules.max_hands": 1}, published=False)
    before = contents()
    assert skills(tmp_path)["ada@1"] != (25, 25 / 3)
    assert contents() == before


def test_a_new_entry_is_listed_unrated_with_no_game_rated_again(tmp_path, monkeypatch):
    fill_league(tmp_path, ["ada", "bob"], 3, {"rules.max_hands": 1})
    before = skills(tmp_path)
    forbid_rating(monkeypatch)
    fill_league(tmp_path, ["cy"], 0, published=False)
    assert skills(tmp_path) == before | {"cy@1": (25, 25 / 3)}


def test_a_new_version_takes_the_old_ones_games_out_of_the_ratings(tmp_path):
    fill_league(tmp_path, ["ada", "bob"], 3, {"rules.max_hands": 1})
    fill_league(tmp_path, ["bob"], 0, published=False)
    assert skills(tmp_path) == dict.fromkeys(["ada@1", "bob@2"], (25, 25 / 3))
