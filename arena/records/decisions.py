"""The turns of a recorded game that were put to a bot, numbered from 1."""

from collections.abc import Iterator
from itertools import count

from arena.records.record import GameRecord
from arena.records.replay import FalseRecordError, replay
from arena.rules.cards import spelled
from arena.rules.game import Game
from arena.rules.hand import PlainMove, Question
from arena.user_messages.errors import InputError


def numbered_moves(record: GameRecord) -> Iterator[tuple[int | None, Game, PlainMove | None]]:
    """Replay the game, giving each move its turn's number, or `None` if it was forced."""
    numbers = count(1)
    for game, move in replay(record):
        yield next(numbers) if game.hand.forced is None else None, game, move


def count_turns(record: GameRecord) -> int:
    """Count the turns that were put to bots. This checks the record, so call it before showing any of it."""
    try:
        return sum(turn is not None for turn, _, _ in numbered_moves(record))
    except FalseRecordError as error:
        raise InputError(f"game {record.id} has been altered: {error}; use the original record") from None


def position_at(record: GameRecord, turn: int) -> tuple[Game, PlainMove | None]:
    """Return the game just before a turn, and the move made there, which is `None` at a forfeit."""
    if turn > (turns := count_turns(record)):
        raise InputError(f"game {record.id} has no turn {turn:,}; its turns run from 1 to {turns:,}")
    return next((game, move) for number, game, move in numbered_moves(record) if number == turn)


def written_move(question: Question, move: PlainMove) -> str:
    if not isinstance(move, int):
        return spelled(sorted(move)) or "nothing"
    if question is Question.BLIND_NIL:
        return "yes" if move else "no"
    return spelled([move]) if question is Question.PLAY else str(move or "nil")
