"""Verdicts on single moves. They hold for any `learner` that knows what a nil is."""

import random

import numpy as np
import pytest

from arena.learn.card_sets import POSITION
from arena.review.judging import judge
from arena.review.likely_deals import likely_deals
from arena.review.turns import Turn, turns_of
from arena.review.verdicts import CLOSE_LOOK, Effort, Verdict
from arena.rules.cards import Card
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.sdk import SelfPlay, win_chance
from tests.support.playouts import (
    EAST,
    NORTH,
    SOUTH,
    deal_with,
    game_with,
    make_bids,
    random_record,
    scripted_record,
    seeded_game,
    view_of,
)
from tests.support.viewed_games import with_an_exchange

GLANCE = Effort(3, (2,), 2, 0)


def chance_after(view, hands, card):
    """By the referee's own rules. After the last card of trick 12, every card is forced."""
    game = SelfPlay.from_view(view, hands)
    game.make(card)
    chance = win_chance(view.rules, game.scores, game.bags)
    return 1 - chance if view.partnership else chance


def test_where_the_loss_can_be_worked_out_exactly_the_verdict_gives_it():
    known, rng = [], random.Random(0)
    for seed in range(300):
        make_bids(game := seeded_game(CLASSIC, seed), (3, 3, 4, 3))
        while len(game.hand.plays) < 47:
            game.play(rng.choice(game.hand.legal))
        if len((view := view_of(game)).legal) == 2:
            made, other = rng.sample(view.legal, 2)
            deals = {view.sample_hands(rng) for _ in range(40)}
            gains = {chance_after(view, each, other) - chance_after(view, each, made) for each in deals}
            known += [(Turn(1, view, made), other, *gains)] if len(gains) == 1 else []
    known = sorted(known, key=lambda each: each[2] == 0)[:12]

    verdicts = judge([turn for turn, _, _ in known], CLOSE_LOOK, "seed")
    for (_, other, gain), verdict in zip(known, verdicts, strict=True):
        assert verdict.loss == pytest.approx(max(0, gain), abs=1e-6)
        assert verdict.is_mistake == (gain >= 0.01)
        assert verdict.rival == other or gain <= 1e-6
    assert sum(gain > 0.01 for *_, gain in known) >= 2
    assert sum(gain < -0.01 for *_, gain in known) >= 2


def test_a_loss_within_the_noise_is_no_mistake_and_noise_is_never_a_gain():
    assert Verdict(1, gain=0.05, error=0.02, chance=0.5).is_mistake
    assert not Verdict(1, gain=0.05, error=0.03, chance=0.5).is_mistake
    assert Verdict(1, gain=-0.05, error=0.01, chance=0.5).interval == (0, 0)


def test_of_equal_cards_none_is_better():
    deal = deal_with(north="2H", east="KH QH JH", south="AH TH 9H 8H 7H", west="6H 5H 4H 3H")
    view = view_of(game_with(deal=deal, bids=(3, 3, 3, 3), plays="2H"))
    (verdict,) = judge([Turn(6, view, Card.parse("KH"))], CLOSE_LOOK, "seed")
    assert (verdict.rival, verdict.loss) == (Card.parse("KH"), 0)


def test_a_nil_with_the_ace_of_spades_is_a_mistake_and_the_best_of_noisy_values_is_not_its_price():
    view = view_of(game_with(deal=deal_with(north="AS KS QS AH AD")))
    (verdict,) = judge([Turn(1, view, 0)], Effort(3, (4,), 32, 0), "seed")
    assert verdict.is_mistake
    assert [each.own_nil_fails for each in verdict.outcomes] == [1, 0]
    # The choice is made on other deals than the price, so the price can go against it.
    turns = turns_of(
        scripted_record(CLASSIC.adjusted(max_hands=2), lambda game: (game.hand.legal or [3])[0])
    )[:24]
    assert min(each.gain for each in judge(turns, GLANCE, "seed")) < 0


def test_a_verdict_depends_on_its_seed_and_not_on_the_turns_that_are_judged_with_it():
    turns = turns_of(random_record(LOW_CLUB.adjusted(max_hands=1), 1))[:12]
    together = judge(turns, GLANCE, "one")
    assert judge(turns[:4:-1], GLANCE, "one") == together[:4:-1]
    assert judge(turns, GLANCE, "two") != together


@pytest.mark.parametrize(
    "house",
    [{"bidding": "whiz"}, {"bidding": "suicide"}, {"nil": False, "minimum_contract": 6}, None],
    ids=str,
)
def test_the_better_move_is_a_legal_one_under_any_rules(house):
    record = random_record(CLASSIC.adjusted(max_hands=1, **house), 2) if house else with_an_exchange()
    turns = [turn for turn in turns_of(record) if len(turn.view.played) < 6][-16:]
    assert house or {turn.view.question for turn in turns} == set(Question)
    for (_, view, _), verdict in zip(turns, judge(turns, GLANCE, "seed"), strict=True):
        move = Card(verdict.rival) if view.legal else verdict.rival
        SelfPlay.from_view(view, view.sample_hands(view.rng)).make(move)


def test_a_nil_bidder_is_seldom_dealt_the_ace_of_spades():
    def share_with_the_ace(bid):
        game = game_with(deal=deal_with(south="AS"))
        game.make(bid)
        assert game.hand.seat == EAST
        (deals,) = likely_deals([view_of(game)], [random.Random(1)], 300)
        assert len(np.unique(deals.hands, axis=0)) == 300
        holds = deals.hands >> np.uint64(POSITION[Card.parse("AS")]) & np.uint64(1)
        return np.average(holds, axis=0, weights=deals.weights)

    after_nil, after_five = share_with_the_ace(0), share_with_the_ace(5)
    assert after_nil[NORTH] < 0.12 < 0.4 < after_nil[SOUTH]
    assert after_five[NORTH] > 0.36
