"""The bot that `arena new-bot --template search` writes."""

import runpy

import pytest
from arena.reference_bots.tactician import Tactician
from hypothesis import given, settings

from arena.bots.sources.kits import write_kit
from arena.sdk import CLASSIC, Card, SelfPlay
from tests.support.playouts import deal_with, game_with, seeds, short_rules, view_of


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_OPTION_DEALS", "2")
        return runpy.run_path(str(write_kit(tmp_path_factory.mktemp("ada"), "python", "search")))


@settings(max_examples=5)
@given(short_rules, seeds)
def test_it_is_legal_under_any_rules_and_plays_the_same_game_again(starter, rules, seed):
    games = [SelfPlay(seed, rules=rules.adjusted(max_hands=2)) for _ in range(2)]
    for game in games:
        game.play_out([starter["Strategy"](), Tactician()] * 2)
    assert games[0].record() == games[1].record()


def test_it_declines_a_ruff_that_tactician_makes_where_that_does_better_on_every_deal(starter):
    game, usual = SelfPlay("endings", board=371), Tactician()
    while len((view := game.view()).played) < 47:
        game.make(getattr(usual, view.question)(view))
    assert (str(usual.play(view)), str(starter["Strategy"]().play(view))) == ("7S", "3C")
    ruff, discard = (starter["chance_after"](Card.parse(card), game, view) for card in ("7S", "3C"))
    assert discard > ruff


def test_cards_are_equal_only_if_no_card_still_in_play_lies_between_them(starter):
    deal = deal_with(north="AC 2C 4C 6C 8C", east="3C 7C", south="9C KC", west="TC 5C")
    view = view_of(game_with(CLASSIC, deal, bids=(3, 3, 3, 3), plays="8C 3C 9C TC 5C"))
    equal = [starter["are_equal"](view, *map(Card.parse, pair.split())) for pair in ("2C 4C", "4C 6C")]
    assert equal == [True, False]
