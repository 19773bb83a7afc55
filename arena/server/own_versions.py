"""An entrant putting one of their versions back in play, or withdrawing the one that is in play."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus

from arena.bots.entry import Entry
from arena.league.course.lateness import time_received
from arena.league.entries.submission import Submission
from arena.league.entries.versions import enter
from arena.league.opening import League
from arena.server.refusals import RefusedError
from arena.server.uploads import refusal_of_changes, require_may_upload
from arena.store.database import Reading
from arena.store.entrants import Entrant
from arena.store.entries import entries_of, newest_entries, playing_entries, set_retired
from arena.store.server.accounts import Account
from arena.store.server.uploads import UPLOAD_QUEUE, add_upload
from arena.store.submissions import Receipt, add_receipt, receipts_by_label


def put_back(league: League, account: Account, label: str) -> None:
    """Enter an earlier version again, as if its files were uploaded now.

    So it is the next version, with new deals, and it needs the quota and the deadline that an upload does.
    A version that was only withdrawn comes back as itself, with its games, and needs no quota.
    """
    now, entrant = time.time(), account.entrant
    with league.database.writing() as session:
        if refusal := refusal_of_changes(session, league, account, now):
            raise refusal
        earlier = _own_version(session, league, entrant, label)
        if earlier.pruned:
            reason = f"the files of {label} are no longer kept; upload them again"
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        newest = newest_entries(session).get(entrant.bot)
        entry = enter(session, replace(earlier, name=entrant.bot, version=1, retired=False))
        if newest and newest.label == entry.label:
            return
        require_may_upload(session, league, account, now)
        at = time_received(league.settings, Submission(label, received=datetime.fromtimestamp(now, UTC)))
        first = receipts_by_label(session).get(label) or Receipt("", "", "", None)
        source = f"{label}, put back as {entry.label}"
        add_receipt(
            session, replace(first, name=entry.name, source=source, at=at, version=entry.version, late=False)
        )
        upload = add_upload(session, entrant.bot, label, now, is_trusted=False)
        report = f"{label} was put back in play, so it was not checked again."
        UPLOAD_QUEUE.store(session, replace(upload, status="entered", bot=entry.label, report=report))


def withdraw(league: League, account: Account, label: str) -> None:
    """Take the version in play out of play. Its games stay stored, and a round that has it keeps it.

    After the deadline it is refused, since it would change the others' final results.
    """
    with league.database.writing() as session:
        if refusal := refusal_of_withdrawal(session, league, account, time.time()):
            raise refusal
        entry = _own_version(session, league, account.entrant, label)
        if entry not in playing_entries(session).values():
            raise RefusedError(HTTPStatus.CONFLICT, f"{label} is not in play, so nothing was withdrawn")
        set_retired(session, entry, True)


def refusal_of_withdrawal(
    session: Reading, league: League, account: Account, now: float
) -> RefusedError | None:
    if any(name in team for team in league.settings.teams for name in account.entrant.names):
        return RefusedError(HTTPStatus.FORBIDDEN, "your partner needs your bot; ask the organiser")
    return refusal_of_changes(session, league, account, now)


def _own_version(session: Reading, league: League, entrant: Entrant, label: str) -> Entry:
    own = {each.label: each for each in entries_of(session, entrant)}
    if label not in own:
        raise RefusedError(HTTPStatus.NOT_FOUND, f"you have no version '{label:.60}'")
    if own[label].name in league.settings.gauntlet:
        raise RefusedError(HTTPStatus.FORBIDDEN, "only the organiser may change a bot of the gauntlet")
    if any(each.account in entrant.names for each in UPLOAD_QUEUE.waiting(session)):
        reason = "your last upload is still being checked, and would undo this; wait for its verdict"
        raise RefusedError(HTTPStatus.CONFLICT, reason)
    return own[label]
