"""A hint: the move that `learner` would make in the person's seat."""

from http import HTTPStatus
from importlib import import_module

from arena.documents.play import Hint
from arena.rules.cards import names
from arena.rules.hand import Question
from arena.sdk.view import read_view
from arena.server.play.saved_games import SavedGame
from arena.server.refusals import RefusedError


def hint(game: SavedGame) -> Hint:
    """The bot is given the view that the seat would be sent, so a hint tells nothing of hidden cards."""
    hand = (table := game.table()).game.hand
    if table.game.ending or hand.seat != game.seat:
        raise RefusedError(HTTPStatus.CONFLICT, "it is not your turn")
    move = hand.forced
    if move is None:
        view = read_view(table.turns.turn(), game.rules)
        move = import_module("arena.reference_bots.learner").Learner().decide([view])[0]
    if hand.question in (Question.BLIND_NIL, Question.BID):
        return Hint(move=move)
    return Hint(move=names([move] if isinstance(move, int) else move))
