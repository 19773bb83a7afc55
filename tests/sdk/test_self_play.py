import copy
import json
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings

from arena.records.json_lines import game_line
from arena.records.reading import game_from_json
from arena.records.replay import check_record
from arena.rules.cards import parse_cards, spelled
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
from tests.support.playouts import (
    ONE_SUIT_EACH,
    board_for,
    deal_with,
    finish_hand,
    game_with,
    random_moves,
    random_record,
    seeded_game,
    seeds,
    short_rules,
    view_of,
)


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


def all_but_the_seed(view):
    return view._turn.view, view.question, view.legal, view.legal_bids, view.rules


@settings(max_examples=10)
@given(short_rules, seeds)
def test_a_game_from_a_view_shows_that_view_and_with_the_true_cards_goes_on_as_the_real_one(rules, seed):
    real, rng = seeded_game(rules.adjusted(max_hands=2), seed, (0, 130)), random.Random(seed)
    for move in random_moves(real, seed):
        if real.hand.forced is not None:
            continue
        view = view_of(real)
        guess = SelfPlay.from_view(view, view.sample_hands(rng))
        assert all_but_the_seed(guess.view()) == all_but_the_seed(view)
        true, after = SelfPlay.from_view(view, real.hand.held), real.copy()
        true.make(move)
        after.make(move)
        while after.hand.forced is not None:
            after.make(after.hand.forced)
        assert (true.scores, true.bags, true.over) == (after.scores, after.bags, bool(after.ending))
        if len(after.history) == view.hands_played:
            assert (repr(true.view()), true.view().played) == (repr(view_of(after)), view_of(after).played)


def test_a_game_from_a_view_ends_at_the_real_last_hand_though_the_view_shows_only_the_latest():
    real = game_with(CLASSIC.adjusted(target=10**6, max_hands=203))
    for _ in range(202):
        finish_hand(real, (3, 3, 3, 3))
    game = SelfPlay.from_view(view_of(real), real.hand.held)
    assert all_but_the_seed(game.view()) == all_but_the_seed(view_of(real))
    game.play_out([Lowball()] * 4, until="hand")
    assert game.over


def swapped(hands, first, second):
    other = dict(zip(parse_cards(f"{first} {second}"), parse_cards(f"{second} {first}"), strict=True))
    return [[other.get(card, card) for card in cards] for cards in hands]


def test_hands_that_disagree_with_the_view_are_refused_with_the_cause():
    real = game_with(CLASSIC, ONE_SUIT_EACH, dealer=0, bids=(9, 1, 1, 1), plays="2H 2D 2C 2S")
    view, held = view_of(real), real.hand.held
    for hands, cause in [
        (ONE_SUIT_EACH, "North has 12 cards left, and was given 13"),
        (swapped(held, "2H", "3H"), "no seat was given 3H"),
        (swapped(held, "AS", "AH"), "North's own cards are 3S 4S"),
        (swapped(held, "AH", "AD"), "South played 2D in trick 1, but holds hearts and must follow"),
    ]:
        with pytest.raises(ValueError, match=f"disagree with the view: .*{cause}"):
            SelfPlay.from_view(view, hands)
    for hands in held[:3], None, [["AS"]] * 4, [[300]] * 4:
        with pytest.raises(TypeError, match="four lists of Cards"):
            SelfPlay.from_view(view, hands)


def test_hands_must_keep_the_cards_of_an_exchange_where_they_went():
    real = game_with(LOW_CLUB, deal_with(north="KS AS", south="2C 3C", east="4C"), scores=(0, 130))
    for move in True, parse_cards("KS AS"), parse_cards("2C 3C"):
        real.make(move)
    with pytest.raises(ValueError, match="North got 2C in the exchange"):
        SelfPlay.from_view(view_of(real), swapped(real.hand.held, "2C", "4C"))


def test_playing_until_the_hand_scores_one_hand_at_a_time_and_ends_as_the_whole_game_does():
    game, bots = SelfPlay(1, rules=CLASSIC.adjusted(max_hands=3)), [Lowball()] * 4
    whole = pickle.loads(pickle.dumps(game))
    for hands in 1, 2:
        assert game.play_out(bots, until="hand") is None
        assert (len(game.record()["hands"]), game.record()["ending"]) == (hands, "stopped")
    assert (game.scores, game.bags) == (game.view().scores, game.view().bags)
    assert game.play_out(bots, until="hand") == whole.play_out(bots)
    assert game.record() == whole.record()
    with pytest.raises(ValueError, match='until "game" or "hand"'):
        game.play_out(bots, until="trick")


def test_a_move_that_finishes_its_hand_is_not_followed_by_another_hand():
    game, bot = SelfPlay(1), Lowball()
    while (view := game.view()).hands_played == 0:
        move = getattr(bot, view.question)(view)
        trial = SelfPlay.from_view(view, view.sample_hands(view.rng))
        trial.make(move)
        trial = trial.copy()
        trial.play_out([bot] * 4, until="hand")
        assert trial.view().hands_played == 1
        game.make(move)
    game.play_out([bot] * 4, until="hand")
    assert game.view().hands_played == 2


def test_copies_at_every_kind_of_question_leave_the_original_as_it_was():
    rules = LOW_CLUB.adjusted(max_hands=5)
    for seed in range(2):
        record, game = random_record(rules, seed), SelfPlay(seed, rules=rules)
        for view, move in decisions(game_line(record)):
            if len(view.played) % 16 == 0:
                game.copy().play_out([Lowball()] * 4, until="hand")
            assert all_but_the_seed(game.view()) == all_but_the_seed(view)
            game.make(move)
        assert game_from_json(game.record()).hands == record.hands


def test_a_record_is_a_line_of_the_export_and_needs_the_cards_of_every_hand():
    game, bots = SelfPlay(1, board=6, rules=LOW_CLUB.adjusted(bag_limit=3)), [Lowball()] * 4
    view = game.view()
    with pytest.raises(ValueError, match="needs a finished hand"):
        game.record()
    from_the_first_hand = SelfPlay.from_view(view, view.sample_hands(view.rng))
    from_the_first_hand.play_out(bots)
    check_record(game_from_json(from_the_first_hand.record()))
    game.play_out(bots, until="hand")
    assert repr(next(decisions(game.record()))[0]) == repr(view)
    with pytest.raises(ValueError, match="a view has none of an earlier hand's"):
        SelfPlay.from_view(game.view(), game.view().sample_hands(view.rng)).record()
    game.play_out(bots)
    assert game.record() == json.loads(game_line(game_from_json(game.record())))
