"""Copying what was submitted into the league's folder, where no later edit or new tag changes it."""

import contextlib
import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.entry import Entry
from arena.bots.program import ImageProgram, Program
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.image_archive import rewrite_archive
from arena.bots.sandbox.image_build import build_bot_image
from arena.bots.sandbox.images import load_image, save_image, vetted
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.kept_files import ARCHIVE, SOURCE, entry_program
from arena.bots.sources.manifest import local_program
from arena.bots.sources.naming import default_name, entry_named, kind_of_source
from arena.bots.sources.reference import reference_entry
from arena.bots.sources.resolver import program_from_image
from arena.bots.sources.snapshot import snapshot
from arena.errors import InputError
from arena.league.entries.submission import Submission
from arena.league.settings import Settings


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    program: Callable[[], Program]
    origin: str | None = None
    keep: Callable[[], None] = lambda: None
    commit: str | None = None
    fingerprint: str | None = None
    packages: Sequence[str] = ()
    notes: Sequence[str] = ()


@contextlib.contextmanager
def pinned(
    sent: Submission, named: Callable[[str], str], settings: Settings, kept: Path, entries: Sequence[Entry]
) -> Iterator[Candidate]:
    source = sent.source if sent.route == "typed" else str(Path(sent.source).absolute())
    name = named(default_name(source))
    entry = _Pinning(source, name, sent.trusted, settings.sandbox, sent.build_args).pin(kept, entries)
    yield Candidate(entry, lambda: entry_program(kept.parent, entry), source)


@dataclass(frozen=True, slots=True)
class _Pinning:
    source: str
    name: str
    trusted: bool
    sandbox: Sandbox
    build_args: Sequence[str] = ()

    def pin(self, kept: Path, entries: Sequence[Entry]) -> Entry:
        """Copy the bot into the empty folder `kept`, and return the entry that it would be."""
        source, path = self.source, Path(self.source)
        match kind_of_source(source, entries):
            case "attach":
                raise InputError(
                    "an attached bot cannot be submitted, since nothing pins it; submit its folder or image"
                )
            case "reference":
                return reference_entry(source, self.name)
            case "entry":
                # Two entries may share their files, since kept files never change.
                return replace(entry_named(entries, source), name=self.name, version=1, retired=False)
            case "code":
                return self._pin_trusted(path, kept) if self.trusted else self._pin_built(path, kept, entries)
            case _ if self.trusted:
                raise InputError(
                    f"--trusted takes a Python file or a folder, and {source} is neither; "
                    "an image always runs in the sandbox"
                )
            case "archive":
                return self._pin_archive(path, kept)
            case "image":
                return self._pin_image(program_from_image(source, self.sandbox), kept)

    def _pin_trusted(self, path: Path, kept: Path) -> Entry:
        transport = local_program(path).transport
        return self._candidate(
            "trusted", snapshot(path, kept / SOURCE, self.sandbox.image_mb), kept, transport
        )

    def _pin_built(self, path: Path, kept: Path, entries: Sequence[Entry]) -> Entry:
        engine = find_engine()
        digest = snapshot(path, kept / SOURCE, self.sandbox.image_mb)
        if self.build_args:
            digest = "sha256:" + hashlib.sha256("\0".join([digest, *self.build_args]).encode()).hexdigest()
        newest = next((entry for entry in reversed(entries) if entry.name == self.name), None)
        if newest and (newest.kind, newest.source_digest) == ("image", digest):
            return newest
        image = build_bot_image(engine, kept / SOURCE, self.source, self.build_args)
        shutil.rmtree(kept / SOURCE)
        candidate = self._pin_image(vetted(engine, image, self.source, self.sandbox), kept)
        return replace(candidate, source_digest=digest)

    def _pin_image(self, program: ImageProgram, kept: Path) -> Entry:
        digest = save_image(find_engine(), program, kept / ARCHIVE, self.sandbox)
        return self._candidate("image", digest, kept, program.transport)

    def _pin_archive(self, path: Path, kept: Path) -> Entry:
        digest = rewrite_archive(path, kept / ARCHIVE, self.sandbox.image_mb)
        engine = find_engine()
        program = vetted(engine, load_image(engine, kept / ARCHIVE, self.source), self.source, self.sandbox)
        return self._candidate("image", digest, kept, program.transport)

    def _candidate(self, kind: str, digest: str, kept: Path, transport: str) -> Entry:
        return Entry(
            name=self.name,
            version=1,
            kind=kind,
            digest=digest,
            source_digest=digest,
            location=kept.name,
            transport=transport,
        )
