"""The encoding for a live bot: from views to features, and from actions back to moves."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from arena.learn.actions import (
    ACCEPT,
    ACTION_COUNT,
    DECLINE,
    FIRST_BID,
    FIRST_PAIR,
    card_positions,
    checked_actions,
    legal_mask,
    pair_sets,
)
from arena.learn.card_sets import CARD_AT, Array, cards_in
from arena.learn.features import FEATURE_COUNT, features
from arena.learn.seen import Seen, seen_in
from arena.rules.cards import Card
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import Rules
from arena.sdk.answering import checked_move
from arena.sdk.bot import Move
from arena.sdk.view import View


def encode(views: Sequence[View]) -> tuple[Array, Array]:
    """The features and the mask of legal actions, a row for each view, exactly as `Tables` gives them."""
    if isinstance(views, View):
        raise TypeError("encode() takes a list of views; for one view, write [view]")
    rows, mask = np.empty((len(views), FEATURE_COUNT), np.float32), np.empty((len(views), ACTION_COUNT), bool)
    for numbers, seen in _by_rules(views):
        rows[numbers], mask[numbers] = features(seen), legal_mask(seen)
    return rows, mask


def decode(views: Sequence[View], actions: ArrayLike) -> list[Move]:
    """The move that each action stands for, as a bot returns it. An illegal one raises `IllegalMoveError`."""
    groups, mask = list(_by_rules(views)), np.empty((len(views), ACTION_COUNT), bool)
    for numbers, seen in groups:
        mask[numbers] = legal_mask(seen)
    chosen, moves = checked_actions(actions, mask), {}
    for numbers, seen in groups:
        for table, number in enumerate(numbers):
            moves[number] = _move(views[number], seen, table, int(chosen[number]))
    return [moves[number] for number in range(len(views))]


def action_of(view: View, move: Move) -> int:
    """The action that stands for this move: the reverse of `decode`, for learning from recorded games."""
    wanted, seen = checked_move(view.question, move, view.hand), seen_in([view])
    if isinstance(wanted, list):
        wanted = tuple(sorted(wanted))
    for action in map(int, np.flatnonzero(legal_mask(seen))):
        if _move(view, seen, 0, action) == wanted:
            return action
    raise IllegalMoveError(f"{move!r} is not a legal move in {view!r}")


def _by_rules(views: Sequence[View]) -> Iterator[tuple[list[int], Seen]]:
    numbers_by_rules: dict[Rules, list[int]] = {}
    for number, view in enumerate(views):
        numbers_by_rules.setdefault(view.rules, []).append(number)
    for numbers in numbers_by_rules.values():
        yield numbers, seen_in([views[number] for number in numbers])


def _move(view: View, seen: Seen, table: int, action: int) -> Move:
    if action < FIRST_BID:
        return CARD_AT[int(card_positions(seen, np.array([action]), np.array([table]))[0])]
    if action < DECLINE:
        return action - FIRST_BID
    if action < FIRST_PAIR:
        return action == ACCEPT if view.question is Question.BLIND_NIL else ()
    return tuple(map(Card, cards_in(int(pair_sets(seen, np.array([action]), np.array([table]))[0]))))
