"""People at the tables of a served league."""

import json
import re
from dataclasses import replace

import pytest

from arena.actions.backup import back_up
from arena.bots.entry import Entry
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.matches.human_game import seating
from arena.rules.deals import Board, match_key
from arena.rules.ruleset import CLASSIC
from arena.server import accounts
from arena.server.live_league import LiveLeague
from arena.server.play.league_lobby import LeagueLobby
from arena.server.play.lobby import Visitor
from arena.server.play.saved_games import SavedGame, SavedGames
from arena.server.refusals import RefusedError
from arena.store.entries import add_entry, set_retired
from arena.store.league_state import league_state
from arena.store.server.reviews import REVIEW_QUEUE
from tests.support.people import WITH_GREEDY, Person, assert_nothing_hidden, is_asked, with_random_moves

pytestmark = pytest.mark.xdist_group("club")


def games_folder(club):
    return Folder(club.server.arena.folder).peoples_games


def test_a_visitor_plays_a_whole_game_that_is_not_rated_and_has_no_deal_of_the_league(club):
    visitor = club.server.stranger("192.0.2.1")
    before = visitor.get("/api/v1/games?limit=200").json()["found"]
    person = Person(visitor, seat="West", **WITH_GREEDY)
    person.play(until=is_asked("blind_nil"))
    assert person.get("game.jsonl").status_code == person.post("review").status_code == 409
    assert "Go on with hand 2" in visitor.get("/play").text
    assert person.play()["result"]["ending"] == "max-hands"
    assert_nothing_hidden(person.replies, games_folder(club), person.id)

    record = json.loads(person.get("game.jsonl").text)
    assert (record["players"], record["hands"][1]["blind_nil_seat"]) == (["greedy"] * 3 + ["you"], 3)
    assert visitor.get("/api/v1/games?limit=200").json()["found"] == before
    saved = SavedGames(games_folder(club)).find(person.id)
    with club.server.league() as league, league.database.reading() as session:
        from_the_secret = Board(match_key(league_state(session).secret, str(saved.line_up)), 0).deal(0)
    again = SavedGames(games_folder(club)).find(Person(visitor, again=person.id).id)
    assert (again.line_up, again.rules, again.seat) == (saved.line_up, saved.rules, 3)
    assert len({from_the_secret, saved.dealt().game.hand.deal, again.dealt().game.hand.deal}) == 3


def test_a_wrong_or_repeated_move_changes_nothing_and_a_backup_holds_the_game(club, tmp_path):
    person = Person(club.bob, **WITH_GREEDY)
    at = person.play(until=is_asked("play"))["at"]
    for move in ("14", "yes", "ZZ", "2C 3C", "AS" * 500, "\N{SUPERSCRIPT TWO}"):
        answer = person.post("moves", at=at, move=move)
        assert (answer.status_code, "choose one that is offered" in answer.json()["reason"]) == (422, True)
    assert person.post("moves", at=at - 1, move=person.seen["asked"]["cards"][0]).status_code == 409
    assert person.get("position").json()["asked"] == person.seen["asked"]

    assert club.boss.get(person.address).status_code == 403
    assert club.server.stranger().get(person.address).headers["location"].startswith("/sign-in")
    with club.server.league() as league:
        back_up(league, tmp_path / "copy")
    assert len(SavedGames(Folder(tmp_path / "copy").peoples_games).find(person.id).moves) == at

    person.play(until=is_asked("blind_nil"))
    assert person.post("end").headers["location"] == person.address
    record = json.loads(person.get("game.jsonl").text)
    assert (record["ending"], len(record["hands"])) == ("stopped", 1)
    review = person.post("review").headers["location"]
    assert review == person.post("review").headers["location"]
    assert "Review" in club.bob.get(review).raise_for_status().text


