"""The folder in which a league keeps each layer of its images once, under the hash of its content."""

import contextlib
import hashlib
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.files.writing import write_whole
from arena.user_messages.errors import MachineError

SHARED = "shared"
LIST_SUFFIX = ".list"


@dataclass(frozen=True, slots=True)
class SharedFiles:
    """A folder of layers. New ones wait in `draft` until `keep`, so a refused bot adds none."""

    folder: Path
    draft: Path

    @staticmethod
    def beside(entry_folder: Path) -> "SharedFiles":
        """The shared files, as the entry whose own folder is `entry_folder` sees them."""
        return SharedFiles(entry_folder.parent / SHARED, entry_folder / "draft")

    def path(self, name: str) -> Path:
        if (found := self._find(name)) is None:
            raise MachineError(f"{self.folder / name} is missing; restore it, or submit its bots again")
        return found

    @contextlib.contextmanager
    def scratch_file(self) -> Iterator[Path]:
        """A place to write a file, on the same disk. It is deleted unless it is given to `add`."""
        self.draft.mkdir(parents=True, exist_ok=True)
        file = self.draft / f"{secrets.token_hex(8)}.part"
        try:
            yield file
        finally:
            file.unlink(missing_ok=True)

    def add(self, file: Path) -> str:
        """Take a scratch file, unless its content is here already, and return its name."""
        with file.open("rb") as content:
            name = hashlib.file_digest(content, "sha256").hexdigest()
        if self._find(name) is None:
            file.replace(self.draft / name)
        return name

    def remember(self, key: str, names: Sequence[str]) -> None:
        """Note which files make up something that is slow to get, such as a runtime."""
        write_whole(self.draft / f"{key}{LIST_SUFFIX}", "\n".join(names))

    def recall(self, key: str) -> list[str] | None:
        listing = self._find(f"{key}{LIST_SUFFIX}")
        names = listing.read_text(encoding="utf-8").split() if listing else []
        return names if names and all(map(self._find, names)) else None

    def keep(self) -> None:
        if self.draft.is_dir():
            self.folder.mkdir(exist_ok=True)
            for file in self.draft.iterdir():
                file.replace(self.folder / file.name)
            self.draft.rmdir()

    def _find(self, name: str) -> Path | None:
        return next((path for path in (self.folder / name, self.draft / name) if path.is_file()), None)
