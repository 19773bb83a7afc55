"""Which submissions are late, and which of those wait for the organiser to accept them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from arena.bots.entry import Entry
from arena.league.entries.submission import Submission
from arena.league.entries.versions import is_same
from arena.league.settings import Settings
from arena.store.submissions import Receipt


def time_received(settings: Settings, submission: Submission) -> str:
    """In ISO 8601, and in the deadline's zone if there is one, so that the two are easy to compare."""
    zone = (settings.deadline or submission.received).tzinfo
    return submission.received.astimezone(zone).isoformat(timespec="seconds")


def is_late(settings: Settings, submission: Submission) -> bool:
    if submission.name in settings.gauntlet:
        return False
    return submission.is_marked_late or bool(settings.deadline and submission.received > settings.deadline)


def reason_to_keep_out(settings: Settings, submission: Submission) -> str | None:
    """Why a submission may not play for being late, or `None` if it may."""
    if not settings.deadline or submission.accept_late or not is_late(settings, submission):
        return None
    if submission.received <= settings.deadline:
        return "Canvas marks it as late"
    received = time_received(settings, submission)
    return f"it came at {received}, after the deadline of {settings.deadline.isoformat()}"


def waiting_receipts(receipts: Iterable[Receipt]) -> dict[str, Receipt]:
    """Each name's last late submission, unless it has had a new version since. Give the oldest first."""
    waiting, entered = {}, set()
    for each in receipts:
        if each.held:
            waiting[each.name] = each
        elif each.version and (each.name, each.version) not in entered:
            entered.add((each.name, each.version))
            waiting.pop(each.name, None)
    return waiting


def as_first_sent(submission: Submission, entry: Entry, waiting: Receipt | None) -> tuple[Submission, Entry]:
    """A bot that is waiting already keeps its files and its time when it is sent again."""
    if not (waiting and waiting.held and is_same(waiting.held, entry)):
        return submission, entry
    return replace(
        submission, received=min(submission.received, datetime.fromisoformat(waiting.at))
    ), waiting.held
