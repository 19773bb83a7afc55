"""Submitting a bot: pin it, try it, enter it. A bot that does not get in changes no entry."""

import contextlib
import errno
import secrets
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.entry import Entry
from arena.bots.sources.naming import ATTACH, default_name, kind_of_source
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.league.course.entrants import find_entrant, names_kept
from arena.league.course.lateness import (
    as_first_sent,
    is_late,
    reason_to_keep_out,
    time_received,
)
from arena.league.course.latest_submission import is_same_file, superseding_receipt, waiting_receipts
from arena.league.course.roster import known_roster
from arena.league.course.senders import gathered, with_its_sender
from arena.league.entries.pinning import Candidate, Pinning
from arena.league.entries.prune import in_progress
from arena.league.entries.recheck import rules_text
from arena.league.entries.submission import Route, Stage, Submission, Submitted
from arena.league.entries.versions import (
    enter,
    is_same,
    known_entries,
    refuse_case_twin,
    refuse_if_barred,
    refuse_if_closed,
)
from arena.league.folder import Folder
from arena.league.names import checked_name
from arena.league.opening import League, open_league, read_league
from arena.league.settings import Settings
from arena.matches.check import CheckReport, check_bot
from arena.records.label import Label
from arena.store.database import Reading, Writing
from arena.store.entrants import entrant_with_name
from arena.store.entries import all_entries, newest_entries, playing_entries
from arena.store.measurements import add_costs
from arena.store.submissions import (
    PassedCheck,
    Receipt,
    add_receipt,
    all_receipts,
    late_entries,
    receipts_by_label,
)
from arena.user_messages.errors import BAD_PATH_ERRORS, InputError, RejectedError
from arena.user_messages.text import one_line, printable

_KEPT_CHARACTERS = 16_000


def submit(
    folder: Folder, submission: Submission, reached: Callable[[Stage], None] = lambda stage: None
) -> Submitted:
    """Enter one bot if it passes its check. One that cannot be read or built raises `InputError`."""
    _, settings = folder.read_settings()
    _admit(folder, settings, submission)
    entries = known_entries(folder)
    # A bot that is waiting can be accepted by its name, as an entry can be brought back by its own.
    accepted = _waiting(_known_receipts(folder, submission.source)) if submission.accept_late else None
    waiting_late = (
        [replace(accepted.late_entry, name=submission.source)] if accepted and accepted.late_entry else []
    )

    def named(default: str) -> str:
        name = _current_name(
            folder, default if submission.name is None else submission.name, submission.route
        )
        # Anyone can write a classmate's name in `bot.toml`.
        is_self_named = submission.name is None and default != default_name(submission.source)
        if is_self_named and name in (each.bot for each in known_roster(folder)):
            raise InputError(
                f"only its bot.toml says that {submission.shown_as} is {name}'s; say whose it is with --name"
            )
        return _free_name(folder, name, submission, entries)

    reached("building")
    with (
        _new_folder(folder) as new,
        gathered(submission) as source,
        Pinning(
            replace(submission, source=source), named, settings, new.path, [*entries, *waiting_late]
        ).candidate() as candidate,
    ):
        name, report, is_new_here = candidate.entry.name, None, False
        receipts = _known_receipts(folder, name)
        sent, entry = as_first_sent(_sent_by(folder, name, submission), candidate.entry, _waiting(receipts))
        origin = candidate.origin if source == sent.source else str(Path(sent.source).absolute())
        receipt = _receipt(settings, sent, replace(candidate, origin=origin))
        newest = next((each for each in reversed(entries) if each.name == name), None)
        is_changed = newest is None or not is_same(newest, entry)
        is_loaded_again = sent.route == "bulk" and any(is_same_file(each, receipt) for each in receipts)
        if newest and newest.retired and is_loaded_again and not is_changed:
            return Submitted(name, reason=f"{newest.label} was retired after it", is_superseded=True)
        # An earlier entry or a reference bot that the organiser names is never late, and never older.
        is_new_work = is_changed and candidate.entry.location == new.path.name
        later = superseding_receipt(receipts, receipt, sent) if is_new_work else None
        if is_changed and not later:
            program = candidate.program()
            reached("checking")
            report = check_bot(program, settings.rules.only(), settings.clock.resolved(), settings.sandbox)
            if report.problem:
                failure = report.problem.failure
                reason = one_line(f"it failed its check ({failure.kind}): it {failure.reason}")
                return Submitted(name, None, report, reason, failure.output, notes=candidate.notes)
            is_new_here = entry is candidate.entry
            entry = replace(entry, checked_rules=rules_text(settings.rules.resolved()))
            receipt = replace(receipt, check=_passed(report))

        entry = replace(entry, note=submission.note or entry.note)
        if accepted and candidate.entry.location != new.path.name:
            receipt = replace(accepted, name=name, reason=None, late_entry=None)
        with open_league(folder, create=True) as league, new.storing(league) as session:
            receipts = _receipts_of(session, name)  # Another command may have entered one during the check.
            if is_new_work and (later := later or superseding_receipt(receipts, receipt, sent)):
                return _leave_out(session, receipt, later, receipts)
            if is_new_work and (lateness := reason_to_keep_out(settings, sent)):
                submitted = _store_as_waiting(session, replace(receipt, reason=lateness, late_entry=entry))
            else:
                submitted = _enter(session, receipt, replace(candidate, entry=entry))
            if submitted.entry and report and report.cost:
                add_costs(session, {submitted.entry.label: report.cost})
            if is_new_here:  # Last, since layers that have joined the shared ones are not removed again.
                candidate.keep()
        return replace(submitted, check=report)


