"""Which submissions are late, and what an extension changes about that."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from arena.bots.entry import Entry
from arena.league.course.latest_submission import waiting_receipts
from arena.league.entries.submission import Submission
from arena.league.entries.versions import enter, is_same
from arena.league.folder import Folder
from arena.league.settings import Settings
from arena.store.database import Writing
from arena.store.entrants import Entrant
from arena.store.roster import dropped_entrants
from arena.store.submissions import Receipt, all_receipts, amend_receipts


def time_received(settings: Settings, submission: Submission) -> str:
    """The submission's time in ISO 8601. It is in the deadline's zone, to be easy to compare with that."""
    zone = (settings.deadline or submission.received).tzinfo
    return submission.received.astimezone(zone).isoformat(timespec="seconds")


def extension_in_force(settings: Settings, extension: datetime | None) -> datetime | None:
    """An entrant's extension, unless the league's own deadline has since moved past it."""
    return extension if extension and settings.deadline and extension >= settings.deadline else None


def deadline_for(settings: Settings, extension: datetime | None) -> datetime | None:
    """The deadline of an entrant who has this extension, or none."""
    return extension_in_force(settings, extension) or settings.deadline


def is_late(settings: Settings, submission: Submission) -> bool:
    if submission.name in settings.gauntlet:
        return False
    # Canvas knows nothing of an extension here, so its mark does not count against one.
    if extension := extension_in_force(settings, submission.extension):
        return submission.received > extension
    return submission.is_marked_late or bool(settings.deadline and submission.received > settings.deadline)


def reason_to_keep_out(settings: Settings, submission: Submission) -> str | None:
    """Why a submission may not play for being late, or `None` if it may."""
    deadline = deadline_for(settings, submission.extension)
    if not deadline or submission.accept_late or not is_late(settings, submission):
        return None
    if submission.received <= deadline:
        return "Canvas marks it as late"
    return f"it came at {time_received(settings, submission)}, after the deadline of {deadline.isoformat()}"


def make_on_time(
    session: Writing, entrants: Iterable[Entrant], until: datetime, folder: Folder
) -> list[Entry]:
    """Mark all that these entrants sent by `until` as on time, and enter the bots that were kept out."""
    dropped, entered = dropped_entrants(session), []
    for entrant in (each for each in entrants if not each.is_disqualified and each.key not in dropped):
        receipts = all_receipts(session, entrant.key)
        in_time = [each for each in receipts if each.version or each.time <= until]
        waiting = waiting_receipts(in_time).get(entrant.key)
        for at, receipt in enumerate(receipts):
            if receipt.time > until:
                continue
            receipts[at] = replace(receipt, late=False, late_entry=None)
            kept = receipt.late_entry  # `prune` frees its files if a later one is waiting.
            if kept and receipt is waiting and (folder.bots_folder / kept.location).exists():
                entered.append(entry := enter(session, replace(kept, name=entrant.bot)))
                receipts[at] = replace(receipts[at], name=entry.name, version=entry.version, reason=None)
            elif kept:
                receipts[at] = replace(receipts[at], reason="a later submission took its place")
        amend_receipts(session, entrant.key, receipts)
    return entered


def as_first_sent(submission: Submission, entry: Entry, waiting: Receipt | None) -> tuple[Submission, Entry]:
    """The submission and its entry, with the time and files of the waiting one if this is that bot again."""
    if not (waiting and waiting.late_entry and is_same(waiting.late_entry, entry)):
        return submission, entry
    received = min(submission.received, waiting.time)
    return replace(submission, received=received), replace(waiting.late_entry, name=entry.name)
