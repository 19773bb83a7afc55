"""Storing the league's entries, and reading them back."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, replace

from sqlmodel import col, func, select

from arena.bots.entry import Entry, deal_digests
from arena.records.label import Label
from arena.records.record import GameRecord
from arena.store.database import Reading, Writing
from arena.store.entrants import Entrant, ensure_entrant
from arena.store.history import note_event
from arena.store.tables import EntryRow, EventRow


def all_entries(session: Reading, name: str | None = None) -> list[Entry]:
    """Every version of every bot, or of the one with this name, by name and then by version."""
    query = select(EntryRow) if name is None else select(EntryRow).where(EntryRow.name == name)
    rows = session.exec(query.order_by(col(EntryRow.name), col(EntryRow.version)))
    return [Entry(**row.model_dump(exclude={"id"})) for row in rows]


def entries_of(session: Reading, entrant: Entrant) -> list[Entry]:
    """Every version of an entrant's bot, under each name that it has had."""
    return [entry for name in entrant.names for entry in all_entries(session, name)]


def spelling_of(session: Reading, name: str) -> str:
    """The name, or else an entry's name that differs from it only in case."""
    alike = session.exec(select(EntryRow.name).where(func.lower(EntryRow.name) == name.lower())).all()
    return name if name in alike or not alike else alike[0]


def labels_as_entered(session: Reading) -> list[str]:
    """Every version's label, in the order in which they were entered."""
    rows = session.exec(select(EntryRow.name, EntryRow.version).order_by(col(EntryRow.id)))
    return [str(Label(name, version)) for name, version in rows]


def times_entered(session: Reading) -> dict[str, str]:
    """When each version was entered, in ISO 8601, by label."""
    return dict(session.exec(select(EventRow.subject, EventRow.at).where(EventRow.kind == "submit")).all())


def newest_entries(session: Reading) -> dict[str, Entry]:
    """Each name's newest version, retired or not."""
    return {entry.name: entry for entry in all_entries(session)}


def playing_entries(session: Reading) -> dict[str, Entry]:
    """Each name's newest version, unless it is retired."""
    return {name: entry for name, entry in newest_entries(session).items() if not entry.retired}


def with_deal_digests(session: Reading, games: Iterable[GameRecord]) -> Iterator[GameRecord]:
    """The same games, each with what its match key takes from its entries."""
    digests = deal_digests(all_entries(session))
    for game in games:
        its_own = {bot: digests[bot] for bot in game.line_up.bots if bot in digests}
        yield replace(game, deal_digests=its_own) if its_own else game


def add_entry(session: Writing, entry: Entry) -> None:
    if entry.kind != "reference":
        ensure_entrant(session, entry.name)
    session.add(EntryRow(**asdict(entry)))
    note_event(session, "retire" if entry.retired else "submit", entry.label)


def set_retired(session: Writing, entry: Entry, retired: bool) -> Entry:
    """Take an entry out of play or put it back, and return it as it now is."""
    if not retired:
        entry.require_files()
    if entry.retired != retired:
        _row(session, entry).retired = retired
        note_event(session, "retire" if retired else "reinstate", entry.label)
    return replace(entry, retired=retired)


def set_note(session: Writing, entry: Entry, note: str) -> Entry:
    _row(session, entry).note = note
    return replace(entry, note=note)


def _row(session: Reading, entry: Entry) -> EntryRow:
    same = select(EntryRow).where(EntryRow.name == entry.name, EntryRow.version == entry.version)
    return session.exec(same).one()


def set_pruned(session: Writing, locations: Collection[str]) -> None:
    """Note that these folders of `.arena/bots/` are gone."""
    for row in session.exec(select(EntryRow).where(EntryRow.kind != "reference")):
        if row.location in locations:
            row.location = ""
