"""What an entry is made of, and making it ready to play.

An entry is everything in its folder under `.arena/bots/`, with the layers in `shared/` that its `image.json`
names. `entry_files` lists that folder, so a new kind of file goes wherever an entry is copied.

| In the folder       | Holds                                                                |
|---------------------|----------------------------------------------------------------------|
| `source/`           | a trusted bot's files. Its `bot.toml` has its command and variables  |
| `image.json`        | a sandboxed bot's runtime, packages, files, command and variables    |
| `image.tar`         | a whole image in place of `image.json`, as release 0.1.0 stored them |
| `requirements.lock` | the exact versions of its packages                                   |
| `options.json`      | the values that `--option` gave                                      |
"""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import cast

from arena.bots.entry import Entry
from arena.bots.images.shared_files import SHARED
from arena.bots.images.stored_image import IMAGE_FILE, StoredImage, ensure_loaded
from arena.bots.options import Options, checked_options
from arena.bots.program import ImageProgram, LocalProgram, Program, Transport
from arena.bots.sandbox.engine import find_engine
from arena.bots.sources.manifest import build, local_program, read_manifest
from arena.bots.sources.reference import reference_digest, reference_program
from arena.bots.sources.requirements import installed_packages
from arena.user_messages.errors import InputError, MachineError

SOURCE = "source"
ARCHIVE = "image.tar"
LOCK = "requirements.lock"
OPTIONS = "options.json"
# A build may hold its own path, so each machine and each league makes it again.
_BUILT, _BUILT_MARK = "built", "built.done"


def entry_program(bots_folder: Path, entry: Entry) -> Program:
    if entry.kind == "reference":
        if entry.digest != reference_digest(entry.location):
            raise InputError(
                f"this arena has another version of {entry.location} than {entry.label}; name it without @"
            )
        return reference_program(entry.location)
    entry.require_files()
    program = _stored_program(bots_folder, entry)
    return replace(program, options={**program.options, **entry_options(bots_folder, entry)})


def entry_options(bots_folder: Path, entry: Entry) -> Options:
    """The values that `--option` gave an entry, in place of its defaults."""
    file = bots_folder / entry.location / OPTIONS
    try:
        return checked_options(json.loads(file.read_bytes())) if file.exists() else {}
    except ValueError:
        raise MachineError(f"{file} is damaged; restore it from a copy, or submit its bot again") from None


def _stored_program(bots_folder: Path, entry: Entry) -> LocalProgram | ImageProgram:
    entry_folder = bots_folder / entry.location
    if entry.kind == "image":
        transport = cast(Transport, entry.transport)
        if (entry_folder / IMAGE_FILE).exists():
            return StoredImage.read(entry_folder / IMAGE_FILE).program(transport, entry_folder / IMAGE_FILE)
        return ImageProgram(entry.digest, transport, entry_folder / ARCHIVE)
    source, packages = entry_folder / SOURCE, None
    if not source.is_dir():
        raise _missing(entry, source)
    if (entry_folder / LOCK).exists():
        packages = installed_packages((entry_folder / LOCK).read_text(encoding="utf-8"), source, entry.name)
    return local_program(_built(source, entry.name, packages), packages)


def entry_files(bots_folder: Path, entry: Entry) -> list[Path]:
    """Every file and folder that another machine or league needs to play the entry, shared layers first."""
    folder = bots_folder / entry.location
    layers = shared_layers(folder)
    needed = SOURCE if entry.kind == "trusted" else IMAGE_FILE if layers else ARCHIVE
    if missing := next((path for path in (*layers, folder / needed) if not path.exists()), None):
        raise _missing(entry, missing)
    return [*layers, *sorted(path for path in folder.iterdir() if path.name not in (_BUILT, _BUILT_MARK))]


def shared_layers(folder: Path) -> list[Path]:
    """The files in `shared/` that the entry with this folder needs."""
    parts = StoredImage.read(folder / IMAGE_FILE).parts if (folder / IMAGE_FILE).exists() else []
    return [folder.with_name(SHARED) / part for part in dict.fromkeys(parts)]


def _missing(entry: Entry, path: Path) -> MachineError:
    return MachineError(
        f"the files of {entry.label} are missing from {path.parent}; restore them, or retire it"
    )


def ready_program(bots_folder: Path, entry: Entry) -> Program:
    """An entry's program. An image that the engine has lost is loaded again here, and not by each worker."""
    program = entry_program(bots_folder, entry)
    return ensure_loaded(find_engine(), program) if isinstance(program, ImageProgram) else program


def _built(source: Path, shown_as: str, packages: Path | None) -> Path:
    if not read_manifest(source).build:
        return source
    built, done = source.with_name(_BUILT), source.with_name(_BUILT_MARK)
    # A build may hold absolute paths, so a league that has moved builds again.
    if not done.exists() or done.read_bytes() != os.fsencode(built):
        shutil.rmtree(built, ignore_errors=True)
        shutil.copytree(source, built)
        build(built, shown_as, packages)
        done.write_bytes(os.fsencode(built))
    return built