def submit_typed(folder: Folder, submission: Submission) -> Submitted:
    """As `submit`, for a source that the organiser names. If it is an entrant's, a refusal is stored too."""
    submission = _with_ids_as_names(folder, with_its_sender(folder, submission))
    bots = {each.bot for each in known_roster(folder)}
    try:
        submitted = submit(folder, submission)
    except InputError as error:
        if submission.name in bots and Path(submission.source).exists():
            refuse(folder, submission, str(error), error.details)
        raise
    return _with_refusal_stored(folder, submission, submitted) if submitted.name in bots else submitted


def submit_or_refuse(
    folder: Folder, submission: Submission, reached: Callable[[Stage], None] = lambda stage: None
) -> Submitted:
    """As `submit`, but whatever is the entrant's fault is a refusal, which is stored and returned."""
    try:
        submitted = submit(folder, submission, reached)
    except (InputError, RejectedError) as error:
        return refuse(folder, submission, str(error), error.details)
    except OSError as error:
        # The server wrote an upload itself, so if anything cannot be opened, that is not the entrant's doing.
        is_the_leagues = submission.route == "upload" and error.errno in (errno.EACCES, errno.ENOENT)
        if error.errno not in BAD_PATH_ERRORS or is_the_leagues:
            raise
        return refuse(folder, submission, f"cannot read {Path(error.filename or '').name}: {error.strerror}")
    return _with_refusal_stored(folder, submission, submitted)


def _with_refusal_stored(folder: Folder, submission: Submission, submitted: Submitted) -> Submitted:
    if not submitted.reason or submitted.is_waiting or submitted.is_superseded:
        return submitted
    stored = refuse(folder, replace(submission, name=submitted.name), submitted.reason, submitted.details)
    return replace(submitted, is_late=stored.is_late)


def refuse(folder: Folder, submission: Submission, reason: str, details: str = "") -> Submitted:
    """Store a refusal, with its reason and its time."""
    name, reason, details = submission.name or "", one_line(reason), kept_output(details)
    source, submission = (
        printable(str(Path(submission.source).absolute())),
        _sent_by(folder, name, submission),
    )
    with open_league(folder, create=True) as league, league.database.writing() as session:
        refuse_if_closed(session)
        at, late = time_received(league.settings, submission), is_late(league.settings, submission)
        add_receipt(session, Receipt(name, source, at, None, reason, details, late=late))
    return Submitted(name, reason=reason, details=details, is_late=late)


def kept_output(text: str) -> str:
    """The end of a build's or a check's output, which is all that is stored of it."""
    return printable(text[-_KEPT_CHARACTERS:])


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


def _admit(folder: Folder, settings: Settings, submission: Submission) -> None:
    """Refuse a submission that cannot be entered, whatever its files hold."""
    if submission.route == "upload":
        sent = _sent_by(folder, submission.name or "", submission)
        if lateness := reason_to_keep_out(settings, sent):
            raise RejectedError(lateness)
    if submission.route != "typed" and submission.name in settings.gauntlet:
        raise InputError(f"the name '{submission.name}' is the gauntlet's own; rename {submission.shown_as}")
    read_league(folder, lambda session: refuse_if_barred(session, submission.name or ""))


def _sent_by(folder: Folder, name: str, submission: Submission) -> Submission:
    """The submission under this bot's name, with its entrant's extension."""
    entrant = read_league(folder, lambda session: entrant_with_name(session, name))
    return replace(submission, name=name, extension=entrant.extension if entrant else None)


def _with_ids_as_names(folder: Folder, submission: Submission) -> Submission:
    """The submission with its bot's name in place of an id, in `--name` and in a source such as `007@1`."""
    source = Label.parse(submission.source)
    if not Path(submission.source).exists() and source.name in (each.id for each in known_roster(folder)):
        submission = replace(submission, source=str(source._replace(name=_current_name(folder, source.name))))
    return replace(submission, name=submission.name and _current_name(folder, submission.name))


def _current_name(folder: Folder, name: str, route: Route = "typed") -> str:
    """What this entrant's bot is called now. Only the organiser may name an entrant by an id."""
    find = find_entrant if route == "typed" else entrant_with_name
    entrant = read_league(folder, lambda session: find(session, name))
    return entrant.bot if entrant else name


