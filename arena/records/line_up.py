"""Who plays a match, and where they sit."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

Side: TypeAlias = tuple[str, str]
"""The labels of two partners."""

Partnerships: TypeAlias = Literal["twins", "mixed", "teams"]
"""The ways in which a league gives bots their partners."""

LEGS = (0, 1)


class LineUp(NamedTuple):
    a: Side
    b: Side

    @staticmethod
    def from_players(players: Sequence[str], leg: int) -> "LineUp":
        north, east, south, west = players
        return LineUp((east, west), (north, south)) if leg else LineUp((north, south), (east, west))

    @staticmethod
    def of_twins(a: str, b: str) -> "LineUp":
        return LineUp(_side(a, a), _side(b, b))

    @staticmethod
    def parse(text: str) -> "LineUp":
        """Read a line-up of a league's entries from its text, such as `a@1+a@1 vs b@2+b@2`."""
        (a, a_partner), (b, b_partner) = (side.split("+") for side in text.split(" vs "))
        return LineUp(_side(a, a_partner), _side(b, b_partner))

    def __str__(self) -> str:
        return f"{'+'.join(self.a)} vs {'+'.join(self.b)}"

    def deal_label(self, deal_digests: Mapping[str, str]) -> str:
        """The text from which a league derives this match's key. It can never change: see docs/proof.md."""
        digests = (f"{bot}={deal_digests[bot]}" for bot in self.bots if bot in deal_digests)
        return " ".join([str(self), *digests])

    @property
    def id(self) -> str:
        return hashlib.sha256(str(self).encode(errors="surrogateescape")).hexdigest()[:12]

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.a + self.b))

    def is_among(self, labels: Container[str]) -> bool:
        return all(bot in labels for bot in self.a + self.b)

    def players(self, leg: int) -> tuple[str, str, str, str]:
        """The labels by seat. Side `a` is North-South in leg 0, and East-West in leg 1."""
        (north, south), (east, west) = (self.b, self.a) if leg else (self.a, self.b)
        return north, east, south, west


@lru_cache(maxsize=2**14)
def _side(bot: str, partner: str) -> Side:
    """A large league's matches share their sides, which would otherwise take much of its memory."""
    return bot, partner


def side_of(partnership: int, leg: int) -> int:
    """The side that sits as this partnership in this leg: 0 for `a`, and 1 for `b`."""
    return partnership ^ leg


def half_points(winner: int | None, leg: int) -> int:
    """What a game gives side `a`: 2 for a win, 1 for a draw and 0 for a loss."""
    if winner is None:
        return 1
    return 2 if side_of(winner, leg) == 0 else 0
