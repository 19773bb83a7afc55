"""Putting one turn of a recorded game to a bot again."""

from dataclasses import dataclass

from arena.bots.program import Program
from arena.bots.running.launcher import Launcher
from arena.bots.sandbox.limits import Sandbox
from arena.protocol.turns import TurnWriter
from arena.records.decisions import position_at, written_move
from arena.records.record import GameRecord
from arena.referee.answers import make_answer, move_in
from arena.referee.clock import Clock
from arena.referee.conversation import Conversation
from arena.referee.player import Failure, PlayerFailedError
from arena.rules.deals import Board, no_seeds
from arena.rules.seats import SEATS
from arena.sdk.view import read_view

_TABLE = 1


@dataclass(frozen=True, slots=True)
class SecondAnswer:
    """What a bot did when it was asked a turn again: either a `move` or a `failure`."""

    move: str | None
    failure: Failure | None
    seconds: float
    output: str

    def repeats(self, move: str | None) -> bool:
        return self.move is not None and self.move == move

    @property
    def whole_output(self) -> str:
        """What the bot printed, with the traceback that it sent in its answer unless it printed that too."""
        sent = self.failure.output.strip() if self.failure else ""
        return (self.output if sent in self.output else f"{self.output.rstrip()}\n{sent}").strip("\n")


class RecordedTurn:
    """A turn as its bot was shown it. Without the `board` that dealt the game, its seed is 0."""

    def __init__(self, record: GameRecord, number: int, board: Board | None) -> None:
        game, move = position_at(record, number)
        self.record = record
        self.number = number
        self.has_its_seed = board is not None
        self.hand_number = len(game.history) + 1
        self.move = None if move is None else written_move(game.hand.question, move)
        seeds = board.turn_seeds if board else no_seeds
        self._message = TurnWriter(game, seeds, [_TABLE for _ in SEATS]).turn()
        self.view = read_view(self._message, record.rules)

    @property
    def bot(self) -> str:
        return self.record.players[self.view.seat]

    def ask(self, program: Program, clock: Clock, sandbox: Sandbox) -> SecondAnswer:
        """A new process is asked this turn and no other."""
        with Launcher(self.record.rules, clock, sandbox) as launcher:
            try:
                talk = Conversation(launcher.launch("bot", program), clock)
                (answer,), time = talk.ask([_TABLE], [self._message], clock.reserve_seconds)
            except PlayerFailedError as error:
                return SecondAnswer(None, error.failure, 0.0, launcher.dismiss_all().get("bot", ""))
            output = launcher.dismiss_all()["bot"]
        if failure := make_answer(position_at(self.record, self.number)[0], answer):
            return SecondAnswer(None, failure, time.seconds, output)
        return SecondAnswer(written_move(self.view.question, move_in(answer)), None, time.seconds, output)
