"""Submitting a bot: pin it, try it, enter it. A bot that does not get in changes nothing."""

import contextlib
import secrets
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.entry import Entry
from arena.bots.sources.kept_files import entry_program
from arena.bots.sources.naming import ATTACH, default_name
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.errors import InputError
from arena.league.entries.pinning import Submission
from arena.league.entries.versions import enter, is_same, known_entries, refuse_if_closed
from arena.league.folder import Folder
from arena.league.names import checked_name
from arena.league.opening import open_league
from arena.matches.check import CheckReport, check_bot


@dataclass(frozen=True, slots=True)
class Submitted:
    entry: Entry | None
    """The entry, or `None` if the bot failed its check."""
    check: CheckReport | None
    """The check's report, or `None` if this content is already the name's newest version."""


def submit(
    folder: Folder, source: str, name: str | None, trusted: bool, build_args: Sequence[str] = ()
) -> Submitted:
    _, settings = folder.read_settings()
    if folder.database.exists():
        with open_league(folder) as league, league.database.reading() as session:
            refuse_if_closed(session)
    entries = known_entries(folder)
    name = _free_name(default_name(source) if name is None else name, source, entries)
    newest = next((entry for entry in reversed(entries) if entry.name == name), None)

    with _new_kept_folder(folder) as kept:
        candidate = Submission(source, name, trusted, settings.sandbox, build_args).pin(kept, entries)
        report = None
        if newest is None or not is_same(newest, candidate):
            program = entry_program(folder.kept_bots, candidate)
            report = check_bot(
                program, settings.rules.to_check(), settings.clock.resolved(), settings.sandbox
            )
            if report.problem:
                return Submitted(None, report)
        with open_league(folder, create=True) as league, league.database.writing() as session:
            return Submitted(enter(session, candidate), report)


def _free_name(name: str, source: str, entries: Sequence[Entry]) -> str:
    try:
        checked_name(name)
    except ValueError as error:
        raise InputError(f"{error}; give one with --name") from None
    if name.lower() in (ATTACH, *REFERENCE_BOTS) and name != source:
        raise InputError(f"the name '{name}' is the arena's own; give another with --name")
    if twin := next(
        (entry.name for entry in entries if entry.name.lower() == name.lower() and entry.name != name), None
    ):
        raise InputError(
            f"'{name}' differs from the entry '{twin}' only in case; use --name {twin}, or another name"
        )
    return name


@contextlib.contextmanager
def _new_kept_folder(folder: Folder) -> Iterator[Path]:
    """A new folder for a bot's files, removed unless an entry comes to use it. A build cannot be moved."""
    made = [path for path in (folder.private, folder.path) if not path.exists()]
    kept = folder.kept_bots / secrets.token_hex(6)
    folder.make_private()
    kept.mkdir(parents=True)
    try:
        yield kept
    finally:
        if all(entry.location != kept.name for entry in known_entries(folder)):
            shutil.rmtree(kept, ignore_errors=True)
            with contextlib.suppress(OSError):  # They stay if anything else is in them.
                folder.kept_bots.rmdir()
                if made and not folder.has_league:
                    (folder.private / ".gitignore").unlink()
                    for path in made:
                        path.rmdir()
