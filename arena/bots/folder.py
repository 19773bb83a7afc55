"""A bot as source: a folder with a `bot.toml`, or a lone Python file."""

import os
import subprocess
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.bots.program import LocalProgram, Transport, with_own_python
from arena.config_file import Section, read_config
from arena.errors import InputError

MANIFEST = "bot.toml"

_Word = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Manifest(Section):
    name: str | None = None
    command: Annotated[list[_Word], Field(min_length=1)]
    build: list[_Word] = []  # noqa: RUF012 (pydantic copies a default)
    env: dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], _Word] = {}  # noqa: RUF012
    transport: Transport = "grpc"
    ignore: list[str] = []  # noqa: RUF012
    """Files and folders that are not part of the bot, such as a build's output."""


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
    return LocalProgram(tuple(manifest.command), source, manifest.env, manifest.transport)


def build(source: Path, shown_as: str) -> None:
    """Run a folder's `build`, if it has one. Build tools know best what has changed."""
    if source.is_file() or not (manifest := read_manifest(source)).build:
        return
    try:
        done = subprocess.run(
            with_own_python(tuple(manifest.build)),
            cwd=source,
            env={**os.environ, **manifest.env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise InputError(
            f"cannot build {shown_as}: cannot run `{manifest.build[0]}` ({error.strerror}); is it installed?"
        ) from None
    if done.returncode:
        raise InputError(f"cannot build {shown_as}: `{' '.join(manifest.build)}` failed", done.stdout)
