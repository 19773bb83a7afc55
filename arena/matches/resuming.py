"""Going on with a comparison that ended undecided, when it is given more boards and the same record.

The record holds neither the bots' digests nor a second table's hands, so the rest is in the user's cache.
"""

import hashlib
import pickle
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from arena.bots.program import Program
from arena.files.writing import user_cache
from arena.matches.compare import Comparison
from arena.matches.estimates import Estimate
from arena.ratings.sequential import SequentialTest

_UNREADABLE = OSError, EOFError, pickle.UnpicklingError, AttributeError, ImportError


@dataclass(frozen=True, slots=True)
class Resuming:
    estimate: Estimate | Comparison
    test: SequentialTest
    record: Path

    def restore(self, boards: int) -> bool:
        """Give the estimate the boards that were played, if nothing has changed and it is to have more."""
        # A cache that is missing, cut short or from another arena only means playing the boards again.
        with suppress(*_UNREADABLE), self._file.open("rb") as file:
            if (
                file.readline() == self._identity()
                and (state := pickle.load(file))["score"].outcomes.boards < boards
            ):
                vars(self.estimate).update(state)
                return True
        return False

    def save(self) -> None:
        state = vars(copy(self.estimate))
        del state["match"]
        with suppress(OSError):
            if self.record.is_file() and not self.estimate.match.is_attached:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.write_bytes(self._identity() + pickle.dumps(state))

    @property
    def _file(self) -> Path:
        return user_cache() / "comparisons" / _hashed(self.record.resolve())

    def _identity(self) -> bytes:
        """A line that changes with the record, and with whatever could change a game or the verdict."""
        match = self.estimate.match
        with self.record.open("rb") as file:
            games = hashlib.file_digest(file, "sha256").hexdigest()
        bots = {label: _what_plays(program) for label, program in match.programs.items()}
        setting = match.line_ups, match.seed, replace(match.terms, tables=1), self.test
        return f"{_hashed((version('spades-arena'), type(self.estimate), games, bots, setting))}\n".encode()


def _what_plays(program: Program) -> object:
    """An author's bot plays from a new copy each time, so its digest stands for it."""
    return (program.digest, program.options) if program.digest else replace(program, logs=None)


def _hashed(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
