"""OpenSpiel as a second opinion. It never breaks spades, and scores a failed nil differently."""

import random

import pytest

from arena.rules.ruleset import CLASSIC
from tests.support.playouts import board_for, game_with

FIRST_BID_ACTION = 52


@pytest.mark.peer
def test_follows_trick_winners_and_scores_agree_with_open_spiel():
    import pyspiel

    peer = pyspiel.load_game("spades")
    rng = random.Random(1)
    scored = nils_made = 0
    for number in range(1000):
        deal = board_for("peer").deal(number)
        bids = [rng.choice((0, 1, 2, 2, 3, 3, 4, 5)) for _ in range(4)]
        game, state = game_with(CLASSIC, deal, bids=bids), peer.new_initial_state()
        for place in range(52):
            state.apply_action(deal[place % 4][place // 4] - 1)
        for bid in bids:
            state.apply_action(FIRST_BID_ACTION + bid)

        hand = game.hand
        while not hand.finished:
            assert state.current_player() == hand.seat
            theirs = {action + 1 for action in state.legal_actions()}
            if hand.trick or not hand.spades_broken:
                assert set(hand.legal) == theirs
            card = rng.choice(hand.legal)
            game.make(card)
            state.apply_action(card - 1)

        if not any(bid == 0 and tricks for bid, tricks in zip(bids, hand.tricks_won, strict=True)):
            assert tuple(state.returns()[:2]) == game.scores
            scored += 1
            nils_made += 0 in bids
    assert scored > 500
    assert nils_made > 10
