from dataclasses import fields

import pytest
from hypothesis import given

from arena.rules.cards import DECK, Card, Suit
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB, Rules
from tests.support.playouts import (
    EAST,
    ONE_SUIT_EACH,
    SOUTH,
    finish_hand,
    game_with,
    legal,
    random_moves,
    seeded_game,
    seeds,
    short_rules,
)


@pytest.mark.parametrize("rules", [CLASSIC, LOW_CLUB])
def test_a_game_in_which_everyone_bids_seven_ends_at_max_hands(rules):
    game = seeded_game(rules, 1)
    while not game.ending:
        finish_hand(game, bids=(7, 7, 7, 7))
    assert (game.ending, len(game.history), game.scores, game.winner) == (
        "max-hands",
        50,
        (-7000, -7000),
        None,
    )


def test_landing_exactly_on_the_target_wins_and_no_move_may_follow():
    game = finish_hand(game_with(CLASSIC, ONE_SUIT_EACH, scores=(370, 0)), bids=(12, 1, 1, 1))
    assert (game.scores[0], game.ending, game.winner) == (500, "target", 0)
    with pytest.raises(IllegalMoveError, match="after the end of the game"):
        game.make(3)


def test_a_forfeit_loses_the_game_whatever_the_score():
    game = game_with(scores=(0, 490))
    game.make(3)
    game.forfeit()
    assert (game.ending, game.winner, game.history[0].bids) == ("forfeit", 0, (3, None, None, None))


def _scores(rules, bids):
    return finish_hand(game_with(rules, ONE_SUIT_EACH), bids).scores


def _second_bidder(rules):
    game = game_with(rules)
    game.make(3)
    return game.hand.seat


def _blind_nil_gain(rules):
    game = game_with(rules.adjusted(blind_nil=True), ONE_SUIT_EACH, scores=(101, 0))
    game.make(True)
    game.make([])
    return finish_hand(game, bids=(1, None, 1, 1)).scores[1] + 10


def _ending(rules):
    return finish_hand(game_with(rules, ONE_SUIT_EACH), bids=(12, 1, 1, 1)).ending


def _lowest_bid_after_two_ones(rules):
    game = game_with(rules)
    game.make(1)
    game.make(1)
    return game.hand.legal_bids[0]


# Each field: a new value, something to observe, and what is seen under `classic` and with the new value.
OVERRIDES = {
    "target": (130, _ending, None, "target"),
    "max_hands": (1, _ending, None, "max-hands"),
    "bidding_order": ("partnerships", _second_bidder, EAST, SOUTH),
    "nil_bonus": (30, lambda rules: _scores(rules, (13, 1, 0, 1))[0], 230, 160),
    "nil_tricks_count": (True, lambda rules: _scores(rules, (0, 1, 13, 1))[0], -330, 30),
    "blind_nil": (True, lambda rules: game_with(rules, scores=(0, 101)).hand.question, "bid", "blind_nil"),
    "blind_nil_bonus": (75, _blind_nil_gain, 200, 75),
    "first_trick": ("lowest-club", lambda rules: legal(game_with(rules, bids=(3,) * 4))[:5], "2C 6C", "2C"),
    "spades_broken_by": (
        "any-spade",
        lambda rules: game_with(rules, ONE_SUIT_EACH, bids=(3,) * 4, plays="2S").hand.spades_broken,
        False,
        True,
    ),
    "bag_limit": (5, lambda rules: _scores(rules, (1, 1, 1, 1))[0], -69, -169),
    "bag_penalty": (30, lambda rules: _scores(rules, (1, 1, 1, 1))[0], -69, 1),
    "losing_score": (-20, _ending, None, "target"),
    "nil": (False, lambda rules: game_with(rules).hand.legal_bids[0], 0, 1),
    "blind_nil_deficit": (
        50,
        lambda rules: game_with(rules.adjusted(blind_nil=True), scores=(0, 51)).hand.question,
        "bid",
        "blind_nil",
    ),
    "minimum_contract": (5, _lowest_bid_after_two_ones, 0, 4),
    "ten_for_two_hundred": (True, lambda rules: _scores(rules, (9, 1, 1, 1))[0], 103, 203),
    "bidding": ("mirror", lambda rules: game_with(rules, ONE_SUIT_EACH).hand.forced, None, 13),
}


