"""The features of a position. docs/learning-bots.md describes each; a released version can never change.

Each is a whole number of 64ths from -2 to 2, so that a network can be exact.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from arena.learn.card_sets import VOID, WHOLE_SUIT, Array, bit_rows, places
from arena.learn.seen import NONE, Seen, seen_in
from arena.rules.cards import Suit
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL, POINTS_PER_TRICK
from arena.sdk.self_play import SelfPlay

ENCODING_VERSION = 1


def features(seen: Seen) -> Array:
    """A row of float32 for each table."""
    flags, numbers = _describe(seen)
    first_number, first_rule = LAYOUT["unseen"].start, LAYOUT["rule_flags"].start
    rows = np.empty((len(seen.hand), FEATURE_COUNT), np.float32)
    rows[:, :first_number] = _flag_columns(flags.values())
    rows[:, first_number:first_rule] = np.ascontiguousarray(_stacked(numbers.values()).T) * np.float32(1 / 64)
    rows[:, first_rule:] = _rule_row(seen.rules)
    return rows


def hidden_features(seen: Seen, others: Array) -> Array:
    """For each of the other three seats, the features `hand` and `suit_lengths`."""
    held = seen.by_suit(others)
    blocks = [bit_rows(places(held, seen.in_play), 13), _at_least(_count(held), 1, 5)]
    return _flag_columns(blocks).astype(np.float32)


def _flag_columns(blocks: Iterable[Array]) -> Array:
    """Turn rows of booleans, a multiple of eight, into columns. Packed in bytes, they turn much faster."""
    rows = np.concatenate([block.reshape(-1, block.shape[-1]) for block in blocks]).view(np.uint8)
    packed = rows[::8].copy()
    for bit in range(1, 8):
        packed += packed
        packed += rows[bit::8]
    return np.unpackbits(_stacked([packed]).T.ravel().view(np.uint8)).reshape(-1, len(rows))


def _stacked(blocks: Iterable[Array]) -> Array:
    """The blocks' rows, as bytes that are quick to read by column.

    Rows that lie a power of two apart compete for one place in the processor's cache, which is seven times
    as slow. So they are put an odd number of cache lines apart.
    """
    rows = [block.reshape(-1, block.shape[-1]) for block in blocks]
    count = rows[0].shape[1]
    room = np.empty((sum(map(len, rows)), 64 * (count // 64 + 1 | 1)), np.int8)
    return np.concatenate(rows, out=room[:, :count], casting="unsafe")


def _describe(seen: Seen) -> tuple[dict[str, Array], dict[str, Array]]:
    """The flags and the numbers, by name, each with a column for each table. Numbers are in 64ths."""
    rules, bids, won = seen.rules, seen.bids, seen.tricks_won
    unseen = seen.in_play & ~seen.held
    lengths, unseen_counts = _count(seen.held), _count(unseen)
    lowest_four = seen.held_places << (13 - lengths - unseen_counts).astype(np.uint16) >> 9
    beaters = seen.by_suit(seen.beaters)[:2]
    places_that_beat = (np.uint16(1) << np.bitwise_count(beaters & seen.in_play[:2])) - 1
    shown = seen.by_suit(seen.played[1:])
    played = shown & WHOLE_SUIT

    nil, tricks_left = bids == NIL, 13 - (seen.cards_played >> 2)
    live_nil, blind = nil & (won == 0), _one_of(seen.blind_nil_seat, 4)
    contract = _by_side(np.maximum(bids, 0))
    toward_contract = _by_side(won if rules.nil_tricks_count else won * ~nil)
    needed = np.maximum(contract - toward_contract, 0)
    new_bags = _by_side(won) - np.minimum(toward_contract, contract)
    bag_room = rules.bag_limit - seen.bags - new_bags if rules.bag_limit else np.full_like(won[:2], 16)

    # The scores if each contract and nil that can still be made is made, with no more bags.
    worth = np.int32(POINTS_PER_TRICK) * contract
    if rules.ten_for_two_hundred:
        worth[contract >= 10] = 200
    bonus = np.int32(rules.nil_bonus) * nil + np.int32(rules.blind_nil_bonus - rules.nil_bonus) * blind
    hoped = seen.scores + (
        worth * _sign(needed <= tricks_left)
        + np.maximum(toward_contract - contract, 0)
        + _by_side(bonus * _sign(live_nil))
        - np.int32(rules.bag_penalty) * (bag_room <= 0)
    )
    to_go, hoped_to_go, hoped_lead = rules.target - seen.scores, rules.target - hoped, hoped[0] - hoped[1]
    above_losing = seen.scores - rules.losing_score if rules.losing_score else np.full_like(to_go, 512)

    flags = {
        "hand": bit_rows(seen.held_places, 13),
        "lowest_cards": bit_rows(lowest_four, 4),
        "suit_lengths": _at_least(lengths, 1, 5),
        "few_unseen": _at_least(unseen_counts, 1, 6),
        "winners": bit_rows(seen.legal_places[:2] & places_that_beat, 13),
        "unseen_winners": _at_least(_count(beaters & unseen[:2]), 1, 3),
        "voids": shown >= VOID,
        "question": _one_of(seen.question, 5),
        "place_in_trick": _one_of(seen.cards_played & 3, 4),
        "winning_seat": _one_of(seen.winning_seat, 4)[1:],
        "spades": np.stack([seen.suit_led == Suit.SPADES.value, seen.ruffed, seen.spades_broken]),
        "first_trick": seen.cards_played < 4,
        "dealer": _one_of(seen.dealer, 4),
        "has_bid": bids != NONE,
        "bid_steps": _at_least(bids, 2, 6),
        "nil": nil,
        "live_nil": live_nil,
        "blind_nil": blind,
        "exchanged": seen.exchanged,
        "tricks_needed": _at_least(needed, 1, 6),
        "tricks_to_spare": _at_least(tricks_left - needed, 0, 4),
        "free_tricks": _at_least(tricks_left - needed[0] - needed[1], -1, 4),
        "bag_room_steps": _at_least(bag_room, 1, 6),
        "hoped_result": np.stack([*(hoped_to_go <= 0), hoped_lead > 0]),
    }
    numbers = {
        "unseen": 8 * unseen_counts,
        "played": 16 * np.minimum(_count(played), 7),
        "unseen_below": 8 * _count(unseen & ((played & -played) - 1) * (played != 0)),
        "unseen_above": 8 * _count(unseen & ~_and_below(played) * (played != 0)),
        "given": 32 * _count(seen.by_suit(seen.given) & seen.in_play),
        "bids": 8 * np.maximum(bids, 0),
        "tricks_won": 8 * won,
        "tricks_left": 8 * tricks_left,
        "bag_room": 4 * _within(bag_room, 16),
        "points_to_go": _within(to_go >> 3, 127),
        "last_points_to_go": _within(to_go >> 1, 96),
        "lead": _within((seen.scores[0] - seen.scores[1]) >> 2, 127),
        "hoped_points_to_go": _within(hoped_to_go, 64),
        "hoped_lead": np.stack([_within(hoped_lead >> 2, 127), _within(hoped_lead, 64)]),
        "near_losing": 64 - _within(above_losing >> 2, 64).clip(0),
        "near_last_hand": 64 - 16 * _within(rules.max_hands - seen.hands_played, 4),
    }
    return flags, numbers


def _rule_features(rules: Rules) -> dict[str, list[int]]:
    flags = [
        rules.bidding_order == "partnerships",
        rules.nil_tricks_count,
        rules.offers_blind_nil,
        rules.first_trick == "lowest-club",
        rules.spades_broken_by == "any-spade",
        not rules.nil,
        rules.ten_for_two_hundred,
        *(rules.bidding == variant for variant in ("mirror", "whiz", "suicide")),
    ]
    numbers = [
        rules.nil_bonus // 2,
        rules.offers_blind_nil * rules.blind_nil_bonus // 4,
        rules.bag_limit and 4 * rules.bag_penalty // rules.bag_limit,
        8 * rules.minimum_contract,
    ]
    return {
        "rule_flags": [64 * flag for flag in flags],
        "rule_numbers": [max(-127, min(127, n)) for n in numbers],
    }


@cache
def _rule_row(rules: Rules) -> Array:
    return np.concatenate(list(_rule_features(rules).values())).astype(np.float32) / 64


def _count(holdings: Array) -> Array:
    counts: Array = np.bitwise_count(holdings).view(np.int8)
    return counts


def _and_below(holdings: Array) -> Array:
    """Each holding's highest card, and every card below it."""
    for distance in (1, 2, 4, 8):
        holdings = holdings | holdings >> distance
    return holdings


