import json

import pytest

from arena.analysis.game_filter import GameFilter
from arena.analysis.game_source import GameSource
from arena.league.folder import Folder


def exported(league):
    return [json.loads(line) for line in (league.folder / "export.jsonl").read_text().splitlines()]


def seats_of(game, name):
    return [seat for seat, bot in enumerate(game["players"]) if bot == f"{name}@1"]


def won_by(game, name):
    return game["winning_partnership"] in [seat % 2 for seat in seats_of(game, name)]


def fails_a_nil(game, seats):
    return any(
        hand["bids"][seat] == 0 and hand["tricks_won"][seat] for hand in game["hands"] for seat in seats
    )


FILTERS = {
    "bot": (GameFilter(bot="dice"), lambda game: seats_of(game, "dice")),
    "version": (GameFilter(bot="dice@1"), lambda game: seats_of(game, "dice")),
    "partner": (GameFilter(partner="plain"), lambda game: seats_of(game, "plain")),
    "opponent": (
        GameFilter(bot="dice", opponent="plain"),
        lambda game: seats_of(game, "dice") and seats_of(game, "plain"),
    ),
    "win": (GameFilter(bot="dice", result="win"), lambda game: won_by(game, "dice")),
    "loss": (
        GameFilter(bot="dice", result="loss"),
        lambda game: seats_of(game, "dice") and won_by(game, "plain"),
    ),
    "loss to": (GameFilter(opponent="plain", result="loss"), lambda game: won_by(game, "plain")),
    "fault": (GameFilter(fault=True), lambda game: game["fault"]),
    "fault kind": (GameFilter(bot="faulty", fault_kind="protocol"), lambda game: game["fault"]),
    "failed nil": (GameFilter(failed_nil=True), lambda game: fails_a_nil(game, range(4))),
}


@pytest.mark.parametrize("file", [None, "export.jsonl"])
@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.slow
def test_a_filter_picks_what_a_reader_of_the_export_would(league, name, file):
    (wanted, picks), games = FILTERS[name], exported(league)
    found = GameSource(Folder(league.folder), file and league.folder / file).games(wanted)
    expected = [game["id"] for game in games if picks(game)]
    assert [game.id for game in found] == expected
    assert 0 < len(expected) < len(games)


@pytest.mark.parametrize(
    "wanted",
    [
        GameFilter(bot="plain", fault=True),
        GameFilter(bot="plain", failed_nil=True),
        GameFilter(bot="plain", opponent="plain"),
        GameFilter(fault_kind="timeout"),
    ],
)
@pytest.mark.slow
def test_what_an_opponent_did_is_not_the_bots(league, wanted):
    assert list(GameSource(Folder(league.folder), None).games(wanted)) == []


@pytest.mark.slow
def test_the_table_has_a_line_for_each_game_and_says_when_there_are_more(league):
    done = league("games", "--bot", "faulty", "--fault", "--limit", "2")
    first, second = (line.split() for line in done.stdout.splitlines()[2:])
    assert first[1:] == [
        "dice@1",
        "faulty@1",
        "0",
        "to",
        "0",
        "1",
        "N-S",
        first[-3],
        "forfeits",
        "(protocol)",
    ]
    assert [first[0], second[0]] == [game["id"] for game in exported(league)[:2]]
    assert "--limit 0" in done.stderr


@pytest.mark.slow
def test_json_names_the_hands_in_which_a_nil_failed(league):
    document = league.json("games", "--bot", "dice", "--failed-nil", "--record", "export.jsonl")
    games = {game["id"]: game for game in exported(league)}
    assert (document["format_version"], document["more"]) == (1, False)
    assert document["games"] == len(document["found"]) > 0
    for found in document["found"]:
        hands = games[found["id"]]["hands"]
        failed = [number for number, hand in enumerate(hands, 1) if fails_a_nil({"hands": [hand]}, range(4))]
        assert (found["failed_nil_hands"], found["scores"]) == (failed, hands[-1]["scores"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--bot", "dise"), "did you mean 'dice'?"),
        (("--bot", "dise", "--record", "export.jsonl"), "no bot named 'dise' plays in export.jsonl"),
        (("--result", "win"), "add --bot"),
        (("--record", "league.toml"), "league.toml, line 1"),
    ],
)
@pytest.mark.slow
def test_a_bad_search_is_refused_in_one_line(league, options, words):
    assert words in league.error("games", *options)


@pytest.mark.slow
def test_with_no_league_it_points_at_record(arena):
    assert "--record FILE" in arena.error("games")
    assert list(arena.folder.iterdir()) == []


def test_a_matchs_record_is_searched_by_the_names_that_were_typed(recorded):
    def found(**filters):
        source = GameSource(Folder(recorded.folder), recorded.folder / "games.jsonl")
        return len(list(source.games(GameFilter(**filters))))

    assert found(bot="./dice", result="loss") == found(opponent="./dice", result="win") == 6
    assert found(bot="./dice", failed_nil=True) == 6
    assert (
        found(bot="./dice", result="win") == found(bot="./plain", failed_nil=True) == found(fault=True) == 0
    )
