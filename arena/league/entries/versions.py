"""Finding, entering and retiring bots."""

from collections.abc import Sequence
from pathlib import Path

from sqlmodel import Session

from arena.bots.sources.reference import REFERENCE_BOTS
from arena.errors import InputError, suggestion
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.store.entries import all_entries, league_row, newest_entries, note_event
from arena.store.tables import Entry


def known_entries(folder: Folder) -> Sequence[Entry]:
    """None where there is no league."""
    if not folder.database.exists():
        return []
    with open_league(folder) as league, league.database.reading() as session:
        return all_entries(session)


def find_entry(folder: Folder, typed: str) -> Entry:
    return entry_named(known_entries(folder), typed, others=list(REFERENCE_BOTS))


def entry_named(entries: Sequence[Entry], typed: str, others: Sequence[str] = ()) -> Entry:
    """`ada` is the newest version, and `ada@2` is that one. `others` are suggested too."""
    name = typed.partition("@")[0]
    versions = [entry for entry in entries if entry.name == name]
    for entry in reversed(versions):
        if typed in (entry.name, entry.label):
            return entry
    if versions:
        raise InputError(f"there is no {typed}; {name}'s newest version is {versions[-1].label}")
    if Path(typed).exists():
        raise InputError(f"there is no bot named '{typed}'; for the file or folder, write ./{typed}")
    names = dict.fromkeys([*others, *(entry.name for entry in entries)])
    raise InputError(f"there is no bot named '{typed}'; {suggestion(name, names)}")


def refuse_if_closed(session: Session) -> None:
    if league_row(session).revealed:
        raise InputError(
            "this league is revealed, and so closed; start the next with `arena -C NEW init --from DIR`"
        )


def enter(session: Session, candidate: Entry) -> Entry:
    """The name's next version; or, if the content is that of its newest one, that one, back in play."""
    refuse_if_closed(session)
    newest = newest_entries(session).get(candidate.name)
    if newest and is_same(newest, candidate):
        if newest.retired:
            newest.retired = False
            note_event(session, "reinstate", newest.label)
        return newest
    candidate.version = max(candidate.version, newest.version + 1 if newest else 1)
    session.add(candidate)
    note_event(session, "submit", candidate.label)
    return candidate


def is_same(entry: Entry, candidate: Entry) -> bool:
    return (entry.kind, entry.source_digest) == (candidate.kind, candidate.source_digest)


def retire(league: League, typed: str) -> Entry:
    with league.database.writing() as session:
        refuse_if_closed(session)
        entry = entry_named(all_entries(session), typed)
        if (newest := newest_entries(session)[entry.name]) is not entry:
            raise InputError(
                f"{typed} is already replaced by {newest.label}; to retire that, name {entry.name}"
            )
        if not entry.retired:
            entry.retired = True
            note_event(session, "retire", entry.label)
        return entry
