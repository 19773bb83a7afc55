"""A copy of a bot's source that later edits cannot reach, and its digest."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from arena.bots.sources.manifest import MANIFEST, read_manifest
from arena.errors import InputError

MAX_FILES = 20_000
"""Folders count too."""
MAX_DEPTH = 64

# `.arena` holds a league's secret, and a bot's folder is often the league's too.
_NEVER = {
    ".arena",
    ".git",
    ".venv",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".DS_Store",
}
_LEAGUE_FILES = ("league.toml", "leaderboards")


def snapshot(source: Path, target: Path, limit_mb: int) -> str:
    """Copy a folder or a Python file to the new folder `target`, and return the copy's digest."""
    files = {"bot.py": source} if source.is_file() else _listed(source)
    if sum(file.stat().st_size for file in files.values()) > limit_mb * 2**20:
        raise InputError(f"{source} is over the limit of {limit_mb:,} MB (sandbox.image_mb)")
    target.mkdir(parents=True)
    for name, file in files.items():
        copy = target / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        copy.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)
    if source.is_file():
        (target / MANIFEST).write_text('command = ["python", "bot.py"]\n')
        (target / MANIFEST).chmod(0o644)
    # The sandbox's user must be able to read the copy, whatever our umask.
    for folder, _, _ in os.walk(target):
        Path(folder).chmod(0o755)
    return folder_digest(target)


def is_litter(path: Path) -> bool:
    return path.name in _NEVER


def folder_digest(folder: Path) -> str:
    listing = []
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
            listing.append((path.relative_to(folder).as_posix(), bool(path.stat().st_mode & 0o100), content))
    return "sha256:" + hashlib.sha256(json.dumps(sorted(listing)).encode()).hexdigest()


def _listed(folder: Path) -> dict[str, Path]:
    ignore = read_manifest(folder).ignore if (folder / MANIFEST).is_file() else []
    patterns = [*_LEAGUE_FILES, *(pattern.removeprefix("./").strip("/") for pattern in ignore)]
    files = {}
    for count, path in enumerate(_walk(folder, folder, patterns), 1):
        if path.is_file():
            files[path.relative_to(folder).as_posix()] = path
        if count > MAX_FILES:
            raise InputError(
                f"{folder} holds over {MAX_FILES:,} files; list the spare ones under `ignore` in {MANIFEST}"
            )
    return files


def _walk(top: Path, folder: Path, patterns: list[str]) -> Iterator[Path]:
    for path in folder.iterdir():
        name = path.relative_to(top).as_posix()
        if path.name in _NEVER or any(fnmatch(name, pattern) for pattern in patterns):
            continue
        if path.is_symlink():
            # Following a stranger's link could copy any file of the organiser's into the bot.
            real = Path(os.path.realpath(path))
            inside = real.is_relative_to(top.resolve()) and not _NEVER & set(
                real.relative_to(top.resolve()).parts
            )
            if not inside or not real.is_file():
                raise InputError(
                    f"{path} is a link, and not to one of the bot's own files; "
                    f"replace it with a copy, or list it under `ignore` in {MANIFEST}"
                )
        if name.count("/") >= MAX_DEPTH:
            raise InputError(f"{top} has folders nested over {MAX_DEPTH} deep; flatten them")
        yield path
        if path.is_dir():
            yield from _walk(top, path, patterns)
