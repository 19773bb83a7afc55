"""Where an entry's pinned content is kept, and making it ready to play.

A trusted entry's folder has `source/`, and `built/` if it has a build step. A sandboxed one's has
`image.json`, which names files in the folder `shared/` beside it; or, from release 0.1.0, a whole
`image.tar`. Either kind has `requirements.lock` if it has packages, and `options.json` if it was
submitted with `--option`.
"""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import cast

from arena.bots.entry import Entry
from arena.bots.images.kept import KEPT_IMAGE, KeptImage, ensure_loaded
from arena.bots.images.shared_files import SHARED
from arena.bots.options import checked_options
from arena.bots.program import ImageProgram, LocalProgram, Program, Transport
from arena.bots.sandbox.engine import find_engine
from arena.bots.sources.manifest import build, local_program, read_manifest
from arena.bots.sources.reference import reference_digest, reference_program
from arena.bots.sources.requirements import installed_packages
from arena.errors import InputError, MachineError

SOURCE = "source"
ARCHIVE = "image.tar"
LOCK = "requirements.lock"
OPTIONS = "options.json"


def entry_program(kept_bots: Path, entry: Entry) -> Program:
    if entry.kind == "reference":
        if entry.digest != reference_digest(entry.location):
            raise InputError(
                f"this arena has another version of {entry.location} than {entry.label}; name it without @"
            )
        return reference_program(entry.location)
    entry.require_files()
    program, file = _kept_program(kept_bots, entry), kept_bots / entry.location / OPTIONS
    if not file.exists():
        return program
    try:
        return replace(program, options={**program.options, **checked_options(json.loads(file.read_bytes()))})
    except ValueError:
        raise MachineError(f"{file} is damaged; restore it from a copy, or submit its bot again") from None


def _kept_program(kept_bots: Path, entry: Entry) -> LocalProgram | ImageProgram:
    kept = kept_bots / entry.location
    if entry.kind == "image":
        transport = cast(Transport, entry.transport)
        if (kept / KEPT_IMAGE).exists():
            return KeptImage.read(kept / KEPT_IMAGE).program(transport, kept / KEPT_IMAGE)
        return ImageProgram(entry.digest, transport, kept / ARCHIVE)
    source, packages = source_of(kept_bots, entry), None
    if (kept / LOCK).exists():
        packages = installed_packages((kept / LOCK).read_text(encoding="utf-8"), source, entry.name)
    return local_program(_built(source, entry.name, packages), packages)


def pinned_paths(kept_bots: Path, entry: Entry) -> list[Path]:
    """All the files and folders that an entry needs. A build is not one, since it may hold its own path."""
    kept = kept_bots / entry.location
    paths = [kept / (ARCHIVE if entry.kind == "image" else SOURCE)]
    if (kept / KEPT_IMAGE).exists():
        parts = dict.fromkeys(KeptImage.read(kept / KEPT_IMAGE).parts)
        paths = [*(kept_bots / SHARED / part for part in parts), kept / KEPT_IMAGE]
    if missing := next((path for path in paths if not path.exists()), None):
        raise MachineError(f"the files of {entry.label} are missing from {missing.parent}; restore them")
    return [*paths, *(kept / name for name in (LOCK, OPTIONS) if (kept / name).exists())]


def source_of(kept_bots: Path, entry: Entry) -> Path:
    """The folder that holds a trusted entry's files."""
    kept = kept_bots / entry.location
    if not (kept / SOURCE).is_dir():
        raise MachineError(f"the files of {entry.label} are missing from {kept}; restore them, or retire it")
    return kept / SOURCE


def ready_program(kept_bots: Path, entry: Entry) -> Program:
    """An entry's program. An image that the engine has lost is loaded again here, and not by each worker."""
    program = entry_program(kept_bots, entry)
    return ensure_loaded(find_engine(), program) if isinstance(program, ImageProgram) else program


def _built(source: Path, shown_as: str, packages: Path | None) -> Path:
    if not read_manifest(source).build:
        return source
    built, done = source.with_name("built"), source.with_name("built.done")
    # A build may hold absolute paths, so a league that has moved builds again.
    if not done.exists() or done.read_bytes() != os.fsencode(built):
        shutil.rmtree(built, ignore_errors=True)
        shutil.copytree(source, built)
        build(built, shown_as, packages)
        done.write_bytes(os.fsencode(built))
    return built
