"""The stored form of a game's hands. It is format 1 in docs/proof.md, and can never change."""

import struct
from collections.abc import Iterable, Iterator

from arena.rules.cards import in_order
from arena.rules.game import PlayedHand
from arena.rules.seats import SEATS

_HAND = struct.Struct(">52s B B B b 2s 2s 4b 4B 2i 2B")
_NONE = -1
_DECK = bytes(range(1, 53))

# A card's number takes six bits. The top two hold the seat that it was dealt to.
_MARK_SEAT = [bytes(number % 64 + 64 * seat for number in range(256)) for seat in SEATS]
_UNMARK = _MARK_SEAT[0]
_BIDS_AND_TRICKS = struct.Struct("60x4s4s10x")


def pack_hands(hands: Iterable[PlayedHand]) -> bytes:
    return b"".join(map(_pack_hand, hands))


def unpack_hands(packed: bytes) -> list[PlayedHand]:
    return [_unpack_hand(packed, offset) for offset in range(0, len(packed), _HAND.size)]


def last_hand(packed: bytes) -> PlayedHand:
    return _unpack_hand(packed, len(packed) - _HAND.size)


def bids_and_tricks(packed: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each hand's bids and tricks won, by seat, without the cost of unpacking its cards. No bid is 255."""
    return _BIDS_AND_TRICKS.iter_unpack(packed)


def count_hands(packed: bytes) -> int:
    return len(packed) // _HAND.size


def _pack_hand(hand: PlayedHand) -> bytes:
    marked = b"".join(map(bytes.translate, hand.deal, _MARK_SEAT))
    played_then_unplayed = hand.plays + _DECK.translate(None, hand.plays)
    return _HAND.pack(
        played_then_unplayed.translate(bytes.maketrans(b"".join(hand.deal), marked)),
        len(hand.plays),
        hand.dealer,
        hand.blind_nil_declines,
        _NONE if hand.blind_nil_seat is None else hand.blind_nil_seat,
        hand.passed,
        hand.returned,
        *[_NONE if bid is None else bid for bid in hand.bids],
        *hand.tricks_won,
        *hand.scores,
        *hand.bags,
    )


def _unpack_hand(packed: bytes, offset: int) -> PlayedHand:
    marked, played, dealer, declines, blind_nil_seat, passed, returned, *numbers = _HAND.unpack_from(
        packed, offset
    )
    by_seat = in_order(marked).translate(_UNMARK)
    return PlayedHand(
        dealer=dealer,
        deal=(by_seat[:13], by_seat[13:26], by_seat[26:39], by_seat[39:]),
        blind_nil_declines=declines,
        blind_nil_seat=None if blind_nil_seat == _NONE else blind_nil_seat,
        passed=passed.rstrip(b"\0"),
        returned=returned.rstrip(b"\0"),
        bids=tuple(None if bid == _NONE else bid for bid in numbers[:4]),
        plays=marked[:played].translate(_UNMARK),
        tricks_won=tuple(numbers[4:8]),
        scores=(numbers[8], numbers[9]),
        bags=(numbers[10], numbers[11]),
    )
