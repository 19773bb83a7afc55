"""Submitting a bot: pin it, try it, enter it. A bot that does not get in changes no entry."""

import contextlib
import secrets
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arena.bots.entry import Entry
from arena.bots.sources.naming import ATTACH
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.errors import BAD_PATH_ERRORS, InputError, RejectedError
from arena.league.entries.pinning import Candidate, pinned
from arena.league.entries.submission import Stage, Submission, Submitted
from arena.league.entries.versions import enter, is_same, known_entries, refuse_case_twin, refuse_if_closed
from arena.league.folder import Folder
from arena.league.names import checked_name
from arena.league.opening import open_league
from arena.matches.check import check_bot
from arena.store.database import Reading, Writing
from arena.store.entries import newest_entries, playing_entries
from arena.store.submissions import Receipt, add_receipt, receipts_by_label
from arena.text import one_line, printable

_KEPT_CHARACTERS = 16_000


def submit(
    folder: Folder, submission: Submission, reached: Callable[[Stage], None] = lambda stage: None
) -> Submitted:
    """Enter one bot if it passes its check. One that cannot be read or built raises `InputError`."""
    _, settings = folder.read_settings()
    if folder.database.exists():
        with open_league(folder) as league, league.database.reading() as session:
            refuse_if_closed(session)
    entries = known_entries(folder)

    def named(default: str) -> str:
        return _free_name(default if submission.name is None else submission.name, submission, entries)

    reached("building")
    with _new_kept_folder(folder) as kept, pinned(submission, named, settings, kept, entries) as candidate:
        entry, report = candidate.entry, None
        newest = next((each for each in reversed(entries) if each.name == entry.name), None)
        if newest is None or not is_same(newest, entry):
            program = candidate.program()
            reached("checking")
            report = check_bot(program, settings.rules.only(), settings.clock.resolved(), settings.sandbox)
            if report.problem:
                failure = report.problem.failure
                reason = one_line(f"it failed its check ({failure.kind}): it {failure.reason}")
                return Submitted(entry.name, None, report, reason, failure.output, notes=candidate.notes)
            candidate.keep()
        with open_league(folder, create=True) as league, league.database.writing() as session:
            return replace(_enter(session, submission, candidate), check=report)


def submit_or_refuse(
    folder: Folder, submission: Submission, reached: Callable[[Stage], None] = lambda stage: None
) -> Submitted:
    """As `submit`, but whatever is the entrant's fault is a refusal, which is stored and returned."""
    try:
        submitted = submit(folder, submission, reached)
    except (InputError, RejectedError) as error:
        return refuse(folder, submission, str(error), error.details)
    except OSError as error:
        if error.errno not in BAD_PATH_ERRORS:
            raise
        return refuse(folder, submission, f"cannot read {Path(error.filename or '').name}: {error.strerror}")
    if submitted.reason:
        refuse(folder, replace(submission, name=submitted.name), submitted.reason, submitted.details)
    return submitted


def refuse(folder: Folder, submission: Submission, reason: str, details: str = "") -> Submitted:
    """Store a refusal, with its reason and its time."""
    name, reason, details = submission.name or "", one_line(reason), printable(details[-_KEPT_CHARACTERS:])
    source = printable(str(Path(submission.source).absolute()))
    with open_league(folder, create=True) as league, league.database.writing() as session:
        add_receipt(session, Receipt(name, source, _time(submission), None, reason, details))
    return Submitted(name, reason=reason, details=details)


def identical_entries(session: Reading) -> dict[str, list[str]]:
    """For each name in play, the other names in play that have the same content."""
    receipts, names_by_content = receipts_by_label(session), defaultdict(list)
    for entry in playing_entries(session).values():
        receipt = receipts.get(entry.label)
        names_by_content[(receipt and receipt.fingerprint) or entry.source_digest].append(entry.name)
    return {
        name: [other for other in names if other != name]
        for names in names_by_content.values()
        for name in names
    }


def _enter(session: Writing, submission: Submission, candidate: Candidate) -> Submitted:
    before = newest_entries(session).get(candidate.entry.name)
    earlier = before and receipts_by_label(session).get(before.label)
    entry = enter(session, candidate.entry)
    is_new = before is None or before.version != entry.version
    source = candidate.origin and printable(candidate.origin)
    if source:
        receipt = Receipt(entry.name, source, _time(submission), entry.version)
        add_receipt(session, replace(receipt, commit=candidate.commit, fingerprint=candidate.fingerprint))
    return Submitted(
        entry.name,
        entry,
        replaced=before if is_new else None,
        replaced_source=earlier.source if is_new and earlier and earlier.source != source else None,
        identical_to=identical_entries(session)[entry.name],
        commit=candidate.commit,
        packages=candidate.packages,
        notes=candidate.notes,
    )


def _time(submission: Submission) -> str:
    return submission.received.isoformat(timespec="seconds")


def _free_name(name: str, submission: Submission, entries: Sequence[Entry]) -> str:
    fix = "give another with --name" if submission.route == "typed" else f"rename {submission.shown_as}"
    try:
        checked_name(name)
    except ValueError as error:
        raise InputError(f"{error}; {fix}") from None
    if name.lower() in (ATTACH, *REFERENCE_BOTS) and (name, submission.route) != (submission.source, "typed"):
        raise InputError(f"the name '{name}' is the arena's own; {fix}")
    refuse_case_twin(name, [entry.name for entry in entries])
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
