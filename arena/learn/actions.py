"""Every move as one whole number, and which of those numbers are legal."""

import numpy as np
from numpy.typing import ArrayLike

from arena.learn.card_sets import Array, bit_rows, rank_at
from arena.learn.seen import BLIND_NIL, PASS_CARDS, RETURN_CARDS, Seen
from arena.rules.hand import IllegalMoveError

FIRST_BID = 52
"""The actions below this are cards: 13 × the suit's place + the card's place, as in the feature `hand`."""
DECLINE = 66
"""No to a blind nil, or pass no cards."""
ACCEPT = 67
FIRST_PAIR = 68
PAIRS = np.array([(first, second) for second in range(15) for first in range(second)])
"""The two cards that each action from `FIRST_PAIR` gives, counted along the cards in the feature `hand`."""
ACTION_COUNT = FIRST_PAIR + len(PAIRS)

_ALWAYS_LEGAL = np.zeros((5, 192), bool)
_ALWAYS_LEGAL[BLIND_NIL, [DECLINE, ACCEPT]] = _ALWAYS_LEGAL[PASS_CARDS, DECLINE] = True
_ALWAYS_LEGAL[PASS_CARDS, FIRST_PAIR + np.flatnonzero(PAIRS[:, 1] < 13)] = True
_ALWAYS_LEGAL[RETURN_CARDS, FIRST_PAIR:ACTION_COUNT] = True
_WORDS_BY_QUESTION = np.packbits(_ALWAYS_LEGAL, axis=1, bitorder="little").view(np.uint64)
_SUIT_STARTS = np.arange(0, 52, 13, dtype=np.uint64)[:, None]


def legal_mask(seen: Seen) -> Array:
    """A row of booleans for each table."""
    words, bids = _WORDS_BY_QUESTION.take(seen.question, axis=0), seen.legal_bids.astype(np.uint64)
    words[:, 0] = np.bitwise_or.reduce(seen.legal_places << _SUIT_STARTS) | bids << FIRST_BID
    words[:, 1] |= bids >> 64 - FIRST_BID
    return np.unpackbits(words.view(np.uint8), axis=1, count=ACTION_COUNT, bitorder="little").view(bool)


def checked_actions(actions: ArrayLike, mask: Array) -> Array:
    """The actions as an array, if there is a legal one for each row of the mask."""
    chosen = np.asarray(actions)
    if chosen.shape != (len(mask),) or (chosen.size and chosen.dtype.kind not in "iu"):
        raise ValueError(
            f"give one whole number for each of the {len(mask)} rows, "
            f"and not {chosen.dtype} in the shape {chosen.shape}"
        )
    chosen = chosen.astype(np.intp, copy=False)
    legal = mask.take(np.arange(0, mask.size, ACTION_COUNT) + chosen, mode="clip")
    if not (legal := legal & (chosen >= 0) & (chosen < ACTION_COUNT)).all():
        row = legal.argmin()
        raise IllegalMoveError(
            f"action {chosen[row]} is not legal in row {row}, where the mask allows "
            f"{np.flatnonzero(mask[row]).tolist()}; rule the others out before you choose"
        )
    return chosen


def card_positions(seen: Seen, actions: Array, tables: Array) -> Array:
    """The bit that each of these tables' card actions stands for."""
    suit_place = actions // 13
    flat = suit_place * len(seen.hand) + tables
    positions: Array = seen.suit_shifts.take(flat) + rank_at(
        actions - 13 * suit_place, seen.in_play.take(flat)
    )
    return positions


def pair_sets(seen: Seen, actions: Array, tables: Array) -> Array:
    """The set of two cards that each of these tables' pair actions gives away."""
    counted = bit_rows(seen.held_places[:, tables], 13).reshape(52, -1).cumsum(axis=0)
    first, second = ((counted <= nth).sum(axis=0) for nth in PAIRS[actions - FIRST_PAIR].T)
    cards: Array = 1 << card_positions(seen, first, tables) | 1 << card_positions(seen, second, tables)
    return cards
