"""One test for each of rulings 1 to 16 of docs/rules.md."""

import pytest

from arena.rules.cards import parse_cards, spelled
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.rules.scoring import Tally, score_hand
from tests.support.playouts import (
    EAST,
    NORTH,
    ONE_SUIT_EACH,
    SOUTH,
    WEST,
    board_for,
    deal_with,
    finish_hand,
    game_with,
    legal,
    play,
    view_of,
)


def bidders(game):
    order = []
    while game.hand.question is Question.BID:
        order.append(game.hand.seat)
        game.make(3)
    return order


def test_ruling_1_two_nils_are_scored_alone_and_the_contract_is_zero():
    assert score_hand(CLASSIC, Tally(), bids=(0, 0), tricks=(0, 0)) == Tally(200, 0)
    assert score_hand(CLASSIC, Tally(), bids=(0, 0), tricks=(0, 2)) == Tally(0, 2)
    assert score_hand(CLASSIC, Tally(), bids=(0, 0), tricks=(1, 2)) == Tally(-200, 3)


def test_ruling_2_a_contract_above_thirteen_may_be_bid_and_fails():
    game = finish_hand(game_with(CLASSIC, ONE_SUIT_EACH), bids=(13, 1, 1, 1))
    assert game.history[0].tricks_won == (13, 0, 0, 0)
    assert game.scores == (-140, -20)


def test_ruling_3_twenty_bags_at_once_cost_two_hundred():
    assert score_hand(CLASSIC, Tally(0, 9), bids=(1, 1), tricks=(7, 6)) == Tally(-169, 0)


def test_ruling_4_the_target_is_tested_after_the_bag_penalty():
    def after(bags):
        game = game_with(CLASSIC, ONE_SUIT_EACH, scores=(400, 0), bags=(bags, 0))
        finish_hand(game, bids=(11, 1, 1, 1))
        return game.scores[0], game.ending

    assert after(bags=8) == (521, "target")
    assert after(bags=9) == (421, None)


@pytest.mark.parametrize(
    ("before", "after", "ending", "winner"),
    [
        ((400, 329), (530, 529), "target", 0),
        ((400, 331), (530, 531), "target", 1),
        ((400, 330), (530, 530), None, None),
    ],
)
def test_ruling_5_with_both_at_the_target_the_higher_wins_and_level_plays_on(before, after, ending, winner):
    game = finish_hand(game_with(CLASSIC, ONE_SUIT_EACH, scores=before), bids=(12, 0, 1, 0))
    assert (game.scores, game.ending, game.winner) == (after, ending, winner)


@pytest.mark.parametrize(("bids", "winner"), [((7, 7, 7, 7), None), ((7, 7, 7, 8), 0), ((8, 7, 7, 7), 1)])
def test_ruling_6_after_max_hands_the_higher_score_wins_and_level_scores_draw(bids, winner):
    game = finish_hand(game_with(CLASSIC.adjusted(max_hands=2)), bids)
    assert game.ending is None
    finish_hand(game, bids)
    assert (game.ending, game.winner) == ("max-hands", winner)


def test_ruling_6_max_hands_defaults_to_a_tenth_of_the_target_and_at_least_fifty():
    assert [CLASSIC.adjusted(target=target).max_hands for target in (1, 500, 510, 2000)] == [50, 50, 51, 200]
    assert CLASSIC.adjusted(target=2000, max_hands=7).max_hands == 7


def test_ruling_7_the_first_dealer_is_the_board_number_mod_four():
    assert [board_for("any", number).first_dealer for number in range(6)] == [0, 1, 2, 3, 0, 1]


def test_ruling_8_a_classic_nil_trick_is_a_bag_and_no_point_even_if_the_contract_fails():
    assert score_hand(CLASSIC, Tally(), bids=(0, 4), tricks=(2, 4)) == Tally(-60, 2)
    assert score_hand(CLASSIC, Tally(), bids=(0, 4), tricks=(1, 3)) == Tally(-140, 1)


def test_ruling_9_a_spade_led_from_only_spades_does_not_break_them():
    deal = deal_with(north="2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS")
    game = game_with(CLASSIC, deal, bids=(3, 3, 3, 3), plays="2S")
    assert not game.hand.spades_broken


