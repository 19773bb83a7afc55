import hashlib

import pytest
from arena.reference_bots import VERSIONS
from arena.reference_bots.careful import Careful
from arena.reference_bots.greedy import Greedy
from arena.reference_bots.learner import Learner
from arena.reference_bots.random import Random
from arena.reference_bots.tactician import Tactician
from hypothesis import given, settings

from arena.sdk import CLASSIC, LOW_CLUB, BatchBot, Question, SelfPlay
from tests.support.playouts import (
    ONE_SUIT_EACH,
    game_with,
    random_moves,
    seeded_game,
    seeds,
    short_rules,
    view_of,
)

BOTS = {"random": Random(), "greedy": Greedy(), "careful": Careful(), "tactician": Tactician()}

# Add a line for a new version. Never change an old one: leagues hold games played under that label.
GOLDEN = {
    "random@1": "3b1470063b18123c",
    "greedy@1": "1b8b10bf4436210c",
    "careful@1": "25fc2117507d03ad",
    "tactician@1": "f56dae4e629ffcf2",
    "learner@1": "6b0e1aa5c28b9e23",
}


def answer(bot, view):
    return bot.decide([view])[0] if isinstance(bot, BatchBot) else getattr(bot, view.question)(view)


def playthrough(bot):
    """A hash of the bot's moves in games against itself, and of its answers in random games."""
    moves, asked = [], set()
    for rules in CLASSIC.adjusted(max_hands=12), LOW_CLUB.adjusted(max_hands=6):
        for seed in range(5):
            game = SelfPlay(seed, rules=rules)
            while not game.over:
                moves.append(answer(bot, game.view()))
                game.make(moves[-1])
            # Random games reach the nils and exchanges that the bot would not choose.
            game = seeded_game(rules.adjusted(max_hands=2), seed, scores=(0, -120))
            for _ in random_moves(game, seed):
                moves.append(answer(bot, view_of(game)))
                asked.add(game.hand.question)
    assert asked == set(Question)
    return hashlib.sha256(repr(moves).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", [*BOTS, pytest.param("learner", marks=pytest.mark.slow)])
def test_a_bots_play_does_not_change_without_its_version(name):
    assert playthrough(BOTS.get(name) or Learner()) == GOLDEN.get(f"{name}@{VERSIONS[name]}"), (
        f"{name} plays differently: raise its number in VERSIONS, and add the new hash to GOLDEN"
    )


@settings(max_examples=20)
@given(short_rules, seeds)
def test_every_bot_plays_legally_under_any_rules(rules, seed):
    game, bots = seeded_game(rules, seed, scores=(0, -120)), [*BOTS.values(), *[BOTS["tactician"]] * 3]
    turn = seed
    while not game.ending:
        turn += 1
        game.make(answer(bots[turn % len(bots)], view_of(game)))


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("rules", [CLASSIC, LOW_CLUB], ids=["classic", "low-club"])
def test_every_bot_plays_legally_with_a_hand_of_one_suit(name, rules):
    game = game_with(rules.adjusted(max_hands=4, target=5000), ONE_SUIT_EACH, scores=(0, 101))
    while not game.ending:
        game.make(answer(BOTS[name], view_of(game)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("upper", "lower"), [("greedy", "random"), ("careful", "greedy"), ("tactician", "careful")]
)
@pytest.mark.parametrize(("rules", "boards"), [(CLASSIC, 6), (LOW_CLUB, 25)], ids=["classic", "low-club"])
def test_each_bot_beats_the_one_below(upper, lower, rules, boards):
    seats = [BOTS[upper], BOTS[lower]] * 3
    wins = sum(
        SelfPlay("ladder", board=board, rules=rules).play_out(seats[leg : leg + 4]) == leg
        for board in range(boards)
        for leg in (0, 1)
    )
    assert wins / (2 * boards) >= 0.65


@pytest.mark.parametrize("name", ["careful", "tactician"])
@pytest.mark.parametrize(
    "change",
    [{"bag_limit": 0}, {"bag_penalty": 0}, {"bidding": "suicide"}],
    ids=str,
)
def test_the_stronger_bots_take_the_house_rules_into_account(name, change):
    assert moves_that_change(BOTS[name], change)


@pytest.mark.parametrize(
    "change", [{"bag_limit": 3}, {"losing_score": -130}, {"ten_for_two_hundred": True}], ids=str
)
def test_tactician_bids_to_the_scoring_in_force(change):
    assert moves_that_change(BOTS["tactician"], change)


def moves_that_change(bot, change):
    """Is there a position in which the bot would make another legal move if it took the rules for classic?"""
    rules = CLASSIC.adjusted(max_hands=20, **change)
    for seed in range(30):
        game = seeded_game(rules, seed, scores=(-100, -100))
        while not game.history:
            view, unaware = view_of(game), view_of(game)
            unaware.rules = CLASSIC.adjusted(max_hands=20)
            if (move := answer(bot, view)) != answer(bot, unaware):
                return True
            game.make(move)
    return False
