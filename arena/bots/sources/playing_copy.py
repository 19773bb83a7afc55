"""A temporary copy of an author's bot, so that a long match is not changed by edits or builds meanwhile."""

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from arena.bots.program import LocalProgram
from arena.bots.sources.listing import is_litter, is_venv
from arena.bots.sources.manifest import read_manifest
from arena.bots.sources.snapshot import files_digest, is_left_out


def playing_copy(source: Path, program: LocalProgram) -> LocalProgram:
    """The program of a built file or folder, in a copy that lasts until the arena exits.

    What is no part of the bot, such as a cache or the folder next door, is linked and not copied. Whatever
    the bot writes in or beside the copy, such as a profile, goes to the real folder at the end.
    """
    assert program.folder
    folder, scratch = program.folder.resolve(), Path(tempfile.mkdtemp(prefix="spades-arena-bot-")).resolve()
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    copy = scratch / (folder.name or "bot")
    for neighbour in folder.parent.iterdir() if os.access(folder.parent, os.R_OK) else ():
        if neighbour.name != copy.name:
            _link(neighbour, scratch / neighbour.name)
    ignore = [] if source.is_file() else read_manifest(folder).ignore
    _mirror(folder, copy, _part_of_script(source) if source.is_file() else _part_of_folder(folder))
    times = dict(_file_times(copy))
    atexit.register(_return_written_files, scratch, folder.parent, times)
    # Two builds of one source need not be the same, so the digest leaves them out.
    digest = files_digest(
        copy, [file for file in times if not _ignored_parent(file.relative_to(copy), ignore)]
    )
    command = ("python", str(copy / source.name)) if source.is_file() else program.command
    return replace(program, folder=copy, command=command, digest=digest)


def _part_of_folder(folder: Path) -> Callable[[Path], bool]:
    """Make a test for the files that `submit` would take, and the built ones that the command runs."""
    manifest = read_manifest(folder)
    executable, *arguments = words = [Path(word) for word in manifest.command]
    # A command such as `npm start` may run anything that was built.
    runs_any_output = bool(manifest.build) and not any(
        _ignored_parent(word, manifest.ignore) for word in words
    )

    def is_part(path: Path) -> bool:
        if is_litter(path.name) or is_venv(path):
            return False
        within = path.relative_to(folder)
        if runs_any_output or not (output := _ignored_parent(within, manifest.ignore)):
            return True
        # A compiled program is one file among its compiler's caches. A script or a jar needs its neighbours.
        return executable.is_relative_to(within) or any(each.is_relative_to(output) for each in arguments)

    return is_part


def _ignored_parent(path: Path, ignore: list[str]) -> Path | None:
    """The highest folder of this relative path that `ignore` leaves out, or else the path itself if it is."""
    downwards = [*reversed(path.parents[:-1]), path]
    return next((each for each in downwards if is_left_out(each.as_posix(), ignore)), None)


def _part_of_script(script: Path) -> Callable[[Path], bool]:
    """Make a test for what a lone file may import, and the files that it names."""
    text = script.read_bytes()

    def is_part(path: Path) -> bool:
        if path.is_dir():
            return (path / "__init__.py").is_file()
        return path.suffix == ".py" or os.fsencode(path.name) in text

    return is_part


def _mirror(folder: Path, copy: Path, is_part: Callable[[Path], bool]) -> None:
    copy.mkdir()
    for path in folder.iterdir():
        if not (os.access(path, os.R_OK) and is_part(path)):
            if path.name != "__pycache__":
                _link(path, copy / path.name)
        elif path.is_file():
            shutil.copy2(path, copy / path.name)
        elif path.is_dir() and not path.is_symlink():
            _mirror(path, copy / path.name, is_part)
        else:
            _link(path, copy / path.name)


def _link(path: Path, link: Path) -> None:
    if sys.platform != "win32":
        link.symlink_to(path)
    elif path.is_dir():  # On Windows only an administrator may make a symbolic link.
        import _winapi

        _winapi.CreateJunction(str(path), str(link))


def _file_times(copy: Path) -> Iterator[tuple[Path, int]]:
    """Each file of the copy, with the time of its last change. Links are not followed."""
    for path in copy.iterdir():
        if path.resolve() == path and path.name != "__pycache__":
            yield from _file_times(path) if path.is_dir() else [(path, path.stat().st_mtime_ns)]


def _return_written_files(copy: Path, folder: Path, times_at_start: dict[Path, int]) -> None:
    for path, time in _file_times(copy):
        if time != times_at_start.get(path) and path.is_file():
            (target := folder / path.relative_to(copy)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
