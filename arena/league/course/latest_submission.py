"""Which of an entrant's submissions is the latest, whatever the order in which they were loaded."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from arena.league.entries.submission import Submission
from arena.store.submissions import Receipt


def superseding_receipt(receipts: Sequence[Receipt], new: Receipt, sent: Submission) -> Receipt | None:
    """The entered submission that was handed in after `new`, if any. `receipts` are one entrant's."""
    first_loads: dict[tuple[str, str | None], Receipt] = {}
    by_time = sorted(receipts, key=lambda each: each.time)
    for each in by_time:
        if each.version:
            first_loads.setdefault((each.source, each.fingerprint), each)
    if not (latest := next(reversed(first_loads.values()), None)):
        return None
    # A folder that is loaded again holds the same submissions, and they keep their times.
    earlier = next((each for each in by_time if is_same_file(each, new)), None)
    if earlier and sent.route == "bulk" and (not sent.is_time_given or new.time <= earlier.time):
        is_older = latest.source != new.source and by_time.index(earlier) < by_time.index(latest)
    else:
        # A time that the organiser gave may be in the future. What arrives now is still newer work.
        is_older = new.time < latest.time and (sent.is_time_given or latest.time <= datetime.now(UTC))
    return latest if is_older else None


def is_same_file(one: Receipt, other: Receipt) -> bool:
    return (one.source, one.fingerprint) == (other.source, other.fingerprint)


def latest_receipt(receipts: Iterable[Receipt]) -> Receipt | None:
    """The latest of one entrant's submissions, whether it was entered or not."""
    latest = None
    for each in receipts:
        if not (latest and _is_older(each, latest)):
            latest = each
    return latest


def waiting_receipts(receipts: Iterable[Receipt]) -> dict[int | None, Receipt]:
    """By entrant's key, the late submission that waits to be accepted, unless a later one was entered."""
    waiting: dict[int | None, Receipt] = {}
    entered = set()
    for each in receipts:
        is_new_version = each.version and (each.name, each.version) not in entered
        entered.add((each.name, each.version))
        if each.entrant in waiting and _is_older(each, waiting[each.entrant]):
            continue
        if each.late_entry:
            waiting[each.entrant] = each
        elif is_new_version:
            waiting.pop(each.entrant, None)
    return waiting


def _is_older(loaded_later: Receipt, other: Receipt) -> bool:
    """The same work with an earlier time is a correction of that time, and not an older submission."""
    is_same_work = loaded_later.source == other.source or (
        loaded_later.fingerprint is not None and loaded_later.fingerprint == other.fingerprint
    )
    return loaded_later.time < other.time and not is_same_work
