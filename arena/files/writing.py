"""Writing a file so that a crash or a full disk never leaves half of it, and the user's cache."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeAlias

FileText: TypeAlias = str | Iterator[str]
"""A file's text, whole or in pieces."""


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: FileText) -> None:
    with replacing(path) as file:
        file.writelines([text] if isinstance(text, str) else text)


def user_cache() -> Path:
    """Where the arena keeps what it can make again, and what belongs to no league."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "spades-arena"
