import numpy as np
import pytest
from arena.reference_bots.learner import Learner, choose
from arena.reference_bots.learner.policy import candidates
from hypothesis import given, settings

from arena.learn import Tables, decode, encode
from arena.rules.cards import names
from arena.sdk import CLASSIC, LOW_CLUB, Card
from tests.support.playouts import deal_with, game_with, seeds, short_rules, view_of

WEAK = "2C 3C 5C 7C 2D 4D 6D 3H 4H 5H 8H 2S 4S"


def move(game):
    return Learner().decide([view_of(game)])[0]


@settings(max_examples=10)
@given(short_rules, seeds)
def test_it_is_legal_under_any_rules(rules, seed):
    tables, hands = Tables(16, rules, seed), 0
    for _ in range(2 * 60):
        hands += tables.step(choose(*tables.observe())).hand_ended.sum()
    assert hands == 2 * 16


def test_it_bids_nil_on_a_weak_hand_and_never_with_the_ace_of_spades():
    assert move(game_with(CLASSIC, deal_with(north=WEAK))) == 0
    assert move(game_with(LOW_CLUB, deal_with(north=WEAK))) == 0
    assert move(game_with(CLASSIC, deal_with(north=WEAK.replace("4S", "AS")))) > 0


def hands_from(scores, bags):
    """The bids and tricks of a few hundred hands from this score. North-South are the even columns."""
    game = game_with(CLASSIC, scores=scores, bags=bags)
    deals = [
        [
            bytes(sorted(cards))
            for cards in np.random.default_rng(n).permutation(range(1, 53)).reshape(4, 13).tolist()
        ]
        for n in range(300)
    ]
    tables = Tables.from_view(view_of(game), len(deals), hands=deals)
    for _ in range(56):
        tables.step(choose(*tables.observe()))
    return tables.last_bids, tables.last_tricks


def test_it_gambles_on_nil_when_the_game_is_nearly_lost():
    behind, ahead = (
        (hands_from(scores, (0, 0))[0][:, ::2] == 0).mean() for scores in [(330, 470), (470, 330)]
    )
    assert behind > 2 * ahead


def test_it_takes_fewer_bags_when_the_penalty_would_cost_the_game():
    played = (hands_from((450, 450), bags) for bags in [(8, 0), (0, 0)])
    near_the_limit, far = ((tricks - bids)[:, ::2].sum(axis=1).clip(0).mean() for bids, tricks in played)
    assert near_the_limit < 0.8 * far


def test_touching_cards_are_one_choice_unless_the_card_to_beat_lies_between():
    deal = deal_with(north="8H", east="AH KH 9H 7H 6H 2H 2C 3C 4C 5C 6C 7C 8C")
    view = view_of(game_with(CLASSIC, deal, bids=(3, 3, 3, 3), plays="8H"))
    actions = np.flatnonzero(candidates(*encode([view]))[0])
    assert names(decode([view] * len(actions), actions)) == ["KH", "9H", "6H", "2H"]


def test_after_a_blind_nil_it_passes_its_dangers_and_returns_low_side_cards():
    deal = deal_with(
        north="AS 3S KD AC 6C 4C 3C 2C 2H 4H 5H 7H 9H", south="2S 2D 3H KH QH AH KS QS AD QD KC QC JC"
    )
    game = game_with(LOW_CLUB, deal, scores=(0, 101))
    game.make(True)
    passed = move(game)
    assert passed == tuple(map(Card.parse, ["KD", "AS"]))
    game.make(passed)
    assert names(move(game)) == ["2D", "3H"]


@pytest.mark.slow
def test_its_games_are_the_same_one_turn_at_a_time_and_in_large_batches(arena):
    for tables in 1, 256:
        options = (
            "--boards",
            4,
            "--rules",
            "low-club",
            "--max-hands",
            2,
            "--seed",
            1,
            "--jobs",
            1,
            "--no-clock",
        )
        arena("match", "learner", "tactician", *options, "--tables", tables, "--record", f"{tables}.jsonl")
    alone, together = (sorted((arena.folder / f"{n}.jsonl").read_text().splitlines()) for n in (1, 256))
    assert len(alone) == 8
    assert alone == together
