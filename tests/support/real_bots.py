"""Real bot processes, refereed in the test's own process, which saves starting the command."""

import contextlib
import os

import psutil

from arena.bots.running.cleanup import Owner
from arena.bots.running.launcher import Launcher
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.execution.play_unit import play_unit
from arena.execution.units import Fixture, Terms, Unit
from arena.protocol.turns import TurnWriter
from arena.records.line_up import LineUp
from arena.referee.clock import Clock
from arena.referee.conversation import Conversation
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.rules.ruleset import CLASSIC
from tests.support.small_bots import stdio_bot

ONE_HAND = CLASSIC.adjusted(max_hands=1)
PATIENT = Clock(move_ms=60_000)
BRISK = Clock(move_ms=20, reserve_ms=2000)
KEY = b"faults"
HOLDS_TOP_SPADES = '"bid" in turn and {"CARD_AS", "CARD_KS"} <= set(view["hand"])'


def play(suspect, tmp_path, *, boards=1, tables=256, clock=PATIENT):
    """The games of a bot's folder against an honest bot, in order, and the end of the bot's output."""
    programs = {"suspect": local_program(suspect), "honest": local_program(stdio_bot(tmp_path / "honest"))}
    fixture = Fixture(LineUp(("suspect",) * 2, ("honest",) * 2), KEY, range(boards))
    unit = Unit([fixture], programs, Terms(ONE_HAND, clock, tables=tables))
    delivered = list(play_unit(unit, Owner.one_off().new_worker()))
    games = [game for results in delivered for game in results.played]
    assert len(games) == 2 * boards
    assert all(game.players[game.fault.seat] == "suspect" for game in games if game.fault)
    return sorted(games, key=lambda game: (game.board, game.leg)), delivered[-1].outputs.get("suspect", "")


def faults(games):
    return [game.fault for game in games if game.fault]


def once(marker, code):
    """Lines for a bot, which only the first process to reach them runs."""
    lines = "".join(f"\n    {line}" for line in code.splitlines())
    return f"if not os.path.exists({str(marker)!r}):\n    open({str(marker)!r}, 'w').close(){lines}"


@contextlib.contextmanager
def launching(clock=PATIENT, **limits):
    """Gives a function that starts one process of a program."""
    with Launcher(ONE_HAND, clock, Sandbox(**limits)) as launcher:
        yield lambda program: Conversation(launcher.launch("bot", program), clock)


def ask_for_a_bid(talk):
    board = Board(KEY, 0)
    turn = TurnWriter(Game(ONE_HAND, board.deal, 0), board.turn_seeds, (7, 7, 7, 7)).turn()
    return talk.ask([7], [turn], 5.0)[0][0].bid


def marked(mark):
    """Live processes that inherited `TEST_MARK` with this value."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.pid != os.getpid() and process.environ().get("TEST_MARK") == str(mark):
                found.append(process)
    return found
