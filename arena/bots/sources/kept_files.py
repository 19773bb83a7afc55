"""Where an entry's pinned content is kept, and making it ready to play.

A trusted entry's folder has `source/`, and `built/` if it has a build step. An image's has `image.tar`.
"""

import os
import shutil
from pathlib import Path
from typing import cast

from arena.bots.entry import Entry
from arena.bots.program import ImageProgram, Program, Transport
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.images import ensure_loaded
from arena.bots.sources.manifest import build, local_program, read_manifest
from arena.bots.sources.reference import reference_digest, reference_program
from arena.errors import InputError, MachineError

SOURCE = "source"
ARCHIVE = "image.tar"


def entry_program(kept_bots: Path, entry: Entry) -> Program:
    if entry.kind == "reference":
        if entry.digest != reference_digest(entry.location):
            raise InputError(
                f"this arena has another version of {entry.location} than {entry.label}; name it without @"
            )
        return reference_program(entry.location)
    if entry.kind == "image":
        return ImageProgram(
            entry.digest, cast(Transport, entry.transport), kept_bots / entry.location / ARCHIVE
        )
    return local_program(_built(source_of(kept_bots, entry), entry.name))


def source_of(kept_bots: Path, entry: Entry) -> Path:
    """The folder that holds a trusted entry's files."""
    kept = kept_bots / entry.location
    if not (kept / SOURCE).is_dir():
        raise MachineError(f"the files of {entry.label} are missing from {kept}; restore them, or retire it")
    return kept / SOURCE


def ready_program(kept_bots: Path, entry: Entry) -> Program:
    """An entry's program. A pruned image is loaded again here, so that each worker need not load it."""
    program = entry_program(kept_bots, entry)
    return ensure_loaded(find_engine(), program) if isinstance(program, ImageProgram) else program


def _built(source: Path, shown_as: str) -> Path:
    if not read_manifest(source).build:
        return source
    built, done = source.with_name("built"), source.with_name("built.done")
    # A build may hold absolute paths, so a league that has moved builds again.
    if not done.exists() or done.read_bytes() != os.fsencode(built):
        shutil.rmtree(built, ignore_errors=True)
        shutil.copytree(source, built)
        build(built, shown_as)
        done.write_bytes(os.fsencode(built))
    return built
