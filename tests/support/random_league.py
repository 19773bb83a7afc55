"""Leagues of random legal games on the true deals, made with no bot processes."""

from contextlib import nullcontext

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.schedule.plan import make_plan
from arena.league.schedule.run_setup import begin_run
from arena.publishing.site import publish
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.store.games import add_boards
from tests.support.playouts import random_moves


def random_game(line_up, key, board, leg, rules, seed=0, forfeit_after=None):
    deals, fault = Board(key, board), None
    game = Game(rules, deals.deal, deals.first_dealer)
    for count, _ in enumerate(random_moves(game, f"{line_up} {board} {leg} {seed}")):
        if count == forfeit_after:
            fault = Fault(game.hand.seat, "timeout", "took too long")
            game.forfeit()
            break
    return GameRecord(line_up, board, leg, rules, pack_hands(game.history), game.ending, game.winner, fault)


def play(path, boards, only=None, publishing=True):
    """Fill in the missing boards, or those in `only`. Leg 1 of board 1 is always a forfeit."""
    with open_league(Folder(path)) as league:
        rules = league.settings.rules.resolved()
        with league.database.writing() as session:
            plan = make_plan(session, begin_run(session, league.settings, boards))
            for fixture in plan.fixtures:
                wanted = [board for board in fixture.boards if not only or board in only]
                add_boards(session, [_board(fixture, board, rules) for board in wanted])
        if publishing:
            publish(league)


def no_progress(_):
    return nullcontext(lambda _: None)


def _board(fixture, board, rules):
    return tuple(
        random_game(
            fixture.line_up, fixture.key, board, leg, rules, forfeit_after=9 if board == leg == 1 else None
        )
        for leg in (0, 1)
    )
