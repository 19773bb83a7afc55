"""Adding many verdicts up. The verdicts are given here, so the sums can be checked."""

import random
from dataclasses import replace

import pytest

from arena.review.bots import review_bot
from arena.review.judges import Judges
from arena.review.stakes import relative_stake
from arena.review.verdicts import Verdict
from arena.rules.ruleset import CLASSIC
from tests.support.playouts import NORTH, random_record, scripted_record


@pytest.fixture
def reviewed(monkeypatch):
    """Reviews ada, who is North-South in leg 0, with `gain(turn)` as each move's price."""

    def reviewed(games, gain):
        def verdicts(self, turns, effort):
            return [Verdict(1 if turn.move is None else turn.move, gain(turn), 0.0, 0.5) for turn in turns]

        monkeypatch.setattr(Judges, "verdicts", verdicts)
        return review_bot("ada@1", [replace(game, leg=0) for game in games])

    return reviewed


def bidding(bids):
    return lambda game: game.hand.legal[0] if game.hand.legal else bids[game.hand.seat]


def test_noise_adds_nothing_to_the_loss_per_hand(reviewed):
    games, rng = [random_record(CLASSIC.adjusted(max_hands=1), seed) for seed in range(60)], random.Random(1)
    total = reviewed(games, lambda _: rng.gauss(0, 0.01)).total
    # With each price cut off at 0, twenty decisions would lose 0.08.
    assert total.interval[0] == 0 <= total.loss_per_hand < 0.015 < total.interval[1] + 0.01


def test_a_game_that_is_lost_early_does_not_hide_the_loss_of_each_hand(reviewed):
    hopeless = scripted_record(CLASSIC, bidding((9, 1, 9, 1)))

    def a_tenth_of_the_stake_at_norths_bid(turn):
        return 0.1 * relative_stake(turn.view) * (turn.view.seat == NORTH and bool(turn.view.legal_bids))

    review = reviewed([hopeless], a_tenth_of_the_stake_at_norths_bid)
    assert 2 <= review.hands < hopeless.hands_played / 2
    assert review.total.loss_per_hand == pytest.approx(0.1)
    assert (
        review.kinds["bid"].loss_per_hand == review.situations["bidding"].loss_per_hand == pytest.approx(0.1)
    )


def test_cards_played_while_a_partners_nil_is_alive_are_told_apart(reviewed):
    games = [scripted_record(CLASSIC.adjusted(max_hands=1), bidding((0, 3, 3, 3)))]
    review = reviewed(games, lambda turn: 0.01 * (turn.view.seat != NORTH and turn.trick_number == 1))
    assert {name for name, rate in review.situations.items() if rate.loss_per_hand} == {"partners-nil"}
    assert sum(rate.loss_per_hand for rate in review.kinds.values()) == pytest.approx(0.01)
