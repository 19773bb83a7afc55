"""Games that arrive apart, late or twice."""

import random
from dataclasses import replace

import pytest

from arena.execution.pool import Job
from arena.execution.units import Fixture, Results, Terms, Unit
from arena.execution.whole_boards import whole_boards
from arena.rules.ruleset import CLASSIC
from arena.user_messages.errors import MachineError
from tests.support.playouts import random_record

GAME = random_record(CLASSIC.adjusted(max_hands=1), 0)
LOST = MachineError("a worker died")


def game(board, leg):
    return replace(GAME, board=board, leg=leg)


def job_of(boards):
    return Job(Unit([Fixture(GAME.line_up, b"", range(boards))], {}, Terms(CLASSIC)))


@pytest.mark.parametrize("seed", range(5))
def test_games_in_any_order_make_whole_boards_with_leg_0_first(seed):
    games = [game(board, leg) for board in range(10) for leg in (0, 1)] + [game(10, 1)]
    random.Random(seed).shuffle(games)
    arriving = (Results(games[start : start + 3]) for start in range(0, len(games), 3))
    boards = [
        board
        for results in whole_boards(arriving, lambda game: game.board, lambda _: 2)
        for board in results.played
    ]
    assert sorted(boards, key=lambda board: board[0].board) == [(game(n, 0), game(n, 1)) for n in range(10)]


def test_a_half_played_board_is_played_again_and_each_of_its_games_counts_once():
    job = job_of(3)
    job.news(Results([game(0, 0), game(0, 1), game(1, 1)]))
    retry = job.again(LOST)
    assert retry.left.fixtures[0].boards == [1, 2]
    assert retry.news(Results([game(1, 1), game(1, 0)])).played == [game(1, 0)]


def test_three_failures_with_no_new_game_between_stop_the_run():
    job = job_of(3).again(LOST).again(LOST)
    job.news(Results([game(0, 0)]))
    job = job.again(LOST).again(LOST)
    job.news(Results([game(0, 0)]))
    with pytest.raises(MachineError):
        job.again(LOST)
