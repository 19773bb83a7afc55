"""Files that keep what each bot process prints and, if asked, every message to and from it."""

import re
from contextlib import suppress
from pathlib import Path

from arena.bots.transport.link import Link
from arena.protocol.json_line import json_line
from arena.protocol.wire import pb

MAX_FILE_MB = 100

_LONGEST_NAME = 60


class LogFile:
    """A file that is written as things happen, since its process may be killed. It has a limit of size."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._room = MAX_FILE_MB * 2**20

    def write(self, data: bytes) -> None:
        if self._room < 0:
            return
        self._room -= len(data)
        try:
            with self._path.open("ab") as file:
                file.write(
                    data if self._room >= 0 else b"\n[cut short at the limit of %d MB]\n" % MAX_FILE_MB
                )
        except OSError:
            self._room = -1  # A full disk must not stop the bot's pipe from being read, and cost it games.


def new_log(folder: Path, label: str) -> Path:
    """Make the next free file for a process of this bot, such as `mybot-3.log`."""
    name = re.sub(r"[^\w@=,.-]+", "_", label, flags=re.ASCII).strip("._-")[-_LONGEST_NAME:] or "bot"
    folder.mkdir(parents=True, exist_ok=True)
    number = len(list(folder.glob(f"{name}-*.log")))
    while True:
        number += 1
        with suppress(FileExistsError):
            (path := folder / f"{name}-{number}.log").touch(exist_ok=False)
            return path


class TracedLink:
    """A link that writes each message to a file, as a line of JSON."""

    def __init__(self, link: Link, file: LogFile, welcome: bytes) -> None:
        self._link, self._file = link, file
        self._welcome: bytes | None = welcome
        self._unwritten: list[pb.BotMessage | pb.RefereeMessage] = []

    def send(self, message: bytes) -> None:
        self._unwritten.append(pb.RefereeMessage.FromString(message))
        self._write()
        self._link.send(message)

    def receive(self, seconds: float) -> pb.BotMessage | None:
        # It is written later, when the bot's clock is not running.
        if (message := self._link.receive(seconds)) is not None:
            self._unwritten.append(message)
            if self._welcome:
                self._unwritten.append(pb.RefereeMessage.FromString(self._welcome))
                self._welcome = None
        return message

    def close(self) -> None:
        self._write()
        self._link.close()

    def _write(self) -> None:
        self._file.write(b"".join(map(json_line, self._unwritten)))
        self._unwritten.clear()
