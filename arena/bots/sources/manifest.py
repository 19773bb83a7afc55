"""A bot as source: a folder with a `bot.toml` or a `bot.py`, or a lone Python file."""

import hashlib
import os
import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

from pydantic import Field, PlainValidator

from arena.bots.options import OptionValue, checked_options
from arena.bots.program import LocalProgram, Transport, runnable
from arena.bots.sources.build_runner import run_build
from arena.bots.sources.listing import is_ordinary_file
from arena.bots.sources.main_script import main_script, starting_command
from arena.bots.sources.start_advice import advice_for, start_advice
from arena.files.config_file import Section, parse_config, read_text
from arena.user_messages.errors import InputError

MANIFEST = "bot.toml"
DOCKERFILE = "Dockerfile"
WITHOUT_DOCKERFILE = (
    "its Dockerfile is not built, so if it needs that, give the organiser an image "
    "(`docker build -t NAME . && docker save NAME -o bot.tar`), or add --dockerfile if you trust it"
)

_Word = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Manifest(Section):
    name: str | None = None
    command: Annotated[list[_Word], Field(min_length=1)] = []  # noqa: RUF012 (pydantic copies a default)
    """If a Python bot gives none, `read_manifest` makes one up."""
    build: list[_Word] = []  # noqa: RUF012
    build_stamp: Annotated[str, Field(pattern=r"^[^\x00]*\.stamp$")] | None = None
    """A file in which the arena notes a build, so as to skip `build` until a file of the bot changes."""
    env: dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], _Word] = {}  # noqa: RUF012
    transport: Transport = "grpc"
    runtime: str | None = None
    """The image that it is built and run on in the sandbox. By default, that of its language."""
    ignore: list[str] = []  # noqa: RUF012
    """Files and folders that are not part of the bot, such as a build's output."""
    options: Annotated[dict[str, OptionValue], PlainValidator(checked_options)] = {}  # noqa: RUF012


def read_manifest(folder: Path) -> Manifest:
    """The folder's `bot.toml`. A Python bot needs no `command` in it, or no such file at all."""
    file = folder / MANIFEST
    manifest = parse_config(read_text(file) if file.is_file() else "", Manifest, str(file))
    if manifest.command:
        return manifest
    script = main_script(folder)
    # Then a script in `src/` can import what lies at the top.
    env = {} if script.parent == folder else {"PYTHONPATH": "."}
    return manifest.model_copy(
        update={"command": starting_command(folder, script), "env": env | manifest.env}
    )


def settings_beside(script: Path) -> str:
    """The text of the `bot.toml` beside a lone Python file. One with a `command` is the whole folder's."""
    file = script.with_name(MANIFEST)
    text = read_text(file) if is_ordinary_file(file) else ""
    return "" if re.search(r"""^\s*["']?command["']?\s*=""", text, re.MULTILINE) else text


def local_program(source: Path, packages: Path | None = None) -> LocalProgram:
    """The program of a file or folder, which can import from the folder `packages`."""
    source = source.absolute()
    if source.is_file():
        command = ("python", str(source))
        manifest = parse_config(settings_beside(source), Manifest, str(source.with_name(MANIFEST)))
        advice = start_advice(source.parent, command)
        return LocalProgram(
            command, source.parent, manifest.env, manifest.transport, manifest.options, advice=advice
        )
    manifest = read_manifest(source)
    env, advice = _environment(manifest, packages), advice_for(source, manifest.command)
    return LocalProgram(
        tuple(manifest.command), source, env, manifest.transport, manifest.options, advice=advice
    )


def _environment(manifest: Manifest, packages: Path | None) -> dict[str, str]:
    if packages is None:
        return manifest.env
    before = manifest.env.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
    return manifest.env | {"PYTHONPATH": os.pathsep.join(filter(None, [before, str(packages)]))}


def build(source: Path, shown_as: str, packages: Path | None = None) -> None:
    """Run a folder's `build`, if it has one. With no `build_stamp`, the tool decides what has changed."""
    if source.is_file() or not (manifest := read_manifest(source)).build:
        return
    manifest = manifest.model_copy(update={"env": _environment(manifest, packages)})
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
        command = runnable(tuple(manifest.build), source.absolute())
        done = run_build(command, shown_as, source, os.environ | manifest.env)
    except OSError as error:
        fix = start_advice(source, manifest.build) or "is it installed?"
        raise InputError(
            f"cannot build {shown_as}: cannot run `{manifest.build[0]}` ({error.strerror}); {fix}"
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
