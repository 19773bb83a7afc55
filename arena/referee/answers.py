"""Turning a bot's answer into a move, if the rules allow it."""

from typing import Any

from arena.protocol.wire import pb
from arena.referee.player import Failure
from arena.rules.game import Game
from arena.rules.hand import BID, IllegalMoveError, Question

_ERROR_CHARACTERS = 2000
_FIELD_FOR = {
    Question.BLIND_NIL: "blind_nil",
    Question.PASS_CARDS: "cards",
    Question.RETURN_CARDS: "cards",
    Question.BID: "bid",
    Question.PLAY: "card",
}


def make_answer(game: Game, answer: pb.Answer | Failure) -> Failure | None:
    """Make the answer's move, or return why it cannot be made and leave the game as it was."""
    if type(answer) is Failure:  # `isinstance` is slow to say no of a protobuf message.
        return answer
    try:
        if game.hand.legal and (card := answer.card):
            game.play(card)
            return None
        if game.hand.question is BID and (tricks := answer.bid):
            game.hand.bid(tricks)
            return None
        given, wanted = answer.WhichOneof("move"), _FIELD_FOR[game.hand.question]
        if given == wanted:
            game.make(move_in(answer))
            return None
    except IllegalMoveError as error:
        return Failure("illegal", str(error))
    if given == "error":
        text = answer.error.text[-_ERROR_CHARACTERS:].strip()
        last_line = text.rpartition("\n")[2][:300] or "it gave no reason"
        return Failure("crash", f"failed when asked `{game.hand.question}`: {last_line}", text)
    gave = f"`{given}`" if given else "no move"
    return Failure("protocol", f"answered `{game.hand.question}` with {gave}, where `{wanted}` was due")


def move_in(answer: pb.Answer) -> Any:
    """The plain value of an answer that holds a move."""
    field = answer.WhichOneof("move") or ""
    return tuple(answer.cards.cards) if field == "cards" else getattr(answer, field)
