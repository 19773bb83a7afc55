"""Where a league keeps its files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.files.config_file import read_text
from arena.files.writing import write_whole
from arena.league.settings import TEMPLATE, Settings, changed
from arena.user_messages.errors import InputError

STANDINGS = "leaderboard.json"
ROUNDS = "rounds"
"""The folder, beside the standings, that holds a folder of standings for each closed round."""


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path

    @property
    def settings_file(self) -> Path:
        return self.path / "league.toml"

    @property
    def private(self) -> Path:
        return self.path / ".arena"

    @property
    def database(self) -> Path:
        return self.private / "league.db"

    @property
    def bots_folder(self) -> Path:
        return self.private.absolute() / "bots"

    @property
    def uploads(self) -> Path:
        return self.private.absolute() / "uploads"

    @property
    def peoples_games(self) -> Path:
        return self.private.absolute() / "play"

    @property
    def serving(self) -> Path:
        """The folder of the server's pages, locks and address, all of which it can make again."""
        return self.private.absolute() / "serving"

    def task_lock(self, task: str) -> Path:
        """The lock file that is held by whoever does one of the server's tasks, such as `uploads`."""
        return self.serving / f"{task}.lock"

    @property
    def logs(self) -> Path:
        return self.private / "logs"

    def log_file(self, label: str) -> Path:
        return self.logs / f"{label}.log"

    @property
    def has_league(self) -> bool:
        return self.settings_file.exists() or self.database.exists()

    def read_settings(self, changes: Mapping[str, object] | None = None) -> tuple[str, Settings]:
        """The text and the settings of `league.toml` with these changes, or of the default file if none."""
        if self.database.exists() and not self.settings_file.exists():
            raise InputError(
                f"{self.settings_file} is missing; restore it, or write a new one with `arena init`"
            )
        text = read_text(self.settings_file) if self.has_league else TEMPLATE
        return changed(text, changes or {}, str(self.settings_file))

    def make_private(self) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (ignore := self.private / ".gitignore").exists():
            write_whole(ignore, "*\n")
