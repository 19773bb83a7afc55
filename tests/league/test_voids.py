"""Voiding a bot's forfeits, so that they are played again in the open."""

import json
import shutil
from dataclasses import replace

import pytest

from arena.league.course.retiring import reinstate, retire
from arena.league.rounds import close_round
from arena.league.seasons import reveal
from arena.league.voids import void
from arena.publishing.site import publish
from arena.records.hashes import game_hash
from arena.records.json_lines import game_line
from arena.records.reading import UnreadableGameError, game_from_json, game_from_line
from arena.records.record import Fault
from arena.report.text.blocks import plain_text
from arena.report.text.league.leaderboard import leaderboard_text
from arena.store.voids import add_replays
from arena.user_messages.errors import InputError
from tests.support.command import Arena
from tests.support.filled_league import SEED, fill_league, plan_run, played_game
from tests.support.reading import (
    export,
    exported_games,
    opened,
    published,
    table,
    verified,
    verified_by_a_stranger,
)
from tests.support.small_bots import stdio_bot

pytestmark = pytest.mark.xdist_group("voids")

NAMES, RULES = ["ada", "bob", "faulty"], {"rules.max_hands": 2}
REASON = "the disk was <b>full</b>"


@pytest.fixture(scope="module")
def with_forfeits(tmp_path_factory):
    """`faulty` times out in both games of board 0 against each bot, and the round `week1` is closed."""
    path = tmp_path_factory.mktemp("voids")
    fill_league(path, NAMES, 2, RULES, round_name="week1")
    return path


@pytest.fixture(scope="module")
def mended(with_forfeits, tmp_path_factory):
    """Its four forfeits are voided and played again, and the round `week2` is closed."""
    path = shutil.copytree(with_forfeits, tmp_path_factory.mktemp("voids") / "league")
    voided(path)
    fill_league(path, [], 2, round_name="week2", mended=True)
    return path


@pytest.fixture
def league(with_forfeits, tmp_path):
    return shutil.copytree(with_forfeits, tmp_path / "league")


@pytest.fixture(scope="module")
def revealed(mended, tmp_path_factory):
    path = shutil.copytree(mended, tmp_path_factory.mktemp("voids") / "league")
    with opened(path) as league:
        reveal(league)
        publish(league)
    return path


@pytest.fixture
def stranger(revealed, tmp_path):
    """A folder with the revealed site and the whole export."""
    site = shutil.copytree(revealed / "leaderboards/local", tmp_path / "stranger")
    (site / "games.jsonl").write_text(export(revealed))
    return site


def voided(path, bot="faulty", reason=REASON, kind=None):
    with opened(path) as league:
        done = void(league, bot, reason, kind)
        publish(league)
    return done


def row(standings, name):
    return next(each for each in standings["standings"] if each["name"] == name)


def without(key, items):
    return [{name: value for name, value in each.items() if name != key} for each in items]


def test_the_league_ends_as_if_the_machine_had_never_failed(mended, tmp_path):
    fill_league(tmp_path, NAMES, 2, RULES, mended=True)
    assert without("voided_game", exported_games(mended)) == exported_games(tmp_path)
    assert without("voided", published(mended)["standings"]) == without(
        "voided", published(tmp_path)["standings"]
    )
    for key in ("matches", "crosstable", "games", "missing_games"):
        assert published(mended)[key] == published(tmp_path)[key]


def test_voided_games_stay_in_the_export_and_the_history(with_forfeits, mended):
    forfeits = [game for game in exported_games(with_forfeits) if game["fault"]]
    assert [game["voided_game"] for game in exported_games(mended) if "voided_game" in game] == forfeits
    assert sum("voided_game" in game for game in exported_games(mended, "ada")) == 2
    [event] = [each for each in published(mended)["history"] if each["kind"] == "void"]
    assert event == {
        "kind": "void",
        "subject": "faulty@1",
        "games_before": 12,
        "reason": REASON,
        "games": [
            {"id": game["id"], "fault_kind": "timeout", "hash": game_hash(game_from_json(game)).hex()}
            for game in forfeits
        ],
    }


def test_they_are_counted_beside_the_bot(mended):
    counts = {each["name"]: (each["faults"], each["voided"]) for each in published(mended)["standings"]}
    assert counts == {"ada": (0, 0), "bob": (0, 0), "faulty": (0, 4)}
    lines = [line.split() for line in plain_text(leaderboard_text(table(mended))).splitlines()]
    assert [line[-2:] for line in lines if {"Bot", "faulty@1"} & {*line}] == [
        ["Faults", "Voided"],
        ["0", "4"],
    ]
    front, own = (
        (mended / "leaderboards/local" / page).read_text("utf-8")
        for page in ("index.html", "bots/faulty.html")
    )
    assert front.count("4 voided") == 1
    assert "voided 4 forfeits" in own
    assert all("the disk was &lt;b&gt;full&lt;/b&gt;" in page for page in (front, own))


