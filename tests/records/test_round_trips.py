import itertools
import json
from dataclasses import replace

import pytest
from hypothesis import given

from arena.records.json_lines import game_line
from arena.records.line_up import LineUp, half_points
from arena.records.packing import count_hands, pack_hands, unpack_hands
from arena.records.reading import game_from_line
from arena.records.record import Fault
from arena.records.replay import check_record, replay
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.playouts import (
    ONE_SUIT_EACH,
    finish_hand,
    game_with,
    random_moves,
    random_record,
    seeded_game,
    seeds,
    short_rules,
)


@given(short_rules, seeds)
def test_packed_hands_unpack_to_the_same_hands(rules, seed):
    game = seeded_game(rules, seed, scores=(0, -120))
    list(random_moves(game, seed))
    packed = pack_hands(game.history)
    assert unpack_hands(packed) == game.history
    assert count_hands(packed) == len(game.history)


def test_the_stored_form_of_a_hand_never_changes():
    game = game_with(CLASSIC, ONE_SUIT_EACH, scores=(-2, 258), bags=(7, 8), bids=(13, 0, 2, 1), plays="AS 2H")
    game.forfeit()
    clubs, diamonds, hearts, spades = range(1, 14), range(14, 27), range(28, 40), range(40, 52)
    cards = [
        52,
        27 + 64,
        *(c + 192 for c in clubs),
        *(d + 128 for d in diamonds),
        *(h + 64 for h in hearts),
        *spades,
    ]
    rest = "02 03 00 ff 0000 0000 0d000201 00000000 fffffffe 00000102 0708"
    assert pack_hands(game.history) == bytes(cards) + bytes.fromhex(rest)


def test_the_largest_scores_that_the_limits_allow_can_be_packed():
    worst = -100_000 * (2 * 10_000 + 200)
    game = finish_hand(game_with(scores=(worst, 999_999)), bids=(7, 7, 7, 7))
    assert unpack_hands(pack_hands(game.history))[0].scores == (worst - 140, 999_859)


@given(short_rules, seeds)
def test_a_game_is_read_back_from_its_line(rules, seed):
    record = random_record(rules, seed)
    assert game_from_line(game_line(record)) == record


@given(short_rules, seeds)
def test_a_replay_gives_the_moves_that_were_made(rules, seed):
    def plain(move):
        return move if isinstance(move, int) else sorted(move)

    made = list(random_moves(seeded_game(rules, seed), seed))
    assert [plain(move) for _, move in replay(random_record(rules, seed))] == list(map(plain, made))


@pytest.mark.parametrize("question", Question)
@pytest.mark.parametrize("order", ["clockwise", "partnerships"])
def test_a_forfeit_at_any_question_survives_export_and_replays_to_that_turn(question, order):
    rules, forfeits = LOW_CLUB.adjusted(max_hands=4, bidding_order=order), 0
    for seed in range(16):
        asked, stops = itertools.count(), []

        def at_fault(hand, asked=asked, stops=stops, skip=seed % 2 if question != "play" else seed * 5):
            stops.append((hand.seat, len(hand.plays)))
            return hand.question is question and next(asked) == skip

        record = random_record(rules, seed, at_fault)
        if record.fault:
            forfeits += 1
            assert game_from_line(game_line(record)) == record
            *earlier, (game, move) = replay(record)
            assert (move, game.hand.question, len(earlier) + 1) == (None, question, len(stops))
            assert (game.hand.seat, len(game.hand.plays)) == stops[-1]
    assert forfeits >= 3


@pytest.mark.parametrize(
    "at_fault",
    [
        lambda hand: hand.blind_nil_seat is not None and not hand.passed and hand.question is Question.BID,
        lambda hand: hand.blind_nil_seat == hand.seat and not hand.passed and hand.question is Question.PLAY,
        lambda hand: hand.blind_nil_declines == 2,
    ],
    ids=[
        "a bid after passing nothing",
        "the bidder's card after passing nothing",
        "a bid after two declines",
    ],
)
def test_a_forfeit_just_after_a_move_that_leaves_no_cards_replays(at_fault):
    records = (random_record(LOW_CLUB.adjusted(max_hands=5), seed, at_fault) for seed in range(100))
    check_record(next(record for record in records if record.fault))


def test_a_line_has_the_published_fields_and_none_of_a_bots_output():
    record = random_record(CLASSIC, 0, lambda hand: hand.seat == 2)
    line = game_line(replace(record, fault=Fault(2, "crash", "private reason", "private output")))
    game = json.loads(line)
    assert "private" not in line
    assert (game["format_version"], game["board"], game["leg"], game["rules"]["target"]) == (1, 0, 0, 500)
    assert game["players"] == ["ada@1", "bob@2", "ada@1", "bob@2"]
    assert (game["ending"], game["winning_partnership"]) == ("forfeit", 1)
    assert game["fault"] == {"seat": 2, "kind": "crash"}
    assert [bid is None for bid in game["hands"][0]["bids"]] == [True, False, True, True]


def test_the_sides_change_seats_between_the_legs():
    line_up = LineUp(("a", "b"), ("c", "d"))
    assert (line_up.players(0), line_up.players(1)) == (("a", "c", "b", "d"), ("c", "a", "d", "b"))
    assert LineUp.from_players(line_up.players(1), 1) == line_up
    assert [half_points(winner, leg) for leg in (0, 1) for winner in (0, None, 1)] == [2, 1, 0, 0, 1, 2]
