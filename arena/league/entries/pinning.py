"""Copying what was submitted into the league's folder, where no later edit or new tag changes it."""

import contextlib
import filecmp
import hashlib
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.bots.entry import Entry
from arena.bots.images.from_source import ImageMaker, is_built_by_dockerfile
from arena.bots.images.layers import LARGE_FILE_BYTES
from arena.bots.images.shared_files import SharedFiles
from arena.bots.images.stored_image import IMAGE_FILE, StoredImage
from arena.bots.options import read_settings, written
from arena.bots.program import ImageProgram, Program, with_options
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.entry_files import LOCK, OPTIONS, SOURCE, entry_program
from arena.bots.sources.finding_the_bot import Unpacked, named_as_sent, open_source
from arena.bots.sources.layout import language_of
from arena.bots.sources.manifest import DOCKERFILE, MANIFEST, read_manifest
from arena.bots.sources.naming import default_name, entry_named, kind_of_source
from arena.bots.sources.reference import REFERENCE_BOTS, reference_entry
from arena.bots.sources.requirements import pins, resolve_locally
from arena.bots.sources.resolver import program_from_image
from arena.bots.sources.snapshot import fingerprint, snapshot
from arena.files.writing import write_whole
from arena.league.entries.submission import Submission
from arena.league.entries.versions import is_same
from arena.league.settings import Settings
from arena.user_messages.errors import InputError


