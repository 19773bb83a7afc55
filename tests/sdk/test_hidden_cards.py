import random
from collections import Counter
from itertools import combinations
from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings

from arena.rules.cards import in_order, parse_cards
from arena.rules.hand import Hand
from arena.sdk import CLASSIC, DECK, LOW_CLUB, Card, IllegalMoveError, Question, Suit
from tests.support.playouts import (
    EAST,
    NORTH,
    ONE_SUIT_EACH,
    SOUTH,
    deal_with,
    game_with,
    random_moves,
    seeded_game,
    seeds,
    short_rules,
    view_of,
)

FAR_BEHIND = (0, 130)


def could_have_happened(game, hands):
    """Do the rules allow this hand's moves so far, had the seats been left with these cards?"""
    real = game.hand
    deal = [set(cards) for cards in hands]
    for seat, card in zip(real.played_by, real.plays, strict=True):
        deal[seat].add(card)
    passed, returned = real.passed, real.returned
    if passed and real.blind_nil_seat % 2 != real.seat % 2:
        passed = returned = sorted(deal[real.blind_nil_seat])[:2]  # An opponent saw neither gift.
    elif passed:
        bidder, partner = deal[real.blind_nil_seat], deal[real.blind_nil_seat ^ 2]
        for gift, giver, taker in (returned, partner, bidder), (passed, bidder, partner):
            if not taker.issuperset(gift):
                return False
            taker.difference_update(gift)
            giver.update(gift)
    again = Hand(game.rules, tuple(map(in_order, deal)), real.dealer, game.scores)
    try:
        while (again.question, again.seat, again.plays) != (real.question, real.seat, real.plays):
            if again.question is Question.PLAY:
                again.make(real.plays[len(again.plays)])
            else:
                moves = {"blind_nil": again.seat == real.blind_nil_seat, "bid": real.bids[again.seat]}
                again.make((moves | {"pass_cards": passed, "return_cards": returned})[again.question])
    except IllegalMoveError:
        return False
    return list(map(len, again.held)) == list(map(len, real.held))


def every_way_to_hold_the_cards(hand, seat=0, left=None):
    if left is None:
        left = set(b"".join(hand.held)) - set(hand.held[hand.seat])
    if seat == 4:
        yield ()
        return
    own = [tuple(hand.held[seat])]
    for cards in own if seat == hand.seat else combinations(sorted(left), len(hand.held[seat])):
        for rest in every_way_to_hold_the_cards(hand, seat + 1, left - set(cards)):
            yield (cards, *rest)


@pytest.mark.parametrize(
    "rules",
    [
        CLASSIC,
        LOW_CLUB,
        LOW_CLUB.adjusted(bidding="mirror"),
        CLASSIC.adjusted(bidding="whiz", spades_broken_by="nothing"),
    ],
    ids=["classic", "low-club", "mirror", "whiz"],
)
def test_every_possible_deal_of_a_small_position_is_given_equally_often(rules):
    rng, each, chi_square, freedom = random.Random(0), 25, 0.0, 0
    for seed in range(10):
        game = seeded_game(rules, seed, FAR_BEHIND)
        next(_ for _ in random_moves(game, seed) if len(game.hand.plays) == 42 + seed % 3)
        possible = {
            hands for hands in every_way_to_hold_the_cards(game.hand) if could_have_happened(game, hands)
        }
        view = view_of(game)
        given_counts = Counter(view.sample_hands(rng) for _ in range(each * len(possible)))
        assert set(given_counts) == possible
        chi_square += sum((count - each) ** 2 / each for count in given_counts.values())
        freedom += len(possible) - 1
    assert freedom > 50
    assert abs(chi_square - freedom) < 3 * sqrt(2 * freedom)


@settings(max_examples=15)
@given(short_rules, seeds)
def test_a_sample_agrees_with_all_that_the_seat_has_seen_under_any_rules(rules, seed):
    game, rng = seeded_game(rules.adjusted(max_hands=2), seed, FAR_BEHIND), random.Random(seed)
    for _ in random_moves(game, seed):
        view = view_of(game)
        hands = view.sample_hands(rng)
        assert sorted(sum(hands, ()) + tuple(card for _, card in view.played)) == list(DECK)
        assert all(list(cards) == sorted(cards) and all(type(c) is Card for c in cards) for cards in hands)
        assert hands[view.seat] == view.hand or view.question is Question.BLIND_NIL
        assert could_have_happened(game, hands)


def cards_ever_given(game, seat):
    view, rng = view_of(game), random.Random(0)
    return {card for _ in range(200) for card in view.sample_hands(rng)[seat]}


def test_a_seat_that_leads_a_spade_before_they_are_broken_holds_only_spades():
    deal = deal_with(north="AC 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS", east="2C 2S", south="3C", west="4C")
    position = {"deal": deal, "bids": (9, 1, 1, 1), "plays": "AC 2C 3C 4C 3S"}
    assert {card.suit for card in cards_ever_given(game_with(CLASSIC, **position), NORTH)} == {Suit.SPADES}
    free_leads = game_with(CLASSIC.adjusted(spades_broken_by="nothing"), **position)
    assert {card.suit for card in cards_ever_given(free_leads, NORTH)} == set(Suit)


def test_the_lowest_club_trick_rules_out_lower_clubs_and_a_spade_in_it_all_other_suits():
    deal = deal_with(north="9C", east="TC JC QC KC AC", south="2C 3C", west="4C 5C 6C 7C 8C")
    given_to_north = cards_ever_given(game_with(LOW_CLUB, deal, bids=(3, 3, 3, 3), plays="9C TC"), NORTH)
    assert in_order(card for card in given_to_north if card.suit is Suit.CLUBS) == parse_cards("JC QC KC AC")
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, bids=(3, 3, 3, 3), plays="2S 2H")
    assert {card.suit for card in cards_ever_given(game, NORTH)} == {Suit.SPADES}
    assert {card.suit for card in cards_ever_given(game, EAST)} == {Suit.HEARTS}


def test_a_blind_nil_offer_hides_ones_own_cards_and_a_return_finds_eleven_with_the_bidder():
    game = game_with(LOW_CLUB, ONE_SUIT_EACH, scores=FAR_BEHIND)
    assert cards_ever_given(game, NORTH) == set(DECK)
    game.make(True)
    game.make(parse_cards("KS AS"))
    assert view_of(game).seat == SOUTH
    assert list(map(len, view_of(game).sample_hands(random.Random(0)))) == [11, 13, 15, 13]


def test_samples_follow_from_the_generator_and_need_pythons_own():
    view = view_of(game_with())
    assert view.sample_hands(random.Random(1)) == view.sample_hands(random.Random(1))
    with pytest.raises(TypeError, match=r"needs a random\.Random, such as view\.rng"):
        view.sample_hands(np.random.default_rng(0))
