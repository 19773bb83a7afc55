"""A recorded game as a list of its moves."""

from typing import NamedTuple

from arena.records.decisions import count_turns, numbered_moves, written_move
from arena.records.record import GameRecord
from arena.rules.hand import Question
from arena.user_messages.errors import InputError
from arena.user_messages.text import counted


class Step(NamedTuple):
    turn: int | None
    hand_number: int
    trick_number: int | None
    seat: int
    question: Question
    move: str | None


def steps_of(record: GameRecord, hand_number: int | None = None) -> list[Step]:
    """Every move of a game, or of one of its hands."""
    count_turns(record)  # Refuses a record that does not replay.
    require_hand(record, hand_number)
    steps = []
    for turn, game, move in numbered_moves(record):
        hand, number = game.hand, len(game.history) + 1
        if hand_number in (None, number):
            trick = len(hand.plays) // 4 + 1 if hand.question is Question.PLAY else None
            written = None if move is None else written_move(hand.question, move)
            steps.append(Step(turn, number, trick, hand.seat, hand.question, written))
    return steps


def require_hand(record: GameRecord, hand_number: int | None) -> None:
    if hand_number and hand_number > record.hands_played:
        raise InputError(f"game {record.id} has only {counted(record.hands_played, 'hand')}; lower --hand")
