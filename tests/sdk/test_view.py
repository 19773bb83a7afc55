import pickle
import random

from hypothesis import given, settings

from arena.rules.cards import parse_cards, spelled
from arena.sdk import CLASSIC, LOW_CLUB, Card, EarlierHand, Play, Question, Suit
from tests.support.playouts import (
    EAST,
    NORTH,
    ONE_SUIT_EACH,
    SOUTH,
    WEST,
    deal_with,
    finish_hand,
    game_with,
    random_moves,
    seeded_game,
    seeds,
    short_rules,
    view_of,
)


def test_a_view_shows_the_position_in_the_middle_of_a_trick():
    game = game_with(
        CLASSIC,
        ONE_SUIT_EACH,
        dealer=NORTH,
        scores=(-30, 142),
        bags=(0, 2),
        bids=(9, 0, 1, 2),
        plays="2H 2D 2C 2S AS 3H",
    )
    view = view_of(game)
    assert (view.question, view.seat, view.partner, view.partnership, view.dealer) == (
        "play",
        SOUTH,
        NORTH,
        0,
        NORTH,
    )
    assert spelled(view.hand) == spelled(view.legal) == "3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD"
    assert [f"{seat}:{card}" for seat, card in view.played] == [
        "1:2H",
        "2:2D",
        "3:2C",
        "0:2S",
        "0:AS",
        "1:3H",
    ]
    assert view.current_trick == view.played[4:]
    assert (view.suit_led, view.winning) == (Suit.SPADES, Play(NORTH, Card.parse("AS")))
    assert (view.bids, view.tricks_won, view.spades_broken) == ((9, 0, 1, 2), (1, 0, 0, 0), True)
    assert (view.scores, view.bags, view.rules, view.blind_nil_seat) == ((-30, 142), (0, 2), CLASSIC, None)


def test_nil_and_no_bid_yet_are_different():
    game = game_with()
    game.make(0)
    view = view_of(game)
    assert (view.bids, view.legal, view.winning, view.suit_led) == ((0, None, None, None), (), None, None)


def test_beats_says_whether_a_card_would_lead_the_trick():
    view = view_of(game_with(CLASSIC, deal_with(north="TH"), bids=(3, 3, 3, 3), plays="TH"))
    assert [view.beats(Card.parse(name)) for name in ("9H", "JH", "AD", "2S")] == [False, True, False, True]


def test_in_the_lowest_club_trick_clubs_are_led_and_beat_a_spade():
    view = view_of(game_with(LOW_CLUB, ONE_SUIT_EACH, bids=(3, 3, 3, 3), plays="AS"))
    assert (view.lowest_club_trick, view.suit_led) == (True, Suit.CLUBS)
    assert [view.beats(Card.parse(name)) for name in ("2C", "AH")] == [True, False]


def test_both_partners_see_the_exchange():
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, scores=(101, 0))
    for move in True, parse_cards("AH KH"), parse_cards("2C 3C"), 3, 3:
        game.make(move)
    view = view_of(game)
    assert (view.seat, view.blind_nil_seat, view.exchanged) == (WEST, EAST, True)
    assert (spelled(view.passed), spelled(view.returned)) == ("KH AH", "2C 3C")


def test_earlier_hands_come_oldest_first():
    view = view_of(finish_hand(finish_hand(game_with(CLASSIC, ONE_SUIT_EACH), (9, 0, 1, 2)), (5, 4, 3, 2)))
    assert view.hands_played == 2
    assert view.earlier_hands == (
        EarlierHand((9, 0, 1, 2), (13, 0, 0, 0)),
        EarlierHand((5, 4, 3, 2), (13, 0, 0, 0)),
    )


def test_rng_is_one_generator_seeded_for_the_turn():
    view = view_of(game_with())
    expected = random.Random(view.seed)
    assert [view.rng.random(), view.rng.random()] == [expected.random(), expected.random()]


def test_a_view_can_be_pickled():
    view = view_of(game_with(bids=(1, 2, 3, 4), plays="2C"))
    copied = pickle.loads(pickle.dumps(view))
    assert (repr(copied), copied.seed, copied.rules) == (repr(view), view.seed, view.rules)
    assert "seat 1 to play" in repr(copied)


@settings(max_examples=10)
@given(short_rules, seeds)
def test_the_last_seat_to_play_can_tell_who_wins_the_trick(rules, seed):
    game, winner = seeded_game(rules, seed), None
    for move in random_moves(game, seed):
        if winner is not None and game.hand.question is Question.PLAY:
            assert game.hand.seat == winner
        winner = None
        if len(game.hand.trick) == 3:
            view = view_of(game)
            winner = view.seat if view.beats(Card(move)) else view.winning.seat


def test_the_winning_card_itself_is_the_best_of_the_trick():
    view = view_of(game_with(CLASSIC, ONE_SUIT_EACH, dealer=NORTH, bids=(3, 3, 3, 3), plays="2H 2D"))
    assert [view.beats(Card.parse(card)) for card in ("2H", "3H", "2D", "AC")] == [True, True, False, False]