def _known_receipts(folder: Folder, name: str) -> list[Receipt]:
    return read_league(folder, lambda session: _receipts_of(session, name)) or []


def _receipts_of(session: Reading, name: str) -> list[Receipt]:
    """All that the entrant with this bot has sent, under any of its names."""
    entrant = entrant_with_name(session, name)
    return all_receipts(session, entrant.key) if entrant else []


def _waiting(receipts: Sequence[Receipt]) -> Receipt | None:
    return next(iter(waiting_receipts(receipts).values()), None)


def _receipt(settings: Settings, sent: Submission, candidate: Candidate) -> Receipt:
    return Receipt(
        name=candidate.entry.name,
        source=printable(candidate.origin or ""),
        at=time_received(settings, sent),
        version=None,
        commit=candidate.commit,
        fingerprint=candidate.fingerprint,
        late=is_late(settings, sent),
    )


def _leave_out(session: Writing, receipt: Receipt, later: Receipt, receipts: Sequence[Receipt]) -> Submitted:
    reason = f"{Label(later.name, later.version)} was handed in after it, at {later.at}"
    if not any(is_same_file(each, receipt) for each in receipts):
        add_receipt(session, replace(receipt, reason=reason))
    return Submitted(receipt.name, reason=reason, is_superseded=True)


def _store_as_waiting(session: Writing, receipt: Receipt) -> Submitted:
    refuse_if_barred(session, receipt.name)
    add_receipt(session, receipt)
    return Submitted(receipt.name, reason=receipt.reason, is_late=True, is_waiting=True)


def _enter(session: Writing, receipt: Receipt, candidate: Candidate) -> Submitted:
    before = newest_entries(session).get(candidate.entry.name)
    earlier = before and receipts_by_label(session).get(before.label)
    entry = enter(session, candidate.entry)
    is_new = before is None or before.version != entry.version
    if source := receipt.source:
        add_receipt(session, replace(receipt, version=entry.version))
    return Submitted(
        entry.name,
        entry,
        replaced=before if is_new else None,
        replaced_source=earlier.source if is_new and earlier and earlier.source != source else None,
        identical_to=identical_entries(session)[entry.name],
        commit=candidate.commit,
        packages=candidate.packages,
        notes=candidate.notes,
        is_late=is_new and receipt.late,
    )


def _passed(report: CheckReport) -> PassedCheck:
    singly = report.move_times[False]
    return PassedCheck(
        turns=report.questions.total(),
        start_seconds=report.start_seconds,
        move_seconds=singly.seconds / max(1, singly.turns),
        slowest_seconds=max(each.slowest for each in report.move_times.values()),
        repeatable=bool(report.repeatable),
    )


def _free_name(folder: Folder, name: str, submission: Submission, entries: Sequence[Entry]) -> str:
    fix = "give another with --name" if submission.route == "typed" else f"rename {submission.shown_as}"
    try:
        checked_name(name)
    except ValueError as error:
        raise InputError(f"{error}; {fix}") from None
    if name.lower() in (ATTACH, *REFERENCE_BOTS):
        is_typed = (name, submission.route) == (submission.source, "typed")
        kind = kind_of_source(name, entries) if is_typed else "code"
        is_an_entrants = name.lower() in (read_league(folder, names_kept) or ())
        if is_an_entrants and kind == "reference":
            raise InputError(f"the name '{name}' is an entrant's in this league; {fix}")
        if not is_an_entrants and kind in ("code", "image"):
            raise InputError(f"the name '{name}' is the arena's own; {fix}")
    refuse_case_twin(name, [entry.name for entry in entries])
    return name


@dataclass
class _NewFolder:
    """The folder that a submission fills. A build cannot be moved, so this is its final place."""

    path: Path
    is_used: bool = False

    @contextlib.contextmanager
    def storing(self, league: League) -> Iterator[Writing]:
        """A transaction that may store an entry with this folder, which then stays."""
        try:
            with league.database.writing() as session:
                yield session
                # Before the commit, so that Ctrl-C just after it cannot delete an entry's files.
                stored = (*all_entries(session), *late_entries(session))
                self.is_used = any(entry.location == self.path.name for entry in stored)
        except Exception:
            self.is_used = False
            raise


@contextlib.contextmanager
def _new_folder(folder: Folder) -> Iterator[_NewFolder]:
    """A new folder for a bot's files. Removing it needs no database, which a full disk cannot open."""
    made = [path for path in (folder.private, folder.path) if not path.exists()]
    new = _NewFolder(folder.bots_folder / secrets.token_hex(6))
    try:
        folder.make_private()
        new.path.mkdir(parents=True)
        with in_progress(new.path):
            yield new
    finally:
        if not new.is_used:
            shutil.rmtree(new.path, ignore_errors=True)
            with contextlib.suppress(OSError):  # They stay if anything else is in them.
                folder.bots_folder.rmdir()
                if made and not folder.has_league:
                    (folder.private / ".gitignore").unlink()
                    for path in made:
                        path.rmdir()
