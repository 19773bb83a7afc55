"""Listing the files that were sent, within limits, and without what is never part of a bot."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from arena.user_messages.errors import InputError

MAX_FILES = 20_000
"""The most files and folders in one bot."""
MAX_DEPTH = 64
VENV_MARK = "pyvenv.cfg"

# `.arena` holds a league's secret, and a bot's folder is often the league's too.
_NEVER = {
    ".arena",
    ".git",
    ".venv",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    *(".DS_Store", "__MACOSX", ".Spotlight-V100", ".Trashes", ".fseventsd", "Icon\r"),
    *("Thumbs.db", "desktop.ini", "Desktop.ini", "$RECYCLE.BIN", "System Volume Information"),
}
_DOCUMENT_ENDINGS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".txt", ".html", ".png", ".jpg", ".jpeg")
_LARGEST_CODE_BYTES = 2**18
_MOST_CODE_FILES = 100


def is_litter(name: str) -> bool:
    """Whether a file or folder is never part of a bot, wherever it lies."""
    return name in _NEVER or name.startswith("._") or name.endswith(":Zone.Identifier")


def is_venv(path: Path) -> bool:
    return not path.is_symlink() and (path / VENV_MARK).is_file()


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def is_document(path: Path) -> bool:
    return path.name.lower().endswith(_DOCUMENT_ENDINGS)


def is_ordinary_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def is_tooling(path: Path) -> bool:
    """Whether this belongs to an editor or a package manager, and so is no place to look for a bot."""
    return path.name == "node_modules" or path.name.startswith(".") or is_venv(path)


def code_in(files: Iterable[Path]) -> bytes:
    """The text of a bot's programs and settings, in which to look for the names of the files that it uses."""
    small = (each for each in files if is_ordinary_file(each) and each.stat().st_size < _LARGEST_CODE_BYTES)
    code = sorted((each for each in small if not is_document(each)), key=lambda each: not is_python(each))
    return b"\n".join(each.read_bytes() for each in code[:_MOST_CODE_FILES])


def levels_of(folder: Path, shown_as: str) -> Iterator[list[Path]]:
    """What is in the folder, then what is in its folders, and so on down."""
    folders, room = [folder], MAX_FILES
    for _ in range(MAX_DEPTH):
        inside = (path for each in folders for path in each.iterdir())
        level = list(islice((path for path in inside if not is_litter(path.name)), room + 1))
        yield level
        if (room := room - len(level)) < 0:
            raise InputError(f"{shown_as} holds over {MAX_FILES:,} files; send only the bot's own")
        folders = [path for path in level if path.is_dir() and not (path.is_symlink() or is_tooling(path))]