def test_ruling_9_following_to_a_forced_spade_lead_does_not_break_them_either():
    deal = deal_with(
        north="AC 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS", east="2C AS", south="3C 6C", west="4C 7C"
    )
    game = game_with(CLASSIC, deal, bids=(3, 3, 3, 3), plays="AC 2C 3C 4C 2S AS 6C 7C")
    assert (game.hand.seat, game.hand.spades_broken) == (EAST, False)


def test_ruling_10_one_partnership_bids_then_the_other_and_they_take_turns():
    game = game_with(LOW_CLUB.adjusted(blind_nil=False), dealer=WEST)
    assert bidders(game) == [NORTH, SOUTH, EAST, WEST]
    assert bidders(finish_hand(game)) == [EAST, WEST, SOUTH, NORTH]


def test_ruling_11_exactly_one_hundred_behind_gets_no_offer():
    assert game_with(LOW_CLUB, scores=(0, 100)).hand.question is Question.BID
    assert game_with(LOW_CLUB, scores=(-1, 100)).hand.question is Question.BLIND_NIL


def test_ruling_12_the_offer_comes_first_goes_in_bidding_order_and_stops_when_accepted():
    game = game_with(LOW_CLUB, scores=(120, 0))
    view = view_of(game)
    assert (view.seat, view.question, view.hand, view.bids) == (EAST, Question.BLIND_NIL, (), (None,) * 4)
    game.make(False)
    assert (game.hand.seat, game.hand.question) == (WEST, Question.BLIND_NIL)
    game.make(False)
    assert bidders(game) == [NORTH, SOUTH, EAST, WEST]

    game = game_with(LOW_CLUB, scores=(120, 0))
    game.make(True)
    game.make([])
    assert bidders(game) == [NORTH, SOUTH, WEST]


def test_ruling_13_the_exchange_precedes_the_bids_and_opponents_learn_only_that_it_happened():
    game = game_with(LOW_CLUB, deal_with(east="AS KS", west="2H"), scores=(120, 0))
    game.make(True)
    game.make(parse_cards("AS KS"))
    partner = view_of(game)
    assert (partner.seat, len(partner.hand), spelled(partner.passed)) == (WEST, 15, "KS AS")
    with pytest.raises(IllegalMoveError, match="returned nothing"):
        game.make([])
    game.make(parse_cards("KS 2H"))
    opponent = view_of(game)
    assert (opponent.seat, opponent.question) == (NORTH, Question.BID)
    assert (opponent.exchanged, opponent.passed, opponent.returned) == (True, (), ())
    assert set(game.hand.held[EAST]) ^ set(game.hand.deal[EAST]) == set(parse_cards("AS 2H"))


def test_ruling_14_the_first_trick_is_clubs_and_the_highest_club_wins_even_over_a_spade():
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, bids=(3, 3, 3, 3), plays="AS AH AD 2C")
    assert list(game.hand.tricks_won) == [0, 0, 0, 1]


def test_ruling_14_the_first_trick_starts_at_the_dealers_left_with_the_exchanged_hands():
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, dealer=NORTH, scores=(120, 0))
    for move in True, parse_cards("AH KH"), parse_cards("9C 5C"), 3, 3, 3:
        game.make(move)
    assert (game.hand.seat, legal(game)) == (EAST, "5C")
    play(game, "5C 2D 2C 2S")
    assert game.hand.seat == EAST


def test_ruling_15_with_two_low_club_nils_each_trick_is_a_point_and_a_bag():
    assert score_hand(LOW_CLUB, Tally(), bids=(0, 0), tricks=(0, 3)) == Tally(3, 3)


def test_ruling_16_low_club_bags_carry_over_and_any_positive_target_will_do():
    assert score_hand(LOW_CLUB, Tally(0, 9), bids=(3, 2), tricks=(4, 4)) == Tally(-47, 2)
    game = finish_hand(game_with(LOW_CLUB.adjusted(target=7), ONE_SUIT_EACH), bids=(11, 1, 1, 1))
    assert (game.scores, game.ending) == ((120, -20), "target")
