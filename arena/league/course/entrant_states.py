"""Deciding where a person stands. The server's pages and `grades` all show what is decided here."""

import time
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from arena.bots.entry import Entry
from arena.league.course.entrants import newest_entry_of
from arena.league.course.latest_submission import waiting_receipts
from arena.store.database import Reading
from arena.store.entrants import Entrant
from arena.store.entries import all_entries, entries_of
from arena.store.roster import dropped_entrants
from arena.store.server.accounts import Account, accounts_with_invitations
from arena.store.server.uploads import UPLOAD_QUEUE
from arena.store.submissions import Receipt, all_receipts

Status: TypeAlias = Literal["playing", "refused", "missing", "retired", "disqualified"]
"""What came of an entrant's work. These are the values of `status` in `grades`."""
State: TypeAlias = Status | Literal["dropped", "waiting", "checking", "late", "invited", "expired"]
"""A status, or something more exact that is true of one person."""

MEANINGS: Mapping[State, str] = {
    "playing": "Your bot is in play.",
    "checking": "Your upload is being checked.",
    "refused": "Nothing that you sent is in play. Read why, mend it, and send it again.",
    "late": "Your bot came after the deadline. It plays only if the organiser accepts it.",
    "retired": "Your bot is out of play. Send one again to bring it back.",
    "missing": "No bot has come from you yet.",
    "invited": "No bot has come from you yet. Open your invitation's link to choose a password.",
    "expired": "No bot has come from you yet, and your invitation has expired. Ask for a new one.",
    "waiting": "Your account is waiting for the organiser's approval.",
    "dropped": "You are no longer on the roster. Ask the organiser if that is a mistake.",
    "disqualified": "You are disqualified, and cannot send a bot. Ask the organiser.",
}


@dataclass(frozen=True, slots=True)
class States:
    """All that decides a state, read at one moment."""

    newest_by_name: Mapping[str, Entry]
    receipts_by_key: Mapping[int | None, Sequence[Receipt]]
    dropped_keys: Container[int]
    names_in_the_queue: frozenset[str]
    accounts_with_links: Container[str]

    def entry_of(self, entrant: Entrant) -> Entry | None:
        return newest_entry_of(entrant, self.newest_by_name)

    def receipts_of(self, entrant: Entrant) -> Sequence[Receipt]:
        return self.receipts_by_key.get(entrant.key, ())

    def status_of(self, entrant: Entrant) -> Status:
        entry, receipts = self.entry_of(entrant), self.receipts_of(entrant)
        if entrant.is_disqualified:
            return "disqualified"
        if entry and not entry.retired:
            return "playing"
        # A final has the receipts of those who did not reach it, and not their entries.
        if entry or any(each.version for each in receipts):
            return "retired"
        return "refused" if receipts else "missing"

    def state_of(self, entrant: Entrant, account: Account | None) -> State:
        """The state of one of the entrant's people, who has this account or none."""
        if account and not account.is_approved:
            return "waiting"
        if (status := self.status_of(entrant)) != "disqualified" and entrant.key in self.dropped_keys:
            return "dropped"
        if status in ("playing", "disqualified"):
            return status
        if not self.names_in_the_queue.isdisjoint(entrant.names):
            return "checking"
        if waiting_receipts(self.receipts_of(entrant)):
            return "late"
        if status == "missing" and account and not account.password_hash:
            return "invited" if account.name in self.accounts_with_links else "expired"
        return status


def read_states(session: Reading, only: Entrant | None = None) -> States:
    """Read what decides everyone's state, or with `only` one entrant's."""
    receipts = defaultdict(list)
    for receipt in all_receipts(session, only.key if only else None):
        receipts[receipt.entrant].append(receipt)
    entries = entries_of(session, only) if only else all_entries(session)
    return States(
        newest_by_name={each.name: each for each in entries},
        receipts_by_key=receipts,
        dropped_keys=dropped_entrants(session),
        names_in_the_queue=frozenset(each.account for each in UPLOAD_QUEUE.waiting(session)),
        accounts_with_links=accounts_with_invitations(session, time.time()),
    )


def account_state(session: Reading, account: Account) -> State:
    return read_states(session, account.entrant).state_of(account.entrant, account)
