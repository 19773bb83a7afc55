"""What the browser is told, and how games are kept. No server runs here."""

import os
import time
from dataclasses import replace

import pytest

from arena.matches.human_game import seating
from arena.rules.cards import names
from arena.rules.hand import Question
from arena.rules.ruleset import LOW_CLUB
from arena.rules.seats import SEATS
from arena.server.play.saved_games import SavedGame, SavedGames, new_game_id, person_key
from arena.server.play.seen_game import hint, seen_game
from arena.server.play.tables import Seats
from arena.server.refusals import RefusedError
from tests.support.people import assert_nothing_hidden, with_random_moves


def new_game(seat=2, person="ada"):
    rules = LOW_CLUB.adjusted(target=5000, max_hands=2, blind_nil_deficit=0)
    line_up = seating(seat, "careful", "greedy")
    return SavedGame(new_game_id(person_key(person)), False, seat, line_up, rules, "a secret seed")


def seen_after(saved, count):
    return seen_game(replace(saved, moves=saved.moves[:count]), count - 1, False).json_fields()


@pytest.mark.parametrize("seat", SEATS)
def test_no_seat_is_told_a_card_that_it_has_not_seen(seat, tmp_path):
    SavedGames(tmp_path).save(saved := with_random_moves(new_game(seat)))
    replies = [seen_after(saved, count) for count in range(len(saved.moves) + 1)]
    assert_nothing_hidden(replies, tmp_path, saved.id)

    assert saved.table().game.history[1].returned
    first_deal = saved.table().game.history[0].deal
    assert replies[0]["positions"][0]["cards"] == names(first_deal[seat])
    replies[0]["positions"][0]["cards"].append(names(first_deal[seat - 2])[0])
    with pytest.raises(AssertionError):
        assert_nothing_hidden(replies, tmp_path, saved.id)


def test_a_hand_ends_with_its_last_trick_then_its_score_and_then_a_deal_that_is_face_down():
    saved = with_random_moves(new_game())
    last_card, score, deal = seen_after(saved, 4 + 52)["positions"]
    first = saved.table().game.history[0]
    assert [each["card"] for each in last_card["trick"]["plays"]] == names(first.plays[48:])
    assert [each["card"] for each in last_card["last_trick"]["plays"]] == names(first.plays[44:48])
    before = seen_after(saved, 4 + 51)["positions"][-1]["tricks"]
    assert [seat for seat in SEATS if first.tricks_won[seat] > before[seat]] == [last_card["trick"]["winner"]]
    assert (last_card["scores"], score["scores"]) == ((0, 0), first.scores)
    assert (deal["event"], deal["cards"], deal["counts"]) == ("deal", [], [13] * 4)


def test_a_hint_is_a_legal_move_for_every_question():
    questions = set()
    for seat in SEATS:
        saved = with_random_moves(new_game(seat))
        for count in range(4 + 52, 4 + 52 + 16):
            so_far = replace(saved, moves=saved.moves[:count])
            if asked := (seen := seen_after(saved, count))["asked"]:
                move, held = hint(so_far).move, seen["positions"][-1]["cards"]
                questions.add(asked["question"])
                if asked["question"] == "blind_nil":
                    assert isinstance(move, bool)
                elif asked["question"] == "bid":
                    assert move in asked["bids"]
                else:
                    assert set(move) <= set(asked["cards"] or held)
            else:
                with pytest.raises(RefusedError, match="not your turn"):
                    hint(so_far)
    assert questions == set(Question)


def test_a_person_keeps_their_last_ten_games_for_a_week(tmp_path):
    games, mine = SavedGames(tmp_path), [new_game() for _ in range(11)]
    for days, game in [(8, stale := new_game(person="bob")), (6, theirs := new_game(person="bob"))]:
        games.save(game)
        os.utime(tmp_path / f"{game.id}.json", (0, time.time() - days * 86_400))
    for number, game in enumerate(mine):
        games.add(game)
        os.utime(tmp_path / f"{game.id}.json", (0, time.time() - 100 + number))
    assert games.of_person(person_key("ada")) == mine[:0:-1]
    assert (games.find(stale.id), games.find(theirs.id)) == (None, theirs)


def test_a_table_is_free_again_when_its_game_ends_or_it_is_idle():
    seats = Seats()
    for person in ("ada", "bob", "ada"):
        seats.take(person, None, most=2)
    with pytest.raises(RefusedError, match=r"2 people may play at once.*10 min"):
        seats.take("cat", None, most=2)
    seats.give_up("bob")
    seats.take("cat", None, most=2)

    seats = Seats(idle_seconds=0)
    for person in ("ada", "bob"):
        seats.take(person, None, most=1)


def test_visitors_at_one_address_cannot_take_every_table():
    seats = Seats()
    for cookie in "abcd":
        seats.take(cookie, "one address", most=8)
    with pytest.raises(RefusedError, match="4 people at one address may play at once without signing in"):
        seats.take("e", "one address", most=8)
    seats.take("e", "another address", most=8)
    seats.take("an account", None, most=8)