@pytest.mark.parametrize("field", [field.name for field in fields(Rules)])
def test_each_field_of_the_rules_can_be_overridden_alone(field):
    value, observe, usual, overridden = OVERRIDES[field]
    assert observe(CLASSIC) == usual
    assert observe(CLASSIC.adjusted(**{field: value})) == overridden


@given(short_rules, seeds)
def test_at_every_move_each_card_is_in_one_place_and_only_held_cards_are_legal(rules, seed):
    game = seeded_game(rules, seed, scores=(0, -120))
    for _ in random_moves(game, seed):
        hand = game.hand
        assert sorted(b"".join(hand.held) + hand.plays) == list(DECK)
        assert set(hand.legal) <= set(hand.held[hand.seat])
        assert bool(hand.legal) == (hand.question is Question.PLAY) == (None not in hand.bids)
        assert sum(hand.tricks_won) == len(hand.plays) // 4
        assert bool(hand.legal_bids) == (hand.question is Question.BID)
        choices = hand.legal or hand.legal_bids
        assert hand.forced == (choices[0] if len(choices) == 1 else None)


@given(short_rules, seeds)
def test_a_whole_game_ends_at_the_first_hand_that_settles_it(rules, seed):
    game = seeded_game(rules, seed)
    list(random_moves(game, seed))
    in_play = range((rules.losing_score or -(2**31)) + 1, rules.target)
    settled = [
        len(set(hand.scores)) == 2 and any(score not in in_play for score in hand.scores)
        for hand in game.history
    ]
    assert not any(settled[:-1])
    assert game.ending == ("target" if settled[-1] else "max-hands")
    assert settled[-1] or len(settled) == rules.max_hands
    ours, theirs = game.scores
    assert game.winner == (None if ours == theirs else int(theirs > ours))
    for number, hand in enumerate(game.history):
        assert (hand.dealer, sum(hand.tricks_won)) == (number % 4, 13)
        assert all(0 <= bags < max(1, rules.bag_limit) for bags in hand.bags)


@given(short_rules, seeds)
def test_legal_cards_and_trick_winners_match_a_plain_reading_of_the_rules(rules, seed):
    game = seeded_game(rules, seed, scores=(0, -120))
    for _ in random_moves(game, seed):
        hand = game.hand
        if hand.question is not Question.PLAY:
            continue
        plays = list(map(Card, hand.plays))
        tricks = [plays[start : start + 4] for start in range(0, len(plays) + 1, 4)]
        special = [rules.first_trick == "lowest-club" and number == 0 for number in range(len(tricks))]
        led = [
            Suit.CLUBS if low else trick and trick[0].suit for trick, low in zip(tricks, special, strict=True)
        ]
        broken = rules.spades_broken_by == "nothing" or any(
            card.suit is Suit.SPADES and (rules.spades_broken_by == "any-spade" or suit is not Suit.SPADES)
            for trick, suit in zip(tricks, led, strict=True)
            for card in trick
        )
        held = list(map(Card, hand.held[hand.seat]))
        side_cards = [card for card in held if card.suit is not Suit.SPADES]
        following = [card for card in held if card.suit is led[-1]]
        if special[-1]:
            allowed = following[:1] or side_cards
        elif tricks[-1]:
            allowed = following
        else:
            allowed = held if broken else side_cards
        assert list(hand.legal) == (allowed or held)

        if plays and not tricks[-1]:
            spades = [] if special[-2] else [card for card in tricks[-2] if card.suit is Suit.SPADES]
            best = max(spades or [card for card in tricks[-2] if card.suit is led[-2]])
            assert hand.seat == hand.played_by[plays.index(best)]