def test_a_bots_fault_ends_the_game_and_only_its_owner_is_told_why(club):
    for visitor, may_read in ((club.bob, False), (club.ada, True)):
        result = Person(visitor, partner="bob@1", opponent="ada@1").play()["result"]
        assert (result["ending"], result["winner"], result["fault"]["kind"]) == ("forfeit", 0, "illegal")
        assert ("bid 99" in (result["fault"]["reason"] or "")) == may_read


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"opponent": "/etc/passwd"}, "cannot choose the bot"),
        ({"partner": "attach"}, "cannot choose the bot"),
        ({"seat": "Middle"}, "choose from North, East"),
        ({"target": "-5"}, "from 1 to 1000000"),
        ({"house_rules": "bidding=whiz, nil=false"}, "no legal bid"),
        ({"house_rules": "<b>=1"}, "no rule &#39;&lt;b&gt;"),
    ],
)
def test_a_wrong_choice_comes_back_on_the_form(club, fields, reason):
    answer = club.bob.fill("/play", page="/play", **fields)
    assert answer.status_code == 422
    assert reason in re.search(r'id="mistake".*', answer.text)[0]


def test_the_organiser_sets_the_number_of_tables_or_switches_them_off(club):
    first = Person(club.server.stranger("192.0.2.2"))
    try:
        club.server.set(server__play_tables=1)
        answer = club.server.stranger("192.0.2.3").fill("/play")
        assert (answer.status_code, "1 person may play at once" in answer.text) == (503, True)
        assert 'href="/play"' in club.bob.get("/rules").text
        club.server.set(server__play_tables=0)
        assert club.bob.get("/play").status_code == first.post("moves", at=0).status_code == 403
        assert 'href="/play"' not in club.bob.get("/rules").text
    finally:
        club.server.set(server__play_tables=8)
    assert first.post("end").headers["location"] == "/play"
    assert first.get("position").status_code == 404


def test_a_visitor_is_offered_only_sandboxed_bots_that_are_in_play_or_their_own(tmp_path):
    init_league(Folder(tmp_path), {})
    first = Entry("ada", 1, "image", "sha256:1", "sha256:1", "folder")
    with open_league(Folder(tmp_path)) as league:
        ada = Visitor("ada", "", accounts.invite(league, "ada", False).account)
        with league.database.writing() as session:
            for entry in (
                first,
                second := replace(first, version=2),
                replace(first, name="bob", kind="trusted"),
            ):
                add_entry(session, entry)
        lobby, stranger = LeagueLobby(LiveLeague(league), is_trusted=False), Visitor("stranger", "")

        def entries_offered(visitor):
            return [bot for bot in lobby.offer(visitor).bots if "@" in bot]

        assert (entries_offered(stranger), entries_offered(ada)) == (["ada@2"], ["ada@2", "ada@1"])
        lobby.require_playable("ada@2", stranger)
        with league.database.writing() as session:
            set_retired(session, second, True)
        assert entries_offered(stranger) == []
        lobby.require_playable("ada@2", ada)
        for bot in ("ada@2", "bob@1"):
            with pytest.raises(RefusedError, match="end this game"):
                lobby.require_playable(bot, stranger)


def test_a_visitors_reviews_share_a_quota_but_what_is_stored_does_not_follow_from_their_address(tmp_path):
    init_league(Folder(tmp_path), {})
    line_up, rules = seating(2, "random", "random"), CLASSIC.adjusted(max_hands=1)
    with open_league(Folder(tmp_path)) as league:
        lobby, after_a_restart = (LeagueLobby(LiveLeague(league), is_trusted=False) for _ in range(2))
        for cookie, each in (("a", lobby), ("b", lobby), ("c", after_a_restart)):
            game = with_random_moves(SavedGame(cookie, False, 2, line_up, rules, seed=cookie))
            each.review_address(game, Visitor(cookie, "192.0.2.1"))
        with league.database.reading() as session:
            first, second, third = (review.asker for review in REVIEW_QUEUE.waiting(session))
    assert first == second != third
