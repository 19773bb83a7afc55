"""Which hands a second table plays, and what its processes are shown."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest

from arena.records.replay import check_record
from arena.referee.second_table import Effort
from arena.rules.ruleset import CLASSIC
from tests.support.by_hands import compared_games, plain

SHORT = CLASSIC.adjusted(max_hands=4)
BOTS = {"new": plain, "old": partial(plain, bid=2)}
MUCH = Effort((4.0, 4.0, 4.0))


@pytest.fixture(
    scope="module", params=[BOTS, BOTS | {"third": plain}], ids=["head to head", "against a third"]
)
def played(request):
    processes = []
    return compared_games(request.param, SHORT, 4, MUCH, processes=processes)[1], processes


def test_no_process_is_dealt_into_one_deal_twice(played):
    games, processes = played
    deals = {hand.deal for game in games for hand in game.hands}
    deals |= {pair.second.hand.deal for game in games for pair in game.pairs}
    deal_of = {cards: deal for deal in deals for cards in deal}
    assert len(deals) > 2 * 4 * 4
    for process in processes:
        turns = (turn for request in process.requests for turn in request.turns if turn.HasField("bid"))
        assert set(Counter(deal_of[bytes(list(turn.view.hand))] for turn in turns).values()) == {1}


def test_no_process_is_shown_the_result_of_a_deal_that_it_is_still_to_play(played):
    games, processes = played
    places = {}
    for game in games:
        for pair in game.pairs:
            places |= dict.fromkeys(pair.second.hand.deal, (game.board, pair.number, pair.is_extra))
    later_turns = 0
    for process in processes:
        place_of_table, hands_shown = {}, Counter()
        for request in process.requests:
            for turn in request.turns:
                if turn.HasField("bid"):
                    place_of_table[turn.table] = places.get(bytes(list(turn.view.hand)), (None, 0, True))
                board, number, _ = place_of_table[turn.table]
                hands_shown[board] = max(hands_shown[board], number)
            for board, number, is_extra in (place_of_table[turn.table] for turn in request.turns):
                assert is_extra or hands_shown[board] == number
                later_turns += number > 0
    assert later_turns > 100


def test_both_tables_start_from_the_score_and_bags_of_the_game(played):
    games, processes = played
    positions = {
        (number, hand.scores, hand.bags) for game in games for number, hand in enumerate(game.hands, 1)
    }
    views = [turn.view for process in processes for request in process.requests for turn in request.turns]
    seen = {(view.hands_played, tuple(view.scores), tuple(view.bags)) for view in views}
    assert seen - positions == {(0, (0, 0), (0, 0))}
    for game in games:
        check_record(game)
        for pair in game.pairs:
            first, second = pair.first.hand, pair.second.hand
            assert (first.deal, first.dealer) == (second.deal, game.hands[pair.number].dealer)
            assert (first.bids[game.leg], second.bids[game.leg]) == (3, 2)


def test_a_bot_that_takes_one_table_gives_the_same_pairs():
    processes = []
    _, narrow = compared_games(BOTS, SHORT, 2, MUCH, max_tables=1, processes=processes)
    assert narrow == compared_games(BOTS, SHORT, 2, MUCH)[1]
    for process in processes:
        open_tables = set()
        for request in process.requests:
            open_tables = open_tables - {*request.finished_tables} | {turn.table for turn in request.turns}
            assert len(open_tables) == 1


def test_the_weights_make_up_for_hands_that_are_skipped_or_played_more():
    one_hand = CLASSIC.adjusted(max_hands=1)
    _, games = compared_games(BOTS, one_hand, 100, Effort((0.5, 0.5, 0.5)))
    assert {pair.weight for game in games for pair in game.pairs} == {2}
    assert 38 <= sum(len(game.pairs) for game in games) <= 62
    _, games = compared_games(BOTS, one_hand, 2, MUCH)
    assert [[pair.weight for pair in game.pairs] for game in games] == [[0.25] * 4] * 2
    assert [game.hands_at_both_tables for game in games] == [8, 8]


def test_a_close_finish_gets_more_hands_than_a_game_that_is_decided():
    hand, effort = compared_games(BOTS, SHORT, 1)[1][0].hands[0], Effort.at_first(CLASSIC)
    positions = (0, 0), (460, 450), (460, 20)
    assert [effort.pairs(CLASSIC, [hand._replace(scores=scores)], 1) for scores in positions] == [1, 4, 0.2]


def test_effort_moves_to_the_stage_in_which_the_bots_differ():
    def late(turn):
        return plain(turn, bid=2 if turn.view.hands_played >= 4 else 3)

    rules = replace(CLASSIC, max_hands=6)
    near_the_end, _, early = Effort.learned_from(
        compared_games({"new": plain, "old": late}, rules, 8)[1]
    ).by_stage
    assert near_the_end > 2 * early
