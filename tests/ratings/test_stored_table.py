"""The table that a real store gives."""

import random

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.table import read_table
from arena.records.packing import pack_hands
from arena.records.record import GameRecord
from arena.report.leaderboard import leaderboard_json, leaderboard_markdown
from arena.rules.ruleset import CLASSIC
from arena.store.entries import league_row
from arena.store.games import add_boards


def table_after(folder, order):
    """The reference bots win in order of name, but for the first two, which are level."""
    chance = random.Random(1)
    with open_league(Folder(folder), create=True) as league:
        with league.database.writing() as session:
            league_row(session).secret = "00"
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


def test_the_table_and_its_marks_do_not_depend_on_the_order_of_completion(tmp_path):
    in_order = table_after(tmp_path / "one", list)
    shuffled = table_after(tmp_path / "two", lambda boards: random.Random(2).sample(boards, len(boards)))
    document = leaderboard_json(in_order, crosstable=True)
    assert document == leaderboard_json(shuffled, crosstable=True)

    assert [each["too_close_to_next"] for each in document["standings"]] == [True, False, False, False]
    close = {cell["bot"].partition("@")[0] for cell in document["crosstable"] if cell["too_close"]}
    assert close == {"careful", "greedy"}
    assert leaderboard_markdown(in_order).count(r"\~ |") == 1
    assert leaderboard_markdown(in_order, crosstable=True).count(r"%\~ |") == 2
