"""Which submissions are late, and which of those wait for the organiser to accept them."""

from dataclasses import replace

from arena.bots.entry import Entry
from arena.league.entries.submission import Submission
from arena.league.entries.versions import is_same
from arena.league.settings import Settings
from arena.store.submissions import Receipt


def time_received(settings: Settings, submission: Submission) -> str:
    """The submission's time in ISO 8601. It is in the deadline's zone, to be easy to compare with that."""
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


def as_first_sent(submission: Submission, entry: Entry, waiting: Receipt | None) -> tuple[Submission, Entry]:
    """The submission and its entry, with the time and files of the waiting one if this is that bot again."""
    if not (waiting and waiting.late_entry and is_same(waiting.late_entry, entry)):
        return submission, entry
    received = min(submission.received, waiting.time)
    return replace(submission, received=received), replace(waiting.late_entry, name=entry.name)
