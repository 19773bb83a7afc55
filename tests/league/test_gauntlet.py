"""A gauntlet, and the final that follows a league."""

from collections import Counter
from dataclasses import replace

import pytest

from arena.league.course.retiring import retire
from arena.league.entries.versions import known_entries
from arena.league.folder import Folder
from arena.league.opening import init_league
from arena.league.seasons import init_from
from arena.ratings.skill import Skill
from arena.ratings.standings import rank
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import GameRecord
from arena.records.result import GameResult
from arena.report.text.league.leaderboard import leaderboard_markdown
from arena.rules.ruleset import CLASSIC
from arena.store.games import add_boards
from arena.user_messages.errors import InputError
from tests.support.filled_league import fill_league
from tests.support.reading import exported_games, opened, table

SETTINGS = {"rules.max_hands": 1, "gauntlet": ["boss", "wild"]}


def test_each_entry_plays_only_the_gauntlet_and_no_classmate_moves_its_mark(tmp_path):
    fill_league(tmp_path / "alone", ["ada", "boss", "wild"], 2, SETTINGS, published=False)
    fill_league(tmp_path / "class", ["ada", "bob", "cy", "boss", "wild"], 2, SETTINGS, published=False)
    assert {frozenset(game["players"]) for game in exported_games(tmp_path / "class")} == {
        frozenset([f"{entry}@1", f"{own}@1"]) for entry in ("ada", "bob", "cy") for own in ("boss", "wild")
    }
    alone, in_class = (
        next(
            (each.outcomes, each.interval) for each in table(tmp_path / name).standings if each.bot == "ada@1"
        )
        for name in ("alone", "class")
    )
    assert alone == in_class
    assert "Rating" not in leaderboard_markdown(table(tmp_path / "class"))
    assert "| # | Bot | v " in (
        crosstable := leaderboard_markdown(table(tmp_path / "class"), crosstable=True)
    )
    assert (crosstable.count("v boss@1"), crosstable.count("| boss@1")) == (1, 0)


def test_a_gauntlet_ranks_by_win_rate_and_level_bots_share_a_rank():
    won, lost = (GameResult(0, None), GameResult(1, None)), (GameResult(1, None), GameResult(0, None))
    boards_won = {"a": 1, "b": 3, "c": 3, "d": 4}
    totals = {LineUp((bot, bot), ("z", "z")): Counter({won: n, lost: 4 - n}) for bot, n in boards_won.items()}
    skills = {bot: Skill(mu, 1) for bot, mu in zip("abcdez", (50, 10, 30, 20, 25, 90), strict=True)}
    assert [(each.bot, each.rank) for each in rank(skills, totals, ["z"])] == [
        *(("d", 1), ("b", 2), ("c", 2), ("a", 4)),
        *(("z", None), ("e", None)),
    ]


def test_a_reference_bot_in_the_gauntlet_is_entered_though_the_others_are_not(tmp_path):
    init_league(Folder(tmp_path), {"reference_bots": False, "gauntlet": ["careful"]})
    assert [entry.name for entry in known_entries(Folder(tmp_path))] == ["careful"]


@pytest.mark.parametrize(
    ("names", "changes", "words"),
    [
        (["ada", "boss"], {"gauntlet": ["bos"]}, "names 'bos', which is not in play; did you mean 'boss'"),
        (["boss"], {"gauntlet": ["boss"]}, "no entry to play the gauntlet"),
        ([], {"gauntlet": ["boss", "boss"]}, "lists boss twice"),
        ([], {"gauntlet": ["boss"], "partnerships": "mixed"}, "played by twins"),
    ],
)
def test_a_gauntlet_that_cannot_be_played_is_refused(tmp_path, names, changes, words):
    with pytest.raises(InputError, match=words):
        fill_league(tmp_path, names, 1, changes)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Of 40 boards against tactician, careful wins 38, greedy 21 and random 20."""
    path = tmp_path_factory.mktemp("season")
    init_league(Folder(path), {"gauntlet": ["tactician"], "boards": 40})
    with opened(path) as league, league.database.writing() as session:
        for bot, wins in {"careful@1": 38, "greedy@1": 21, "random@1": 20}.items():
            line_up = LineUp((bot, bot), ("tactician@1", "tactician@1"))
            games = [
                GameRecord(
                    line_up, board, leg, CLASSIC, pack_hands([]), "target", leg ^ (board >= wins), None
                )
                for board in range(40)
                for leg in (0, 1)
            ]
            add_boards(session, zip(games[::2], games[1::2], strict=True))
    return Folder(path)


@pytest.mark.parametrize(
    ("top", "changes", "names", "warning"),
    [
        (1, {}, ["careful", "tactician"], ""),
        (
            2,
            {"gauntlet": []},
            ["careful", "greedy"],
            "error bars: greedy@1 goes on, but is too close to call against random@1",
        ),
        (5, {"gauntlet": []}, ["careful", "greedy", "random"], "only 3 can go on"),
    ],
)
def test_a_final_takes_the_best_and_warns_of_a_cut_inside_the_error_bars(
    season, tmp_path, caplog, top, changes, names, warning
):
    assert [entry.name for entry in init_from(Folder(tmp_path), season, changes, top)] == names
    assert sorted(entry.name for entry in table(tmp_path).entries.values()) == names
    assert warning in caplog.text
    assert len(caplog.messages) == bool(warning)


def test_a_final_needs_standings(tmp_path):
    init_league(Folder(tmp_path / "unplayed"), {})
    with pytest.raises(InputError, match="no bot there has a rank"):
        init_from(Folder(tmp_path / "final"), Folder(tmp_path / "unplayed"), {}, 2)
    assert not (tmp_path / "final").exists()


def test_a_gauntlets_bot_is_not_retired_and_one_that_was_stops_the_run_with_the_way_back(tmp_path):
    fill_league(tmp_path, ["ada", "boss", "wild"], 1, SETTINGS, published=False)
    with opened(tmp_path) as league:
        with pytest.raises(InputError, match="boss is in the gauntlet"):
            retire(league, "boss")
        retire(replace(league, settings=league.settings.model_copy(update={"gauntlet": []})), "boss")
    with pytest.raises(InputError, match="arena reinstate boss"):
        fill_league(tmp_path, [], 1)


def test_a_setting_from_the_command_line_takes_the_place_of_its_example(tmp_path):
    init_league(Folder(tmp_path), {"gauntlet": ["greedy"]})
    assert 'by its win rate.\ngauntlet = ["greedy"]\n' in Folder(tmp_path).settings_file.read_text()
