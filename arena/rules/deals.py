"""Derives every deal and turn seed from a secret. docs/proof.md gives the method and its test vectors."""

import hashlib
import hmac
import re
import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from arena.rules.cards import Cards, in_order
from arena.user_messages.errors import InputError

Deal: TypeAlias = tuple[Cards, ...]
"""Thirteen cards for each seat, in order."""

ONE_OFF_LABEL = "match"
"""Outside a league this label takes the line-up's place, so that the deals depend on the seed alone."""

SEEDS_PER_SEAT = 16
_SORT_KEYS = struct.Struct(">52Q")
_SEEDS = struct.Struct(f">{4 * SEEDS_PER_SEAT}I")
_CARD_NUMBERS = range(1, 53)


def secret_from_seed(seed: str) -> bytes:
    return hashlib.sha256(seed.encode(errors="surrogateescape")).digest()


def parse_secret(typed: str) -> bytes:
    if not re.fullmatch("[0-9a-fA-F]{64}", typed.strip()):
        raise InputError("--secret must be the 64 hexadecimal digits that `arena reveal` prints, not a seed")
    return bytes.fromhex(typed.strip())


def secret_hash(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def match_key(secret: bytes, label: str) -> bytes:
    return hmac.digest(secret, label.encode(), "sha256")


def no_seeds(hand_number: int) -> Sequence[int]:
    """Stands in for `Board.turn_seeds` in a recorded game, which holds none."""
    return bytes(4 * SEEDS_PER_SEAT)


@dataclass(frozen=True, slots=True)
class Board:
    """The deals and turn seeds of one board, which both of its games use."""

    key: bytes
    number: int

    @property
    def first_dealer(self) -> int:
        return self.number % 4

    def deal(self, hand_number: int) -> Deal:
        sort_keys = (0, *_SORT_KEYS.unpack(self._stream(b"deal", hand_number, _SORT_KEYS.size)))
        deck = sorted(_CARD_NUMBERS, key=sort_keys.__getitem__)
        return in_order(deck[:13]), in_order(deck[13:26]), in_order(deck[26:39]), in_order(deck[39:])

    def turn_seeds(self, hand_number: int) -> Sequence[int]:
        """A hand's seeds, sixteen a seat: for thirteen tricks, the bid, the blind nil and the exchange."""
        return array("I", _SEEDS.unpack(self._stream(b"seed", hand_number, _SEEDS.size)))

    def _stream(self, purpose: bytes, hand_number: int, size: int) -> bytes:
        return hashlib.shake_256(self.key + purpose + struct.pack(">QQ", self.number, hand_number)).digest(
            size
        )