@dataclass(frozen=True, slots=True)
class Candidate:
    """A bot that is ready to be checked, and the entry that it would be."""

    entry: Entry
    program: Callable[[], Program]
    keep: Callable[[], None] = lambda: None
    """Stores the bot's image in the league's folder. Call it once the bot has passed its check."""
    origin: str | None = None
    """The path, URL or image that was submitted, or `None` for an earlier entry or a reference bot."""
    commit: str | None = None
    fingerprint: str | None = None
    packages: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Pinning:
    sent: Submission
    named: Callable[[str], str]
    """Turns the bot's default name into its name."""
    settings: Settings
    entry_folder: Path
    entries: Sequence[Entry]
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    notes: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def candidate(self) -> Iterator[Candidate]:
        """Copy the bot into `entry_folder`, and build it. An image that is not kept is removed at the end."""
        with self.cleanup:
            with named_as_sent(self.entry_folder, self.sent.shown_as):
                candidate = self._pinned()
            yield candidate

    def _pinned(self) -> Candidate:
        source = self.sent.source
        kind = kind_of_source(source, self.entries) if self.sent.route == "typed" else "code"
        if kind == "attach":
            raise InputError(
                "an attached bot cannot be submitted, since nothing pins it; submit its folder or image"
            )
        if kind == "code":
            return self._with_options(self._from_file_or_repository())
        if self.sent.options and kind in ("reference", "entry"):
            raise InputError(
                f"--option takes a bot's source or image, and {source} is already pinned; "
                "submit its folder, archive or image with that option"
            )
        name = self.named(default_name(source))
        if kind == "entry" and source in REFERENCE_BOTS and name != source and self.sent.name:
            kind = "reference"
            self.notes.append(f"It is the reference bot. For the entry, write a version: {source}@1.")
        if kind == "reference":
            return self._ready(reference_entry(source, name))
        if kind == "entry":
            (earlier := entry_named(self.entries, source)).require_files()
            if Path(source).exists():
                self.notes.append(f"{source} is a retired entry. For the folder or file, write ./{source}.")
            # Two entries may share their files, since kept files never change.
            return self._ready(replace(earlier, name=name, version=1, retired=False))
        self._require_untrusted()
        maker, program = self._maker(), program_from_image(source, self.settings.sandbox)
        candidate = self._contained(name, maker, maker.saved(program), program)
        return self._with_options(replace(candidate, origin=source))

    def _with_options(self, candidate: Candidate) -> Candidate:
        """Make each value that is not its option's default a part of the entry, and of its digests."""
        if not (typed := self.sent.options):
            return candidate
        program, entry = candidate.program(), candidate.entry
        defaults = program.options
        values = read_settings(defaults, typed, self.sent.shown_as)
        if not (
            changed := {name: value for name, value in sorted(values.items()) if value != defaults[name]}
        ):
            return candidate
        write_whole(self.entry_folder / OPTIONS, text := json.dumps(changed) + "\n")
        self.notes.extend(f"It plays with {name} = {written(value)}." for name, value in changed.items())
        return replace(
            candidate,
            entry=replace(
                entry, digest=_mixed(entry.digest, text), source_digest=_mixed(entry.source_digest, text)
            ),
            program=lambda: with_options(entry.name, program, typed)[1],
            fingerprint=candidate.fingerprint and _mixed(candidate.fingerprint, text),
        )

    def _from_file_or_repository(self) -> Candidate:
        sent = self.sent
        if sent.name is not None:
            self.named(sent.name)  # Before anything slow.
        (scratch := self.entry_folder / "unpacked").mkdir()
        unpacked_bot = open_source(sent.source, scratch, self._sandbox, sent.shown_as, sent.route == "typed")
        self.notes.extend(unpacked_bot.notes)
        if not unpacked_bot.is_image:
            candidate = self._from_source(unpacked_bot)
        elif sent.route == "upload":
            raise InputError(f"{sent.shown_as} is a saved image; send the bot's source, as a zip")
        else:
            self._require_untrusted()
            name, maker = self.named(default_name(sent.source)), self._maker()
            candidate = self._contained(name, maker, *maker.from_archive(unpacked_bot.bot))
        shutil.rmtree(scratch)
        return replace(candidate, origin=unpacked_bot.origin, commit=unpacked_bot.commit)

    def _from_source(self, unpacked_bot: Unpacked) -> Candidate:
        copy = self.entry_folder / SOURCE
        digest = snapshot(unpacked_bot.bot, copy, self.settings.sandbox.image_mb, self.notes.append)
        own_name = read_manifest(copy).name if (copy / MANIFEST).is_file() else None
        name, content = self.named(own_name or default_name(self.sent.source)), fingerprint(copy)
        kind = "trusted" if self.sent.trusted else "image"
        if is_built_by_dockerfile(copy, self._sandbox):  # The same files on a runtime are another bot.
            digest, content = (_mixed(each, DOCKERFILE, *self.sent.build_args) for each in (digest, content))
        entry = Entry(name, 1, kind, digest, source_digest=digest, location=self.entry_folder.name)
        newest = next((each for each in reversed(self.entries) if each.name == name), None)
        if newest and is_same(newest, entry) and not self.sent.options:
            candidate = self._ready(newest)
        else:
            candidate = self._trusted(entry, copy) if self.sent.trusted else self._built(entry, copy)
        return replace(candidate, fingerprint=content)

    def _trusted(self, entry: Entry, copy: Path) -> Candidate:
        manifest = read_manifest(copy)
        earlier = (each for each in reversed(self.entries) if each.name == entry.name and not each.pruned)
        _share_large_files(copy, [self.entry_folder.with_name(each.location) / SOURCE for each in earlier])
        entry = replace(entry, transport=manifest.transport)
        lock = resolve_locally(copy, self.sent.shown_as) if language_of(copy, manifest) == "python" else ""
        if lock.strip():
            entry = replace(entry, digest=_mixed(entry.digest, lock))
        return replace(self._ready(entry), packages=self._pin_packages(lock))

    def _built(self, entry: Entry, copy: Path) -> Candidate:
        maker, lock = self._maker(), ""
        if is_built_by_dockerfile(copy, self._sandbox):
            program = maker.by_dockerfile(copy, self.sent.build_args)
            image = maker.saved(program)
        else:
            if (copy / DOCKERFILE).is_file():
                self.notes.append(f"Its {DOCKERFILE} is not used: it runs on a runtime.")
            image, program, packages = maker.on_runtime(copy)
            lock = packages.lock
            self.notes.extend(packages.notes)
        shutil.rmtree(copy)
        candidate = self._contained(entry.name, maker, image, program)
        entry = replace(candidate.entry, source_digest=entry.source_digest)
        return replace(candidate, entry=entry, packages=self._pin_packages(lock))

    def _contained(
        self, name: str, maker: ImageMaker, image: StoredImage, program: ImageProgram
    ) -> Candidate:
        image = replace(image, options=dict(program.options))

        def keep() -> None:
            maker.keep(image, program)
            image.write(self.entry_folder / IMAGE_FILE)

        entry = Entry(name, 1, "image", image.digest, image.digest, self.entry_folder.name, program.transport)
        return Candidate(entry, lambda: program, keep, notes=self.notes)

    def _ready(self, entry: Entry) -> Candidate:
        return Candidate(entry, lambda: entry_program(self.entry_folder.parent, entry), notes=self.notes)

    def _pin_packages(self, lock: str) -> list[str]:
        if lock.strip():
            write_whole(self.entry_folder / LOCK, lock)
        return pins(lock)

    def _maker(self) -> ImageMaker:
        settings, files = self.settings, SharedFiles.beside(self.entry_folder)
        maker = ImageMaker(find_engine(), settings.sandbox, settings.runtimes, files, self.sent.shown_as)
        self.cleanup.callback(maker.remove_made)
        return maker

    @property
    def _sandbox(self) -> Sandbox:
        """The league's `[sandbox]`, with `dockerfiles` as it stands for this submission."""
        sent, sandbox = self.sent, self.settings.sandbox
        allowed = (sent.dockerfile or sandbox.dockerfiles) and sent.route != "upload" and not sent.trusted
        return sandbox.model_copy(update={"dockerfiles": allowed})

    def _require_untrusted(self) -> None:
        if self.sent.trusted:
            raise InputError(
                f"--trusted takes source, and {self.sent.shown_as} is not; "
                "an image always runs in the sandbox"
            )


def _share_large_files(copy: Path, earlier_versions: Sequence[Path]) -> None:
    """Make each large file that an earlier version has a hard link to that one, if the disk allows it."""
    for file in [each for each in copy.rglob("*") if each.stat().st_size >= LARGE_FILE_BYTES]:
        for twin in (folder / file.relative_to(copy) for folder in earlier_versions):
            with contextlib.suppress(OSError):
                if twin.stat().st_mode == file.stat().st_mode and filecmp.cmp(file, twin, shallow=False):
                    (link := copy.with_name("link")).hardlink_to(twin)
                    link.replace(file)
                    break


def _mixed(digest: str, *more: str) -> str:
    return "sha256:" + hashlib.sha256("\0".join([digest, *more]).encode()).hexdigest()
