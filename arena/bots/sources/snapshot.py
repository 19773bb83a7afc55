"""A copy of a bot's source that later edits cannot reach, and its digest."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from arena.bots.sources.listing import MAX_DEPTH, MAX_FILES, is_litter, is_venv
from arena.bots.sources.manifest import DOCKERFILE, MANIFEST, read_manifest, settings_beside
from arena.bots.sources.start_advice import lfs_advice
from arena.user_messages.errors import InputError

_LEAGUE_FILES = ("league.toml", "leaderboards")


def is_left_out(name: str, ignore: list[str]) -> bool:
    """Whether this path within a bot's folder is a league's, or matches `ignore` in its `bot.toml`."""
    return any(fnmatch(name, pattern.removeprefix("./").strip("/")) for pattern in (*_LEAGUE_FILES, *ignore))


def snapshot(
    source: Path, target: Path, limit_mb: int, note: Callable[[str], None] = lambda note: None
) -> str:
    """Copy a folder or a Python file to the new folder `target`, and return the copy's digest."""
    paths = {"bot.py": source} if source.is_file() else _listed(source, note)
    files = {name: path for name, path in paths.items() if path.is_file()}
    if sum(file.stat().st_size for file in files.values()) > limit_mb * 2**20:
        raise InputError(f"{source} is over the limit of {limit_mb:,} MB (sandbox.image_mb)")
    # The sandbox's user must be able to read the copy, whatever our umask.
    for folder in (target, *(target / name for name, path in paths.items() if path.is_dir())):
        folder.mkdir(parents=True)
        folder.chmod(0o755)
    programs = _programs(source)
    for name, file in files.items():
        shutil.copyfile(file, target / name)
        (target / name).chmod(0o755 if file.stat().st_mode & 0o100 or name in programs else 0o644)
    if source.is_file():
        settings = f'command = ["python", "bot.py"]\n{settings_beside(source)}'
        (target / MANIFEST).write_text(settings, encoding="utf-8")
        (target / MANIFEST).chmod(0o644)
    if advice := lfs_advice(target):
        note(f"{advice}.")
    return folder_digest(target)


def folder_digest(folder: Path) -> str:
    return files_digest(folder, folder.rglob("*"))


def files_digest(folder: Path, paths: Iterable[Path]) -> str:
    return _digest(_listing(folder, paths))


def fingerprint(folder: Path) -> str:
    """Hash a bot without its name or its files' modes, to find entrants who sent the same work."""
    files = [(name, content) for name, _, content in _listing(folder, folder.rglob("*")) if name != MANIFEST]
    has_manifest = (folder / MANIFEST).is_file() or not (folder / DOCKERFILE).is_file()
    return _digest([files, has_manifest and read_manifest(folder).model_dump(exclude={"name"})])


def _listing(folder: Path, paths: Iterable[Path]) -> list[tuple[str, bool, str]]:
    """Each file's name, whether it may be run, and its hash. An empty folder has no hash."""
    listing = []
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if path.is_file():
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
            listing.append((name, bool(path.stat().st_mode & 0o100), content))
        elif not any(path.iterdir()):
            listing.append((name, False, ""))
    return sorted(listing)


def _digest(value: object) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _programs(source: Path) -> set[str]:
    """The bot's own files that its commands start. A zip made on Windows does not say that they may run."""
    if not (source / MANIFEST).is_file():
        return set()
    manifest = read_manifest(source)
    return {word.removeprefix("./") for word in (manifest.command[0], *manifest.build[:1]) if "/" in word}


def _listed(folder: Path, note: Callable[[str], None]) -> dict[str, Path]:
    """The files and folders to copy, by name. A folder comes before what is in it."""
    _require_own(folder, folder / MANIFEST)
    ignore = read_manifest(folder).ignore if (folder / MANIFEST).is_file() else []
    paths = list(islice(_walk(folder, folder, ignore, note), MAX_FILES + 1))
    if len(paths) > MAX_FILES:
        raise InputError(
            f"{folder} holds over {MAX_FILES:,} files; list the spare ones under `ignore` in {MANIFEST}"
        )
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _walk(top: Path, folder: Path, ignore: list[str], note: Callable[[str], None]) -> Iterator[Path]:
    for path in folder.iterdir():
        name = path.relative_to(top).as_posix()
        if is_litter(path.name) or is_left_out(name, ignore):
            continue
        if is_venv(path):
            note(f"{name}/ is a virtual environment, and is left out. List packages in requirements.txt.")
            continue
        _require_own(top, path)
        if name.count("/") >= MAX_DEPTH:
            raise InputError(f"{top} has folders nested over {MAX_DEPTH} deep; flatten them")
        yield path
        if path.is_dir():
            yield from _walk(top, path, ignore, note)


def _require_own(top: Path, path: Path) -> None:
    """Refuse a link that leads out of the bot, which could copy any of the organiser's files into it."""
    if not path.is_symlink():
        return
    real, top = Path(os.path.realpath(path)), top.resolve()
    if not (real.is_relative_to(top) and real.is_file()) or any(map(is_litter, real.relative_to(top).parts)):
        raise InputError(
            f"{path} is a link, and not to one of the bot's own files; "
            f"replace it with a copy, or list it under `ignore` in {MANIFEST}"
        )
