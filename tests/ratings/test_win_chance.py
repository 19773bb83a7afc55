"""The model of the chance of winning, against games that are really played out from a position."""

import random

import pytest

from arena.ratings.win_chance import Position, SeenHand, WinChance
from arena.rules.game import PlayedHand, ending_after
from arena.rules.ruleset import CLASSIC
from arena.rules.scoring import Tally, score_hand

pytestmark = pytest.mark.xdist_group("win-chance")


def made_up_hands(count, edge=0.0):
    """Everyone bids about what they take. With an `edge`, North-South are more often right."""
    chance, hands = random.Random(1), []
    for _ in range(count):
        seats = chance.choices(range(4), k=13)
        tricks = tuple(map(seats.count, range(4)))
        errors = [
            0 if seat % 2 == 0 and chance.random() < edge else chance.choice((-2, -1, -1, 0, 0, 1))
            for seat in range(4)
        ]
        bids = tuple(max(1, taken + error) for taken, error in zip(tricks, errors, strict=True))
        hands.append(PlayedHand(0, (), 0, None, b"", b"", bids, b"", tricks, (0, 0), (0, 0)))
    return hands


def model(rules, hands, even=True):
    return WinChance(rules, [SeenHand.of(Position(), hand, 0) for hand in hands], even)


def played_out(rules, hands, start, even=True, games=600):
    chance, won = random.Random(2), 0.0
    for _ in range(games):
        tallies, played = (
            [Tally(*each) for each in zip(start.scores, start.bags, strict=True)],
            start.hands_played,
        )
        while not (ended := ending_after(rules, (tallies[0].points, tallies[1].points), played)):
            hand, swap = chance.choice(hands), even and chance.random() < 0.5
            tallies = [
                score_hand(rules, tally, hand.bids[side ^ swap :: 2], hand.tricks_won[side ^ swap :: 2])
                for side, tally in enumerate(tallies)
            ]
            played += 1
        won += 0.5 if ended[1] is None else 1 - ended[1]
    return won / games


HANDS = made_up_hands(500)


@pytest.fixture(scope="module")
def classic():
    return model(CLASSIC, HANDS)


@pytest.mark.parametrize(
    "position", [Position((150, 50)), Position((440, 300), (0, 0), 8), Position((400, 400), (8, 0), 8)]
)
def test_the_chance_is_near_the_share_of_games_won(classic, position):
    assert classic(position) == pytest.approx(played_out(CLASSIC, HANDS, position), abs=0.08)
    assert classic(position) + classic(position.reversed()) == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "position"),
    [
        ({"bag_penalty": 0}, Position((400, 400), (9, 0), 8)),
        ({"bag_limit": 0, "target": 200}, Position((190, 60), (0, 0), 4)),
        ({"max_hands": 3}, Position((150, 50), (0, 0), 2)),
        ({"losing_score": -50}, Position((60, -40), (0, 0), 2)),
    ],
)
def test_the_chance_follows_the_rules_in_force(classic, changes, position):
    rules = CLASSIC.adjusted(**changes)
    truth = played_out(rules, HANDS, position)
    assert abs(model(rules, HANDS)(position) - truth) < 0.08 < abs(classic(position) - truth)


def test_a_stronger_side_is_ahead_at_level_scores_if_the_sides_are_not_taken_as_even():
    hands = made_up_hands(500, edge=0.4)
    truth = played_out(CLASSIC, hands, Position(), even=False)
    assert truth > 0.7
    assert model(CLASSIC, hands, even=False)(Position()) == pytest.approx(truth, abs=0.06)


def test_a_game_that_is_over_has_its_result_whatever_the_margin():
    chance = model(CLASSIC.adjusted(losing_score=-200), HANDS[:20])
    ends = (501, 500), (499, 500), (-200, -199), (520, 520)
    assert [chance(Position(scores, (0, 0), 9)) for scores in ends] == [1, 0, 0, 0.5]
    assert chance(Position((10, 9), (0, 0), 50)) == 1


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("even", [True, False])
def test_a_hand_or_two_is_enough_for_some_chance(count, even):
    assert 0 <= model(CLASSIC, HANDS[:count], even)(Position((-900, 499), (9, 0), 49)) <= 1
