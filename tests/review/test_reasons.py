"""Why a move was a mistake, in words."""

import pytest

from arena.report.reasons import reason_for
from arena.review.games import JudgedMove
from arena.review.turns import Turn
from arena.review.verdicts import Outcomes, Verdict
from arena.rules.cards import Card
from tests.support.playouts import deal_with, game_with, view_of

DEAL = deal_with(north="KH 3H", east="4H QH 6H 7H", south="AH 2H 5H JH", west="8H 9H TH")
USUAL = Outcomes(0.1, 0.1, 0, 0, 0, bags=1, points=0)


def reason(plays, made, best, bids=(3, 3, 3, 3), worse=USUAL, gain=0.1):
    view = view_of(game_with(deal=DEAL, bids=bids, plays=plays))
    verdict = Verdict(Card.parse(best), gain, 0.01, 0.5, (worse, USUAL))
    return reason_for(JudgedMove(None, Turn(1, view, Card.parse(made)), verdict))


@pytest.mark.parametrize(
    ("plays", "made", "best", "bids", "words"),
    [
        ("KH 4H", "AH", "2H", (3, 3, 3, 3), "Overtook partner's winning king."),
        ("KH 4H", "2H", "AH", (0, 3, 3, 3), "Left partner's king uncovered on a nil."),
        ("3H QH", "AH", "JH", (3, 3, 0, 3), "Played over the queen while on nil."),
        ("3H QH", "AH", "JH", (3, 0, 3, 3), "Overtook the nil bidder's queen."),
        ("3H QH", "2H", "AH", (3, 3, 3, 3), "Did not beat the queen."),
        ("3H 4H", "AH", "JH", (3, 3, 3, 3), "Spent the ace where the jack would do."),
    ],
)
def test_the_reason_says_what_the_card_did(plays, made, best, bids, words):
    assert reason(plays, made, best, bids) == words


def test_the_reason_gives_the_outcome_that_cost_most_and_only_for_a_mistake():
    worse = USUAL._replace(contract_fails=0.4, bags=1.5, points=-40)
    assert reason("KH 4H", "AH", "2H", worse=worse).endswith(
        " The contract fails on 40% of deals, against 10%."
    )
    assert reason("KH 4H", "AH", "2H", worse=worse, gain=0.015) is None
