import pickle

import pytest

from arena.rules.cards import Card, Suit, parse_cards, spelled
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.rules.tricks import STRENGTHS, legal_follows, legal_in_lowest_club_trick, legal_leads
from tests.support.playouts import (
    EAST,
    ONE_SUIT_EACH,
    SOUTH,
    deal_with,
    finish_hand,
    game_with,
    legal,
    make_bids,
)

THREES = (3, 3, 3, 3)


def refusal(game, move):
    before = pickle.dumps(game.hand)
    with pytest.raises(IllegalMoveError) as refused:
        game.make(move)
    assert pickle.dumps(game.hand) == before
    return str(refused.value)


@pytest.mark.parametrize(
    ("held", "broken", "allowed"),
    [("4S 9S", False, "4S 9S"), ("3H AS", False, "3H"), ("JH AS", True, "JH AS")],
)
def test_spades_are_led_only_once_broken_or_from_a_hand_of_nothing_else(held, broken, allowed):
    assert spelled(legal_leads(parse_cards(held), broken)) == allowed


@pytest.mark.parametrize(("held", "allowed"), [("2H AS", "2H"), ("2C AS", "2C AS")])
def test_a_seat_follows_hearts_if_it_can_and_else_plays_anything(held, allowed):
    assert spelled(legal_follows(parse_cards(held), Suit.HEARTS)) == allowed


@pytest.mark.parametrize(
    ("held", "allowed"), [("6C TC 2H 2S", "6C"), ("AD 2H 2S", "AD 2H"), ("2S AS", "2S AS")]
)
def test_the_lowest_club_trick_takes_that_club_or_else_a_red_card_or_else_a_spade(held, allowed):
    assert spelled(legal_in_lowest_club_trick(parse_cards(held))) == allowed


@pytest.mark.parametrize(
    ("trick", "best"),
    [("5H KH 2H 9H", "KH"), ("2H AC AD 3H", "3H"), ("AH 2S KH AC", "2S"), ("AH 2S 3S KH", "3S")],
)
def test_the_highest_spade_wins_or_else_the_highest_of_the_suit_led(trick, best):
    assert max(parse_cards(trick), key=STRENGTHS[Suit.HEARTS].__getitem__) == Card.parse(best)


def test_after_a_ruff_its_winner_may_lead_spades():
    deal = deal_with(north="2C", east="2H 3H 4H 5H 6H 7H 8H 9H TH JH QH 2S AS", south="3C", west="4C")
    game = game_with(CLASSIC, deal, bids=THREES, plays="2C 2S 3C 4C")
    assert (game.hand.seat, legal(game)) == (EAST, "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH AS")


def test_spades_broken_in_one_hand_are_unbroken_in_the_next():
    game = game_with(CLASSIC)
    first = game.hand
    make_bids(finish_hand(game, THREES), THREES)
    assert first.spades_broken
    assert "S" in spelled(game.hand.held[game.hand.seat])
    assert "S" not in legal(game)


def test_a_nil_fails_when_its_lowest_club_is_the_highest_of_the_four():
    deal = deal_with(north="6C 8C TC", east="2C 5C", south="3C", west="4C")
    game = game_with(LOW_CLUB, deal, bids=(0, 1, 13, 1))
    assert legal(game) == "6C"
    finish_hand(game)
    assert spelled(game.history[0].plays[:4]) == "6C 2C 3C 4C"
    assert game.history[0].tricks_won[0] > 0
    assert game.scores[0] == -50 - 130


@pytest.mark.parametrize("bid", [14, 99, -1])
def test_a_bid_outside_zero_to_thirteen_is_illegal(bid):
    assert refusal(game_with(), bid) == f"bid {bid}, but a bid runs from 0 (nil) to 13"


@pytest.mark.parametrize(
    ("rules", "plays", "card", "message"),
    [
        (CLASSIC, "", "AS", "played AS in trick 1, but spades are not broken (legal: 2C"),
        (CLASSIC, "", "7S", "played 7S in trick 1, but does not hold it"),
        (CLASSIC, "KH", "7S", "played 7S in trick 1, but holds hearts and must follow (legal: 2H"),
        (LOW_CLUB, "", "AC", "played AC in trick 1, but must play its lowest club (legal: 2C)"),
    ],
)
def test_an_illegal_card_is_refused_with_the_reason(rules, plays, card, message):
    game = game_with(rules, deal_with(north="2C AC KH AS", east="2H 7S"), bids=THREES, plays=plays)
    assert refusal(game, Card.parse(card)).startswith(message)


@pytest.mark.parametrize("number", [0, 53, -1, 300])
def test_a_number_that_is_no_card_is_illegal(number):
    assert f"card number {number}" in refusal(game_with(bids=THREES), number)


@pytest.mark.parametrize("cards", [[52], [52, 52], [50, 51, 52], [52, 1], [52, 999], [52] * 1000])
def test_a_pass_is_two_different_held_cards_or_none(cards):
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, scores=(0, 101))
    game.make(True)
    assert "must give two different cards of its hand, or none" in refusal(game, cards)


def test_passing_nothing_skips_the_return():
    game = game_with(LOW_CLUB, scores=(0, 101))
    game.make(True)
    game.make([])
    assert (game.hand.seat, game.hand.question) == (SOUTH, Question.BID)


def test_a_card_is_forced_only_when_it_is_the_one_legal_card():
    deal = deal_with(north="2C AC KH AS", east="2H 7S")
    assert game_with(LOW_CLUB, deal).hand.forced is None
    assert game_with(CLASSIC, deal, bids=THREES).hand.forced is None
    assert game_with(LOW_CLUB, deal, bids=THREES).hand.forced == Card.parse("2C")
