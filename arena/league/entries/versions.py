"""A league's entries: listing them, and entering a new version."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena.bots.entry import Entry
from arena.bots.sources.reference import is_its_own_reference_bot
from arena.league.folder import Folder
from arena.league.opening import read_league
from arena.store.database import Reading, Writing
from arena.store.entrants import disqualified_names, entrant_with_name
from arena.store.entries import add_entry, all_entries, newest_entries, set_note, set_retired
from arena.store.league_state import league_state
from arena.user_messages.errors import InputError, RejectedError


def known_entries(folder: Folder) -> Sequence[Entry]:
    """The entries of the folder's league, or an empty list if it has no league."""
    return read_league(folder, all_entries) or []


def refuse_if_closed(session: Reading) -> None:
    if league_state(session).revealed:
        raise InputError(
            "this league is revealed, and so closed; start the next with `arena -C NEW init --from DIR`"
        )


def refuse_if_barred(session: Reading, name: str) -> None:
    """Refuse a submission under this name if the league is closed, or its entrant is disqualified."""
    refuse_if_closed(session)
    if barred := next((each for each in disqualified_names(session) if each.lower() == name.lower()), None):
        raise RejectedError(f"{barred} is disqualified, and cannot submit until `arena reinstate {barred}`")


def refuse_case_twin(name: str, taken: Iterable[str]) -> None:
    if twin := next((other for other in taken if other.lower() == name.lower() and other != name), None):
        raise InputError(
            f"'{name}' differs from the entry '{twin}' only in case; name it {twin}, or something else"
        )


def enter(session: Writing, candidate: Entry) -> Entry:
    """Enter the name's next version. If its newest has the same content, that one goes back in play."""
    refuse_if_barred(session, candidate.name)
    newest_by_name = newest_entries(session)
    refuse_case_twin(candidate.name, newest_by_name)
    entrant = entrant_with_name(session, candidate.name)
    # An entrant has one bot in play, even if that bot has had other names.
    for name in entrant.names if entrant else ():
        if name != candidate.name and name in newest_by_name:
            set_retired(session, newest_by_name[name], True)
    newest = newest_by_name.get(candidate.name)
    if newest and is_same(newest, candidate):
        return set_retired(session, set_note(session, newest, candidate.note or newest.note), False)
    entry = replace(
        candidate,
        version=max(candidate.version, newest.version + 1 if newest else 1),
        deal_digest=None if is_its_own_reference_bot(candidate) else candidate.source_digest,
    )
    add_entry(session, entry)
    return entry


def is_same(entry: Entry, candidate: Entry) -> bool:
    return not entry.pruned and (entry.kind, entry.source_digest) == (candidate.kind, candidate.source_digest)
