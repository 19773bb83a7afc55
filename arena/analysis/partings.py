"""Where the two games of a board first part, in each hand."""

from collections.abc import Sequence
from itertools import groupby

from arena.analysis.steps import require_hand
from arena.documents.games import DiffDocument, HandDiff, Parting
from arena.records.decisions import written_move
from arena.records.record import GameRecord
from arena.review.turns import Turn, turns_of
from arena.rules.hand import Question, bidding_order
from arena.user_messages.errors import InputError


def diff_games(one: GameRecord, other: GameRecord, hand_number: int | None = None) -> DiffDocument:
    hands = []
    for game in one, other:
        require_hand(game, hand_number)
    both = zip(one.hands, other.hands, _by_hand(one), _by_hand(other), strict=False)
    for number, (hand, other_hand, (turns, points), (other_turns, other_points)) in enumerate(both, 1):
        if (hand.deal, one.rules) != (other_hand.deal, other.rules):
            raise InputError(
                f"games {one.id} and {other.id} have different cards or rules in hand {number}, so they are "
                "from two matches; keep each match's record in a file of its own"
            )
        if hand_number in (None, number):
            parting = _parting(turns, other_turns)
            hands.append(
                HandDiff(hand_number=number, first_difference=parting, points=(points, other_points))
            )
    return DiffDocument(games=(one.id, other.id), players=(one.players, other.players), hands=hands)


def _by_hand(game: GameRecord) -> list[tuple[list[Turn], tuple[int, int]]]:
    """Each hand's turns, and the points that it gave."""
    scores = [(0, 0), *(hand.scores for hand in game.hands)]
    return [
        (list(turns), (scores[number][0] - scores[number - 1][0], scores[number][1] - scores[number - 1][1]))
        for number, turns in groupby(turns_of(game), key=lambda turn: turn.hand_number)
    ]


def _parting(turns: Sequence[Turn], other_turns: Sequence[Turn]) -> Parting | None:
    # The scores differ, so only one game may offer a blind nil. To decline it changes nothing.
    ours, theirs = ([turn for turn in each if turn.move is not False] for each in (turns, other_turns))
    for turn, other in zip(ours, theirs, strict=False):
        if (_place(turn), turn.move) != (_place(other), other.move):
            first = min(turn, other, key=_place)
            a, b = ({_place(each): each for each in hand}.get(_place(first)) for hand in (turns, other_turns))
            kind = a.kind(b.move) if a and b else first.kind(first.move)
            numbers = a.number if a else None, b.number if b else None
            return Parting.of(first, first.view, kind=kind, turns=numbers, moves=(_written(a), _written(b)))
    return None


def _place(turn: Turn) -> tuple[int, int, int]:
    """Where a turn comes in its hand, whatever turns were asked before it."""
    view = turn.view
    bidders = bidding_order(view.rules, view.dealer)
    return list(Question).index(view.question), len(view.played), bidders.index(view.seat)


def _written(turn: Turn | None) -> str:
    if turn is None:
        return "not offered"
    return "fault" if turn.move is None else written_move(turn.view.question, turn.move)
