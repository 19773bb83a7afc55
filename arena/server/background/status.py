"""What each background process is doing, in a file that the organiser's page reads."""

import contextlib
import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from arena.files.writing import write_whole
from arena.league.folder import Folder
from arena.user_messages.text import one_line

_log = logging.getLogger(__name__)

Task: TypeAlias = Literal["uploads", "playing", "pages"]


@dataclass(frozen=True, slots=True)
class Status:
    doing: str = "Starting"
    problem: str | None = None


class StatusFile:
    def __init__(self, folder: Folder, task: Task) -> None:
        self._task = task
        self._path: Path = folder.serving / f"{task}.json"
        self._last: Status | None = None

    def read(self) -> Status:
        try:
            return Status(**json.loads(self._path.read_bytes()))
        except (OSError, ValueError):
            return Status()

    def say(self, doing: str, problem: str | None = None) -> None:
        """Write down what the task is doing. A new problem is also logged."""
        if (status := Status(doing, problem and one_line(problem))) == self._last:
            return
        if status.problem and status.problem != (self._last and self._last.problem):
            _log.warning("warning: %s: %s", self._task, status.problem)
        self._last = status
        with contextlib.suppress(OSError):  # The problem may be a full disk.
            write_whole(self._path, json.dumps(asdict(status)))
