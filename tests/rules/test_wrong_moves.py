"""A move that was not asked for is refused, and changes nothing."""

import pickle
import re

import pytest

from arena.rules.cards import Card
from arena.rules.hand import IllegalMoveError
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.playouts import ONE_SUIT_EACH, finish_hand, game_with

TWO_OF_CLUBS, KING, ACE = map(Card.parse, ["2C", "KS", "AS"])
MOVES_IN_ORDER = {
    "blind_nil": [True],
    "pass_cards": [[KING, ACE]],
    "return_cards": [[KING, ACE]],
    "bid": [3, 3, 3],
    "play": [Card.parse("2S"), Card.parse("2H"), Card.parse("2D")],
}
NEVER_A_MOVE = [None, "", "3", 1.0, ["AS", "KS"], [51.0, 52.0], [[51], [52]], {51: 52}]
WRONG_MOVES = {
    "blind_nil": [0, 1, ACE, [], [KING, ACE]],
    "pass_cards": [True, False, 0, ACE, [True, ACE]],
    "return_cards": [True, False, 0, ACE, [True, ACE]],
    "bid": [True, False, TWO_OF_CLUBS, [], [3]],
    "play": [True, False, [], [TWO_OF_CLUBS], b"\x01"],
}


def game_at(question):
    """North has bid blind nil if it has been asked. At "play", West is last to the trick and must play 2C."""
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, scores=(0, 101))
    for asked, moves in MOVES_IN_ORDER.items():
        if asked == question != "play":
            break
        for move in moves:
            game.make(move)
    assert game.hand.question == question
    return game


def assert_refused(game, message, method, *move):
    def state():
        return pickle.dumps((game.hand, game.history, game.scores, game.ending, game.winner))

    before = state()
    with pytest.raises(IllegalMoveError, match=re.escape(message)):
        method(*move)
    assert state() == before


@pytest.mark.parametrize("question", WRONG_MOVES)
def test_a_move_of_the_wrong_type_is_illegal(question):
    game = game_at(question)
    for move in WRONG_MOVES[question] + NEVER_A_MOVE:
        assert_refused(game, f"{move!r}, but was asked for", game.make, move)


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("blind_nil", "a yes or a no to a blind nil"),
        ("pass_cards", "the cards to pass"),
        ("return_cards", "the cards to return"),
        ("play", "a card"),
    ],
)
def test_a_bid_is_illegal_outside_the_bidding(question, asked):
    game = game_at(question)
    assert_refused(game, f"bid 3, but was asked for {asked}", game.hand.bid, 3)


@pytest.mark.parametrize("question", ["blind_nil", "pass_cards", "return_cards", "bid"])
def test_a_card_is_illegal_before_the_first_trick(question):
    game = game_at(question)
    assert_refused(game, "played AS, but was asked for", game.play, ACE)


def assert_nothing_may_follow(game, move):
    assert (game.hand.legal, game.hand.forced) == (b"", None)
    assert_refused(game, "moved after the end of the game", game.make, move)
    assert_refused(game, "moved after the end of the game", game.play, TWO_OF_CLUBS)
    assert_refused(game, "forfeited after the end of the game", game.forfeit)
    assert_refused(game, "moved after the end of the hand", game.hand.make, move)
    assert_refused(game, "moved after the end of the hand", game.hand.bid, 3)
    assert_refused(game, "moved after the end of the hand", game.hand.play, TWO_OF_CLUBS)


@pytest.mark.parametrize("question", MOVES_IN_ORDER)
def test_no_move_follows_a_forfeit(question):
    game = game_at(question)
    game.forfeit()
    assert not game.hand.finished
    assert_nothing_may_follow(game, TWO_OF_CLUBS if question == "play" else MOVES_IN_ORDER[question][0])


def test_no_move_follows_the_last_hand():
    game = finish_hand(game_with(CLASSIC.adjusted(max_hands=1)), bids=(3, 3, 3, 3))
    assert_nothing_may_follow(game, TWO_OF_CLUBS)
