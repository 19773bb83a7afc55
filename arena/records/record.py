"""A finished game."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from arena.records.line_up import LineUp, half_points
from arena.records.packing import count_hands, last_hand, unpack_hands
from arena.rules.game import Ending, PlayedHand
from arena.rules.ruleset import Rules

FaultKind: TypeAlias = Literal["illegal", "timeout", "crash", "protocol", "no-start"]

CUT_OFF = "was cut off"
"""How a fault's reason begins when the bot had failed so often that it was not asked."""

_GAME_ID = re.compile(r"([0-9a-f]+)-([0-9]{1,9})-([01])")


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a seat forfeited. `reason` and `output` are for the bot's author, and no export holds them."""

    seat: int
    kind: FaultKind
    reason: str = field(default="", compare=False)
    output: str = field(default="", compare=False)

    @property
    def was_not_asked(self) -> bool:
        return self.reason.startswith(CUT_OFF)


@dataclass(frozen=True, slots=True)
class GameRecord:
    line_up: LineUp
    board: int
    leg: int
    rules: Rules
    packed_hands: bytes = field(repr=False)
    ending: Ending
    winner: int | None
    """The winning partnership, or `None` for a draw."""
    fault: Fault | None
    voided_game: "GameRecord | None" = field(default=None, kw_only=True)
    """The forfeit that this game was played in place of. Only an export, `verify` and `replay` look it up."""
    deal_digests: Mapping[str, str] | None = field(default=None, kw_only=True, compare=False)
    """The `deal_digest` of each of its entries that has one, by label, if that was looked up."""
    picked: bool = field(default=False, kw_only=True, compare=False)
    """Whether it was kept as an example, such as a worst board, and so is no fair sample of its match."""

    @property
    def deal_label(self) -> str:
        return self.line_up.deal_label(self.deal_digests or {})

    @property
    def id(self) -> str:
        return game_id(self.line_up, self.board, self.leg)

    @property
    def players(self) -> tuple[str, str, str, str]:
        return self.line_up.players(self.leg)

    @property
    def hands(self) -> list[PlayedHand]:
        """The game's hands, which are unpacked again on each use."""
        return unpack_hands(self.packed_hands)

    @property
    def scores(self) -> tuple[int, int]:
        """The partnerships' scores when the game ended."""
        return last_hand(self.packed_hands).scores

    @property
    def hands_played(self) -> int:
        return count_hands(self.packed_hands)

    @property
    def half_points(self) -> int:
        return half_points(self.winner, self.leg)


PlayedBoard: TypeAlias = tuple[GameRecord, GameRecord]
"""The two games of a board, in order of leg."""


def game_id(line_up: LineUp, board: int, leg: int) -> str:
    return f"{line_up.id}-{board}-{leg}"


def read_game_id(text: str) -> tuple[str, int, int] | None:
    """The match's id, the board and the leg, or `None` if this is no game's id."""
    parts = _GAME_ID.fullmatch(text)
    return (parts[1], int(parts[2]), int(parts[3])) if parts else None