def test_a_forfeit_counts_until_it_is_played_again(league):
    games, before = export(league), published(league)
    ids = voided(league).game_ids
    after = published(league)
    assert export(league) == games
    assert without("voided", after["standings"]) == without("voided", before["standings"])
    assert (after["missing_games"], after["games_to_replay"], row(after, "faulty")["voided"]) == (4, ids, 4)
    assert verified(league).problems == []

    with opened(league) as each:
        with each.database.writing() as session:
            plan_run(session, each.settings, 2, SEED, "week2")
        with pytest.raises(InputError, match="has games to play"):
            close_round(each, "week2")


def test_a_run_that_stops_among_the_voided_games_verifies_and_goes_on(league, mended):
    voided(league)
    with opened(league) as each, each.database.writing() as session:
        fixture = plan_run(session, each.settings, 2, SEED).fixtures[0]
        game = played_game(each.settings.rules.resolved(), fixture, 0, 0, mended=True)
        add_replays(session, [game, game])
    verdict = verified(league)
    assert verdict.problems == []
    assert "lists other games than the database" in verdict.caveats[0]
    assert (table(league).games, table(league).missing_games) == (12, 3)
    fill_league(league, [], 2, mended=True)
    assert export(league) == export(mended)
    assert published(league)["standings"] == published(mended)["standings"]


def test_a_closed_round_does_not_change(with_forfeits, mended):
    assert export(mended, round_name="week1") == export(with_forfeits)
    assert published(mended, "week1") == published(with_forfeits, "week1")
    assert table(mended, "week1") == table(with_forfeits, "week1")
    assert export(mended, round_name="week2") == export(mended)
    assert row(published(mended, "week2"), "faulty")["voided"] == 4


@pytest.mark.slow
def test_a_game_is_voided_once_even_if_it_is_forfeited_again(league):
    voided(league)
    with pytest.raises(InputError, match="4 games voided once already"):
        voided(league)
    fill_league(league, [], 5)
    assert row(published(league), "faulty")["faults"] == 8
    again = voided(league, reason="another night")
    assert ({each.split("-")[1] for each in again.game_ids}, again.not_voided["voided_before"]) == ({"4"}, 4)
    assert verified(league).problems == []


@pytest.mark.slow
def test_an_illegal_move_is_never_voided_and_a_kind_can_be_chosen(tmp_path):
    fill_league(tmp_path, ["ada", "faulty"], 1, RULES, fault_kind="illegal")
    with pytest.raises(InputError, match="2 games by an illegal move"):
        voided(tmp_path)
    with pytest.raises(InputError, match="never voided"):
        voided(tmp_path, kind="illegal")
    fill_league(tmp_path, [], 5, fault_kind="crash")
    fill_league(tmp_path, [], 9, fault_kind="no-start")
    done = voided(tmp_path, kind="no-start")
    assert {each.split("-")[1] for each in done.game_ids} == {"8"}
    assert done.not_voided == {"illegal": 2, "other_kind": 2, "voided_before": 0, "out_of_play": 0}


@pytest.mark.slow
def test_only_games_that_a_run_would_play_are_voided(league):
    with opened(league) as each:
        retire(each, "bob")
    assert (len((done := voided(league)).game_ids), done.not_voided["out_of_play"]) == (2, 2)
    with opened(league) as each:
        reinstate(each, "bob")
        retire(each, "ada")
    assert len(voided(league).game_ids) == 2
    fill_league(league, [], 2, round_name="week2", mended=True)
    assert (published(league)["missing_games"], len(published(league)["games_to_replay"])) == (0, 2)
    assert verified(league).problems == []


def test_nothing_is_voided_after_the_reveal(league):
    with opened(league) as each:
        reveal(each)
    with pytest.raises(InputError, match="revealed"):
        voided(league)


@pytest.mark.parametrize(
    ("bot", "reason", "words"),
    [
        ("ada", REASON, "it has forfeited no game"),
        ("fauly", REASON, "did you mean 'faulty'"),
        ("faulty", " \n", "needs 1 to 200 characters"),
        ("faulty", "x" * 201, "needs 1 to 200 characters"),
        ("faulty", "caf\udce9", "not UTF-8"),
    ],
)
def test_a_bad_void_is_refused_and_leaves_no_trace(with_forfeits, bot, reason, words):
    with pytest.raises(InputError, match=words):
        voided(with_forfeits, bot, reason)
    assert table(with_forfeits).voided == []


