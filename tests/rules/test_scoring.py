import pytest

from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.rules.scoring import NIL, HandScore, Tally, score_breakdown, score_hand

BLIND = "blind nil"

# Rules, bids, tricks, bags before, points, bags after, and what the case shows.
CASES = [
    (CLASSIC, (3, 2), (3, 2), 0, 50, 0, "made exactly"),
    (CLASSIC, (3, 2), (1, 4), 0, 50, 0, "only the joint total matters"),
    (CLASSIC, (3, 2), (4, 3), 0, 52, 2, "two extra tricks"),
    (CLASSIC, (3, 2), (2, 2), 0, -50, 0, "one short"),
    (CLASSIC, (3, 2), (0, 0), 3, -50, 3, "five short costs the same"),
    (CLASSIC, (NIL, 7), (0, 6), 0, 30, 0, "nil made; contract failed"),
    (CLASSIC, (NIL, 7), (1, 6), 0, -170, 1, "the nil trick does not help"),
    (CLASSIC, (NIL, 4), (0, 6), 0, 142, 2, "nil made; two extra tricks"),
    (CLASSIC, (NIL, 4), (1, 3), 0, -140, 1, "ruling 8: a bag though the contract failed"),
    (CLASSIC, (NIL, 4), (2, 5), 0, -59, 3, "ruling 8: nil tricks score no point"),
    (CLASSIC, (NIL, NIL), (0, 0), 0, 200, 0, "ruling 1"),
    (CLASSIC, (NIL, NIL), (0, 2), 0, 0, 2, "ruling 1"),
    (CLASSIC, (7, 7), (7, 6), 0, -140, 0, "ruling 2"),
    (CLASSIC, (3, 2), (4, 3), 8, -48, 0, "exactly ten bags"),
    (CLASSIC, (3, 2), (4, 4), 9, -47, 2, "the rest carry over"),
    (CLASSIC, (1, 1), (7, 6), 9, -169, 0, "ruling 3"),
    (CLASSIC, (NIL, 3), (1, 2), 9, -230, 0, "a nil trick is the tenth bag"),
    (CLASSIC, (13, NIL), (13, 0), 0, 230, 0, "every trick"),
    (LOW_CLUB, (5, 2), (2, 2), 0, -70, 0, "three short"),
    (LOW_CLUB, (5, 2), (5, 4), 0, 72, 2, "two extra tricks"),
    (LOW_CLUB, (NIL, 4), (0, 4), 0, 90, 0, "nil made"),
    (LOW_CLUB, (NIL, 4), (1, 3), 0, -10, 0, "the nil trick makes the contract"),
    (LOW_CLUB, (NIL, 4), (2, 5), 0, -7, 3, "nil tricks are extra tricks"),
    (LOW_CLUB, (NIL, 4), (1, 2), 0, -90, 0, "both fail; no bag"),
    (LOW_CLUB, (BLIND, 4), (0, 4), 0, 140, 0, "blind nil made"),
    (LOW_CLUB, (BLIND, 4), (1, 4), 0, -59, 1, "blind nil failed"),
    (LOW_CLUB, (BLIND, NIL), (0, 1), 0, 51, 1, "ruling 15"),
    (LOW_CLUB, (NIL, NIL), (0, 2), 0, 2, 2, "ruling 15"),
    (LOW_CLUB, (3, 2), (4, 4), 9, -47, 2, "the rest carry over"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[-1])
@pytest.mark.parametrize("order", [1, -1], ids=["as given", "partners swapped"])
def test_a_hand_scores_as_in_the_worked_case(case, order):
    rules, bids, tricks, bags_before, points, bags_after, _ = case
    blind = [bid == BLIND for bid in bids[::order]]
    bids = [NIL if bid == BLIND else bid for bid in bids[::order]]
    assert score_hand(rules, Tally(0, bags_before), bids, tricks[::order], blind) == Tally(points, bags_after)


def test_bags_are_not_read_from_the_last_digit_of_a_negative_score():
    assert score_hand(CLASSIC, Tally(-52, 8), bids=(3, 2), tricks=(4, 3)) == Tally(-100, 0)


def test_the_breakdown_keeps_the_contract_the_nil_and_the_bag_penalty_apart():
    score = score_breakdown(CLASSIC, bids=(NIL, 4), tricks=(2, 5), bags_before=8)
    assert score == HandScore(
        contract=4,
        made=True,
        contract_points=41,
        nil_points=-100,
        new_bags=3,
        bag_penalty_points=-100,
        bags_carried=1,
    )
    assert score.points == -159


def test_the_breakdown_of_a_failed_contract_still_has_its_blind_nil():
    score = score_breakdown(LOW_CLUB, bids=(7, NIL), tricks=(6, 0), blind=(False, True))
    assert (score.made, score.contract_points, score.nil_points, score.points) == (False, -70, 100, 30)