def _by_side(by_seat: Array) -> Array:
    sums: Array = by_seat[:2] + by_seat[2:]
    return sums


def _sign(good: Array) -> Array:
    signs: Array = np.int8(2) * good - 1
    return signs


def _within(numbers: Array, limit: int) -> Array:
    clipped: Array = np.maximum(np.minimum(numbers, limit), -limit)
    return clipped


def _one_of(numbers: Array, choices: int) -> Array:
    rows: Array = numbers == np.arange(choices, dtype=np.int8)[:, None]
    return rows


def _at_least(numbers: Array, first: int, last: int) -> Array:
    rows: Array = numbers[..., None, :] >= np.arange(first, last + 1, dtype=np.int8)[:, None]
    return rows


def _layout() -> dict[str, slice]:
    seen = seen_in([SelfPlay(0).view()])
    flags, numbers = _describe(seen)
    layout, start = {}, 0
    rules = {name: np.array(values) for name, values in _rule_features(seen.rules).items()}
    for name, values in (flags | numbers | rules).items():
        layout[name] = slice(start, start := start + values.size)
    return layout


LAYOUT = _layout()
"""The columns of each group of features, by its name."""
FEATURE_COUNT: int = LAYOUT["rule_numbers"].stop
HIDDEN_COUNT = 3 * 4 * (13 + 5)
