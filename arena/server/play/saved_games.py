"""A person's game is its seed and its moves, kept in a file, so it survives a reload and a restart."""

import contextlib
import hashlib
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from arena.files.writing import write_whole
from arena.matches.human_game import one_off_table
from arena.records.line_up import LineUp
from arena.records.record import Fault
from arena.referee.table import Table
from arena.rules.deals import match_key, secret_from_seed
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS

DAYS_KEPT = 7
MOST_GAMES = 2000
MOST_GAMES_EACH = 10

_PERSON_DIGITS = 12
_GAME_ID = re.compile("[0-9a-f]{36}")


def person_key(identity: str) -> str:
    """What the ids of one person's games begin with."""
    return hashlib.sha256(f"play {identity}".encode(errors="replace")).hexdigest()[:_PERSON_DIGITS]


def person_of(game_id: str) -> str:
    return game_id[:_PERSON_DIGITS]


def new_game_id(person: str) -> str:
    return person + secrets.token_hex(12)


@dataclass(frozen=True, slots=True)
class SavedGame:
    id: str
    has_account: bool
    """If so, only that account may open it. A visitor's game is open to whoever has its address."""
    seat: int
    line_up: LineUp
    rules: Rules
    seed: str
    moves: tuple[bool | int | tuple[int, ...], ...] = ()
    """Every seat's, forced ones too."""
    fault: Fault | None = None
    was_left: bool = False

    @property
    def players(self) -> tuple[str, str, str, str]:
        return self.line_up.players(0)

    @property
    def table_ids(self) -> list[int]:
        """The id by which each seat's bot knows the game. It is the same at every request."""
        secret = secret_from_seed(self.seed + self.id)
        return [int.from_bytes(match_key(secret, f"table {seat}")) % (2**31 - 1) + 1 for seat in SEATS]

    def dealt(self) -> Table:
        """The table before its first move."""
        return one_off_table(self.rules, self.line_up, self.seed, self.table_ids)

    def table(self) -> Table:
        """The table as it is now."""
        game = (table := self.dealt()).game
        for move in self.moves:
            game.make(move)
        if self.fault:
            table.fault = self.fault
            game.forfeit()
        elif self.was_left:
            game.ending = "stopped"
        return table


_FORMAT = TypeAdapter(SavedGame)


class SavedGames:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, game_id: str) -> SavedGame | None:
        try:
            return (
                _FORMAT.validate_json(self._file(game_id).read_bytes())
                if _GAME_ID.fullmatch(game_id)
                else None
            )
        except (FileNotFoundError, ValidationError):  # A power cut can leave an empty file.
            return None

    def of_person(self, person: str) -> list[SavedGame]:
        """Their games, with the last one played first."""
        return [game for file in self._files(person) if (game := self.find(file.stem))]

    def save(self, game: SavedGame) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(self._file(game.id), _FORMAT.dump_json(game).decode())

    def add(self, game: SavedGame) -> None:
        """Save a new game, and delete the oldest that are over the limits."""
        self.save(game)
        for file in (*self._files(person_of(game.id))[MOST_GAMES_EACH:], *self._files("")[MOST_GAMES:]):
            file.unlink(missing_ok=True)

    def delete(self, game: SavedGame) -> None:
        self._file(game.id).unlink(missing_ok=True)

    def _file(self, game_id: str) -> Path:
        return self.folder / f"{game_id}.json"

    def _files(self, person: str) -> list[Path]:
        """The files that are still kept, newest first. Older ones are deleted."""
        times = {}
        for file in self.folder.glob(f"{person}*.json"):
            with contextlib.suppress(FileNotFoundError):
                if (changed := file.stat().st_mtime) < time.time() - DAYS_KEPT * 86_400:
                    file.unlink()
                else:
                    times[file] = changed
        return sorted(times, key=times.__getitem__, reverse=True)
