import copy
import json

import numpy as np
import pytest

from arena.records.json_lines import game_line
from arena.rules.cards import spelled
from arena.sdk import (
    CLASSIC,
    DECK,
    LOW_CLUB,
    BatchBot,
    Bot,
    Card,
    IllegalMoveError,
    Question,
    SelfPlay,
    decisions,
)
from tests.support.playouts import board_for, random_record


class Lowball(Bot):
    def __init__(self):
        self.views = []

    def bid(self, view):
        return max(1, sum(card.rank >= 13 for card in view.hand))

    def play(self, view):
        self.views.append(view)
        return min(view.legal, key=lambda card: card.rank)


def test_self_play_deals_the_board_of_a_match_with_that_seed():
    view = SelfPlay(7, board=2).view()
    assert (view.dealer, view.seat, view.question) == (2, 3, Question.BID)
    assert bytes(view.hand) == board_for("7", 2).deal(0)[3]
    assert view.seed == board_for("7", 2).turn_seeds(0)[3 * 16 + 13]


@pytest.mark.parametrize("rules", [CLASSIC, LOW_CLUB])
def test_each_bot_is_asked_only_for_its_own_seat_and_never_for_a_forced_card(rules):
    game, bots = SelfPlay(1, rules=rules.adjusted(max_hands=3)), [Lowball() for _ in range(4)]
    winner = game.play_out(bots)
    assert game.over
    assert game.scores[winner] > game.scores[1 - winner]
    assert [{view.seat for view in bot.views} for bot in bots] == [{0}, {1}, {2}, {3}]
    assert min(len(view.legal) for bot in bots for view in bot.views) == 2


def test_a_refused_move_changes_nothing():
    game = SelfPlay(1)
    before = repr(game.view())
    with pytest.raises(IllegalMoveError, match="bid 14"):
        game.make(14)
    with pytest.raises(TypeError, match="must return a whole number"):
        game.make("3")
    assert repr(game.view()) == before


def test_a_finished_game_has_no_view_and_takes_no_move():
    game = SelfPlay(1, rules=CLASSIC.adjusted(max_hands=1))
    game.play_out([Lowball()] * 4)
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.view()
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.make(3)


def test_play_out_needs_four_bots():
    with pytest.raises(ValueError, match="four seats, not 2"):
        SelfPlay(1).play_out([Lowball()] * 2)


def test_the_default_exchange_passes_the_two_highest_and_returns_the_two_lowest():
    class Held:
        hand = tuple(map(Card.parse, ["3C", "AC", "2D", "9H", "KS"]))

    assert Lowball().blind_nil(Held) is False
    assert spelled(Lowball().pass_cards(Held)) == "KS AC"
    assert spelled(Lowball().return_cards(Held)) == "2D 3C"


def test_the_decisions_of_a_record_play_the_same_game_again():
    rules, asked = LOW_CLUB.adjusted(max_hands=5), set()
    for seed in range(4):
        record, game = random_record(rules, seed), SelfPlay(seed, rules=rules)
        for view, move in decisions(game_line(record)):
            assert (repr(view), view.played, view.seed) == (repr(game.view()), game.view().played, 0)
            game.make(move)
            asked.add(view.question)
        assert (game.over, game.scores) == (True, record.hands[-1].scores)
    assert asked == set(Question)


def test_the_decisions_of_a_forfeit_stop_before_the_fault():
    record = random_record(CLASSIC, 0, lambda hand: hand.seat == 3)
    assert [view.seat for view, _ in decisions(json.loads(game_line(record)))] == [1, 2]


def test_a_number_from_numpy_is_that_card_if_it_is_legal():
    game, rng = SelfPlay(1), np.random.default_rng(0)
    while game.view().question is not Question.PLAY:
        game.make(3)
    view = game.view()
    with pytest.raises(TypeError, match=r"must return one of the Cards in view\.legal"):
        game.make(np.int64(next(card for card in DECK if card not in view.legal)))
    game.make(chosen := rng.choice(view.legal))
    assert game.view().played[0] == (view.seat, Card(int(chosen)))


def test_no_seed_deals_at_random_and_rules_may_be_named():
    assert SelfPlay(None).view().hand != SelfPlay(None).view().hand
    assert SelfPlay(1, rules="low-club").view().rules == LOW_CLUB
    with pytest.raises(ValueError, match="choose from classic, low-club"):
        SelfPlay(1, rules="low club")
    with pytest.raises(TypeError, match="cannot start from a View; give it a seed"):
        SelfPlay(SelfPlay(1).view())


def test_a_copy_is_played_apart_and_a_batch_bot_plays_as_its_single_twin():
    class Batched(BatchBot):
        def decide(self, views):
            return [getattr(Lowball(), view.question)(view) for view in views]

    game = SelfPlay(1, rules=CLASSIC.adjusted(max_hands=2))
    before, twin = repr(game.view()), copy.copy(game)
    twin.play_out([Batched()] * 4)
    assert (twin.over, repr(game.view())) == (True, before)
    with pytest.raises(TypeError, match=r"write Lowball\(\)"):
        game.play_out([Lowball] * 4)
    game.play_out([Lowball()] * 4)
    assert game.scores == twin.scores
