"""A league's entries: listing them, entering a new version, and retiring one."""

from collections.abc import Sequence
from dataclasses import replace

from arena.bots.entry import Entry
from arena.bots.sources.naming import entry_named
from arena.errors import InputError
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.store.database import Reading, Writing
from arena.store.entries import add_entry, all_entries, newest_entries, set_retired
from arena.store.league_state import league_state


def known_entries(folder: Folder) -> Sequence[Entry]:
    """The entries of the folder's league, or an empty list if it has no league."""
    if not folder.database.exists():
        return []
    with open_league(folder) as league, league.database.reading() as session:
        return all_entries(session)


def refuse_if_closed(session: Reading) -> None:
    if league_state(session).revealed:
        raise InputError(
            "this league is revealed, and so closed; start the next with `arena -C NEW init --from DIR`"
        )


def enter(session: Writing, candidate: Entry) -> Entry:
    """Enter the name's next version. If its newest has the same content, that one goes back in play."""
    refuse_if_closed(session)
    newest = newest_entries(session).get(candidate.name)
    if newest and is_same(newest, candidate):
        return set_retired(session, newest, False)
    entry = replace(candidate, version=max(candidate.version, newest.version + 1 if newest else 1))
    add_entry(session, entry)
    return entry


def is_same(entry: Entry, candidate: Entry) -> bool:
    return (entry.kind, entry.source_digest) == (candidate.kind, candidate.source_digest)


def retire(league: League, typed: str) -> Entry:
    with league.database.writing() as session:
        refuse_if_closed(session)
        entry = entry_named(all_entries(session), typed)
        if (newest := newest_entries(session)[entry.name]) != entry:
            raise InputError(
                f"{typed} is already replaced by {newest.label}; to retire that, name {entry.name}"
            )
        return set_retired(session, entry, True)
