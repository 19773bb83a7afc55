"""A bot as source: a folder with a `bot.toml`, or a lone Python file."""

import hashlib
import os
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

from pydantic import Field, PlainValidator

from arena.bots.options import OptionValue, checked_options
from arena.bots.program import LocalProgram, Transport, with_own_python
from arena.bots.sources.build_output import run_build
from arena.config_file import Section, read_config
from arena.errors import InputError

MANIFEST = "bot.toml"

_Word = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Manifest(Section):
    name: str | None = None
    command: Annotated[list[_Word], Field(min_length=1)]
    build: list[_Word] = []  # noqa: RUF012 (pydantic copies a default)
    build_stamp: Annotated[str, Field(pattern=r"^[^\x00]*\.stamp$")] | None = None
    """A file in which the arena notes a build, so as to skip `build` until a file of the bot changes."""
    env: dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], _Word] = {}  # noqa: RUF012
    transport: Transport = "grpc"
    ignore: list[str] = []  # noqa: RUF012
    """Files and folders that are not part of the bot, such as a build's output."""
    options: Annotated[dict[str, OptionValue], PlainValidator(checked_options)] = {}  # noqa: RUF012


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        fix = "add one with the bot's `command`"
        if (folder / "Dockerfile").is_file():
            fix += ", or run its Dockerfile: use --sandbox, or submit without --trusted"
        raise InputError(f"{folder} has no {MANIFEST}; {fix}")
    return read_config(folder / MANIFEST, Manifest)


def local_program(source: Path) -> LocalProgram:
    source = source.absolute()
    if source.is_file():
        return LocalProgram(("python", str(source)), source.parent)
    manifest = read_manifest(source)
    return LocalProgram(tuple(manifest.command), source, manifest.env, manifest.transport, manifest.options)


def build(source: Path, shown_as: str) -> None:
    """Run a folder's `build`, if it has one. With no `build_stamp`, the tool decides what has changed."""
    if source.is_file() or not (manifest := read_manifest(source)).build:
        return
    if manifest.build_stamp is None:
        _run_build(source, manifest, shown_as)
        return
    stamp = source / manifest.build_stamp
    state = _state(source, [manifest.build_stamp, *manifest.ignore])
    if not stamp.is_file() or stamp.read_bytes() != state:
        stamp.unlink(missing_ok=True)
        _run_build(source, manifest, shown_as)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_bytes(state)


def _run_build(source: Path, manifest: Manifest, shown_as: str) -> None:
    try:
        done = run_build(with_own_python(tuple(manifest.build)), shown_as, source, os.environ | manifest.env)
    except OSError as error:
        raise InputError(
            f"cannot build {shown_as}: cannot run `{manifest.build[0]}` ({error.strerror}); is it installed?"
        ) from None
    if done.returncode:
        raise InputError(f"cannot build {shown_as}: `{' '.join(manifest.build)}` failed", done.stdout)


def _state(source: Path, ignore: list[str]) -> bytes:
    """A hash of the sizes and times of a bot's files."""
    # Times, not contents: after an edit is undone, the output may still be of a build made by hand.
    patterns = [".arena", ".git", *(pattern.removeprefix("./").strip("/") for pattern in ignore)]

    def counts(path: Path) -> bool:
        return path.exists() and not any(
            fnmatch(path.relative_to(source).as_posix(), each) for each in patterns
        )

    state = hashlib.sha256()
    for parent, folders, files in os.walk(source, followlinks=True):
        folders[:] = sorted(name for name in folders if counts(Path(parent, name)))
        for path in filter(counts, (Path(parent, name) for name in sorted(files))):
            status = path.stat()
            state.update(
                ascii(
                    (path.relative_to(source), status.st_size, status.st_ctime_ns, status.st_mtime_ns)
                ).encode()
            )
    return state.hexdigest().encode()
