"""The filter of a search for games, and searching a record file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, TypeVar

from arena.records.label import Label
from arena.records.line_up import half_points
from arena.records.packing import bids_and_tricks
from arena.records.reading import read_games
from arena.records.record import FaultKind, GameRecord
from arena.records.result import GameResult
from arena.rules.scoring import NIL
from arena.rules.seats import SEATS, partner_of, partnership_of
from arena.user_messages.errors import InputError, suggestion

_Kept = TypeVar("_Kept")
RESULTS = ("loss", "draw", "win")
"""A game's result, indexed by the half points that it gives."""


@dataclass(frozen=True, slots=True)
class GameFilter:
    """A game passes the filter if one of its seats meets all of these conditions."""

    bot: str | None = None
    opponent: str | None = None
    partner: str | None = None
    result: Literal["win", "draw", "loss"] | None = None
    fault: bool = False
    fault_kind: FaultKind | None = None
    failed_nil: bool = False

    @property
    def named(self) -> list[str]:
        return [bot for bot in (self.bot, self.opponent, self.partner) if bot is not None]

    def seats(self, players: Sequence[str], result: GameResult) -> list[int]:
        """The seats that pass every test that can be made without the game's record."""
        return [
            seat
            for seat in SEATS
            if _has_name(players[seat], self.bot)
            and _has_name(players[partner_of(seat)], self.partner)
            and any(_has_name(other, self.opponent) for other in players[1 - partnership_of(seat) :: 2])
            and self.result in (None, RESULTS[half_points(result.winner, partnership_of(seat))])
            and (seat == result.fault_seat or not (self.fault or self.fault_kind))
        ]

    def admits(self, game: GameRecord) -> bool:
        if self.result and game.ending == "stopped":
            return False
        if self.fault_kind and not (game.fault and game.fault.kind == self.fault_kind):
            return False
        return bool(self.failed_nils(game) if self.failed_nil else self._seats_in(game))

    def failed_nils(self, game: GameRecord) -> list[int]:
        """The hands, counted from 1, in which a matching seat bid nil and took a trick."""
        seats = self._seats_in(game)
        return [
            number
            for number, (bids, tricks) in enumerate(bids_and_tricks(game.packed_hands), 1)
            if NIL in bids and any(bids[seat] == NIL and tricks[seat] for seat in seats)
        ]

    def _seats_in(self, game: GameRecord) -> list[int]:
        return self.seats(game.players, GameResult(game.winner, game.fault.seat if game.fault else None))


def games_in_file(path: Path, wanted: GameFilter) -> Iterator[GameRecord]:
    bots: set[str] = set()
    for game in read_games(path):
        bots.update(game.players)
        if wanted.admits(game):
            yield game
    for name in wanted.named:
        if not any(_has_name(bot, name) for bot in bots):
            raise InputError(f"no bot named '{name}' plays in {path}; {suggestion(name, sorted(bots))}")


def game_in_file(path: Path, game_id: str) -> GameRecord:
    for game in read_games(path):
        if game.id == game_id:
            return game
    raise InputError(f"there is no game '{game_id}' in {path}; list them with `arena games --record {path}`")


def _has_name(label: str, name: str | None) -> bool:
    return name in (None, label, Label.parse(label).name)


def first_games(
    found: Iterable[GameRecord], limit: int | None, keep: Callable[[GameRecord], _Kept]
) -> tuple[list[_Kept], bool]:
    """Apply `keep` to the first `limit` games. Also return whether there are more games."""
    kept = [keep(game) for game in islice(found, limit and limit + 1)]
    return kept[:limit], limit is not None and len(kept) > limit
