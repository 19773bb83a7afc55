"""A third party, in an empty folder."""

import json
import random
import tracemalloc

import pytest

from arena.league.folder import Folder
from arena.league.verify.verification import verify_export
from arena.records.json_lines import game_json
from arena.records.reading import game_from_json
from arena.rules.deals import match_key
from arena.user_messages.errors import InputError
from tests.support.random_league import no_progress, random_game


@pytest.fixture
def verify(tmp_path, secret):
    def verdict(games, standings=None, secret=secret):
        lines = (game if isinstance(game, str) else json.dumps(game) for game in games)
        (tmp_path / "games.jsonl").write_text("\n".join(lines))
        if standings:
            (tmp_path / "leaderboard.json").write_text(json.dumps(standings))
        return verify_export(Folder(tmp_path), tmp_path / "games.jsonl", secret, None, no_progress)

    return verdict


def named(verdict):
    return [(problem.kind, problem.game) for problem in verdict.problems]


def played_again(game, secret, **how):
    """Another legal game on the same deals."""
    old = game_from_json(game)
    key = match_key(bytes.fromhex(secret), str(old.line_up))
    return game_json(random_game(old.line_up, key, old.board, old.leg, old.rules, seed=1, **how))


def test_an_honest_export_verifies_in_any_order_and_leaves_no_files(verify, games, standings, tmp_path):
    random.Random(0).shuffle(games)
    verdict = verify(games, standings)
    assert (verdict.problems, verdict.caveats, verdict.games) == ([], [], 36)
    assert [each.bot for each in verdict.standings] == [row["bot"] for row in standings["standings"]]
    assert {path.name for path in tmp_path.iterdir()} == {"games.jsonl", "leaderboard.json"}


def test_revealed_standings_carry_the_secret(verify, games, standings):
    assert verify(games, standings, secret=None).problems == []


@pytest.mark.parametrize("with_standings", [True, False])
@pytest.mark.parametrize(
    "alter",
    [
        lambda game: game.update(winning_partnership=int(not game["winning_partnership"])),
        lambda game: game["hands"][0].update(scores=[999, 0]),
        lambda game: game["hands"][0]["plays"].reverse(),
        lambda game: game["hands"][0]["plays"].append("2C"),
        lambda game: game["hands"][0]["deal"].reverse(),
        lambda game: game["rules"].update(blind_nil_bonus=7),
        lambda game: game["players"].reverse(),
        lambda game: game.pop("fault"),
    ],
    ids=["winner", "score", "plays", "53 cards", "deal", "rules", "players", "missing field"],
)
def test_an_altered_game_is_named_and_no_other(verify, games, standings, alter, with_standings):
    alter(games[10])
    assert named(verify(games, with_standings and standings)) == [("altered", games[10]["id"])]


def test_a_legal_game_on_other_deals_is_named(verify, games):
    games[4] = played_again(games[4], "00" * 32)
    [problem] = verify(games).problems
    assert problem.game == games[4]["id"]
    assert "hand 1 is not the deal that the secret gives" in problem.message


def test_games_altered_into_other_legal_games_are_named_by_the_hashes(verify, games, standings, secret):
    games[0] = played_again(games[0], secret)
    games[1] = played_again(games[1], secret, forfeit_after=5)
    games[3]["fault"]["kind"] = "crash"
    assert verify(games).problems == []
    assert named(verify(games, standings)) == [("altered", games[place]["id"]) for place in (0, 1, 3)]


@pytest.mark.parametrize("gone", [slice(7, 8), slice(4, 6), slice(30, 36), slice(0, 36)], ids=str)
def test_each_game_left_out_is_named(verify, games, standings, gone):
    expected = [("left-out", game["id"]) for game in games[gone]]
    del games[gone]
    assert named(verify(games, standings)) == expected


def test_a_game_left_out_does_not_hide_one_altered_beside_it(verify, games, standings, secret):
    games[2] = played_again(games[2], secret)
    assert named(verify(games[1:], standings)) == [("left-out", games[0]["id"]), ("altered", games[2]["id"])]


def test_a_doubled_game_is_named(verify, games, standings):
    assert named(verify([*games, games[5]], standings)) == [("doubled", games[5]["id"])]


def test_a_game_that_the_standings_do_not_list_is_named(verify, games, standings, secret):
    first = game_from_json(games[0])
    extra = random_game(
        first.line_up, match_key(bytes.fromhex(secret), str(first.line_up)), 3, 0, first.rules
    )
    assert named(verify([*games, game_json(extra)], standings)) == [("added", extra.id)]