def test_the_organiser_and_anyone_else_verify_the_league_and_its_rounds(mended, stranger):
    verdicts = [
        check(path, name)
        for check, path in ((verified, mended), (verified_by_a_stranger, stranger))
        for name in (None, "week1", "week2")
    ]
    assert [(each.problems, each.caveats) for each in verdicts] == [([], [])] * 6


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        (lambda game: game.pop("voided_game"), "left-out", "lists a voided game here"),
        (lambda game: game["voided_game"]["fault"].update(kind="crash"), "altered", "whose hash the history"),
        (
            lambda game: game["voided_game"]["fault"].update(kind="illegal"),
            "altered",
            "never an illegal move",
        ),
        (
            lambda game: game.update(voided_game=without("voided_game", [game])[0]),
            "altered",
            "only a forfeit",
        ),
        (lambda game: game["voided_game"]["rules"].update(target=400), "altered", "its target is 400"),
    ],
)
def test_a_voided_game_that_was_changed_or_hidden_is_named(stranger, revealed, change, kind, words):
    games = exported_games(revealed)
    change(game := next(each for each in games if "voided_game" in each))
    (stranger / "games.jsonl").write_text("".join(json.dumps(each) + "\n" for each in games))
    [problem] = verified_by_a_stranger(stranger).problems
    assert (problem.kind, problem.game) == (kind, game["id"])
    assert words in problem.message


def the_void(standings):
    return next(each for each in standings["history"] if each["kind"] == "void")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda each: row(each, "faulty").pop("voided"), "faulty@1 voided 0, but its history gives 4"),
        (lambda each: each["history"].remove(the_void(each)), "that the history does not list"),
        (lambda each: the_void(each).update(subject="bob@1"), "was not forfeited by bob@1"),
        (lambda each: the_void(each)["games"][0].update(fault_kind="crash"), "the history gives crash"),
        (lambda each: each["history"].insert(-1, the_void(each)), "more than one void"),
        (lambda each: each["history"].sort(key=lambda event: event["kind"] == "void"), "after the reveal"),
        (
            lambda each: each.update(games_to_replay=[the_void(each)["games"][0]["id"]]),
            "not been played again",
        ),
    ],
)
def test_standings_that_misstate_a_void_are_named(stranger, change, words):
    standings = json.loads((stranger / "leaderboard.json").read_text())
    change(standings)
    (stranger / "leaderboard.json").write_text(json.dumps(standings))
    assert any(words in problem.message for problem in verified_by_a_stranger(stranger).problems)


def test_a_line_holds_only_its_own_voided_game_and_only_one(mended):
    first, second = [game_from_json(each) for each in exported_games(mended) if "voided_game" in each][:2]
    assert first.voided_game.fault == Fault(first.voided_game.fault.seat, "timeout")
    for other, words in ((second.voided_game, "is another game"), (first, "voided only once")):
        with pytest.raises(UnreadableGameError, match=words):
            game_from_line(game_line(replace(first, voided_game=other)))


@pytest.mark.slow
def test_a_real_run_plays_only_the_voided_game_of_a_board(tmp_path):
    """`ada` crashes as North or South while a file exists. `bob` notes each seat that it is asked for."""
    broken, seats = tmp_path / "broken", tmp_path / "seats"
    stdio_bot(
        tmp_path / "ada",
        before_move=f"""
        if os.path.exists({str(broken)!r}) and view.get("seat", 0) % 2 == 0:
            sys.exit("no licence")
        """,
    )
    stdio_bot(tmp_path / "bob", before_move=f"""print(view.get("seat", 0), file=open({str(seats)!r}, "a"))""")
    arena = Arena(tmp_path / "league")
    arena("init", "--no-reference-bots", "--max-hands", 1)
    for name in ("ada", "bob"):
        arena("submit", tmp_path / name, "--trusted")
    broken.touch()
    arena("run-league", "--boards", 1, "--jobs", 1)
    forfeit, other_leg = exported_games(arena.folder)
    assert (forfeit["fault"]["kind"], other_leg["fault"]) == ("crash", None)

    broken.unlink()
    seats.unlink()
    assert arena.json("void", "ada", "--reason", "no licence")["game_ids"] == [forfeit["id"]]
    assert "Playing 1 game in 1 match" in arena("run-league", "--boards", 1, "--jobs", 1).stderr
    new, kept = exported_games(arena.folder)
    assert new["deal_digests"] == forfeit.pop("deal_digests")  # The line gives them once, for both games.
    assert (new["fault"], new["voided_game"], kept) == (None, forfeit, other_leg)
    assert new["hands"][0]["deal"] == forfeit["hands"][0]["deal"]
    assert set(seats.read_text().split()) == {"1", "3"}
    assert "forfeits" in arena("replay", forfeit["id"], "--voided").stdout
    assert verified(arena.folder).problems == []