def test_a_download_cut_short_names_its_last_line_and_game(verify, games, standings):
    verdict = verify([*games[:-1], json.dumps(games[-1])[:200]], standings)
    assert named(verdict) == [("unreadable", None), ("left-out", games[-1]["id"])]
    assert "line 36" in verdict.problems[0].message


@pytest.mark.parametrize("with_standings", [True, False])
def test_a_wrong_secret_is_one_problem(verify, games, standings, with_standings):
    assert named(verify(games, with_standings and standings, secret="ab" * 32)) == [("secret", None)]


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (lambda table: table["standings"][1].update(rating=99.0), "rating 99.0"),
        (lambda table: table["standings"][1].update(wins=19), "wins 19"),
        (lambda table: table["standings"][1].update(faults=50), "faults 50"),
        (lambda table: table["standings"][1].update(interval=[0.99, 1.0]), "interval 0.99 to 1.0"),
        (lambda table: table["standings"][1].update(digest="sha256:0"), "differently in its entries"),
        (lambda table: table["standings"].reverse(), "out of the order of their ranks"),
        (lambda table: table["crosstable"][0].update(draws=7), "draws 7"),
        (lambda table: table.update(boards=4), "missing_games 0, but the games give 12"),
        (lambda table: table["matches"][0].update(hash="0" * 64), "do not have the published hash"),
    ],
)
def test_standings_that_the_games_do_not_give_are_caught(verify, games, standings, alter, words):
    alter(standings)
    [problem] = verify(games, standings).problems
    assert words in problem.message


def test_a_match_dropped_from_both_the_export_and_the_hashes_still_shows(verify, games, standings):
    del standings["matches"][0]
    message = verify(games[6:], standings).problems[0].message
    assert "games 36, missing_games 0, but the games give 30, 6" in message


def test_with_no_standings_the_table_is_still_made_and_the_limits_are_stated(verify, games, standings):
    verdict = verify(games)
    assert verdict.problems == []
    assert [round(each.skill.mu, 6) for each in verdict.standings] == [
        row["mu"] for row in standings["standings"]
    ]
    assert "No leaderboard.json was found" in verdict.caveats[0]


def test_with_no_standings_gaps_are_named_and_a_short_match_is_remarked_on(verify, games):
    verdict = verify([game for place, game in enumerate(games) if place not in (0, 1, 9, 34, 35)])
    assert named(verdict) == [("left-out", games[place]["id"]) for place in (0, 1, 9)]
    assert any("has 2 of 3 boards" in caveat for caveat in verdict.caveats)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_hands(verify, games, secret, tmp_path):
    first = game_from_json(games[0])
    key, rules = (
        match_key(bytes.fromhex(secret), str(first.line_up)),
        first.rules.adjusted(target=9999, max_hands=5),
    )
    long = [
        game_json(random_game(first.line_up, key, number // 2, number % 2, rules)) for number in range(60)
    ]

    def peak(count):
        verify(long[:count])
        tracemalloc.start()
        try:
            verdict = verify_export(Folder(tmp_path), tmp_path / "games.jsonl", secret, None, no_progress)
            assert (verdict.hands, verdict.problems) == (5 * count, [])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(60) - peak(20) < 40 * len(json.dumps(long[0])) / 4


@pytest.mark.parametrize(
    ("lines", "standings", "typed", "words"),
    [
        (["name,score"], None, "ab" * 32, "line 1: it is not JSON"),
        ([], None, "ab" * 32, "holds no games"),
        (["{}"], None, "my seed", "64 hexadecimal digits"),
        (["{}"], None, None, "give the league's secret"),
        (["{}"], {"league": "local"}, "ab" * 32, "not a league's published standings"),
        (["{}"], {"format_version": 2}, "ab" * 32, "upgrade spades-arena"),
    ],
)
def test_the_wrong_kind_of_input_is_an_error_and_not_a_verdict(verify, lines, standings, typed, words):
    with pytest.raises(InputError, match=words):
        verify(lines, standings, typed)


def test_the_command_names_the_game_and_exits_1(arena, games, standings, secret):
    (arena.folder / "games.jsonl").write_text("\n".join(map(json.dumps, games[1:])))
    (arena.folder / "table.json").write_text(json.dumps(standings))
    result = arena.json("verify", "games.jsonl", "--secret", secret, "--standings", "table.json", status=1)
    assert (result["format_version"], result["verified"]) == (1, False)
    assert [(each["kind"], each["game"]) for each in result["problems"]] == [("left-out", games[0]["id"])]


def test_standings_that_leave_out_a_rule_are_refused(verify, standings):
    rules = {name: value for name, value in standings["rules"].items() if name != "nil_bonus"}
    with pytest.raises(InputError, match="nil_bonus is missing"):
        verify(["{}"], standings | {"rules": rules}, "ab" * 32)
