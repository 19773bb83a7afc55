"""Reference bots as entries. They are pinned by version number, since their code comes with the arena."""

import hashlib

from sqlmodel import Session

from arena.bots.sources.reference import IN_A_DEFAULT_LEAGUE, REFERENCE_BOTS
from arena.league.settings import Settings
from arena.store.entries import newest_entries, note_event
from arena.store.tables import Entry


def reference_digest(bot: str) -> str:
    return "sha256:" + hashlib.sha256(f"{bot}@{REFERENCE_BOTS[bot]}".encode()).hexdigest()


def reference_entry(bot: str, name: str) -> Entry:
    digest, version = reference_digest(bot), REFERENCE_BOTS[bot] if name == bot else 1
    return Entry(
        name=name, version=version, kind="reference", digest=digest, source_digest=digest, location=bot
    )


def enter_reference_bots(session: Session, settings: Settings) -> list[Entry]:
    """Enter those that the league lacks, and new versions of those that an upgrade has changed."""
    newest = newest_entries(session)
    entered = [
        reference_entry(bot, bot)
        for bot in IN_A_DEFAULT_LEAGUE
        if settings.reference_bots and bot not in newest
    ]
    for old in newest.values():
        if old.kind == "reference" and not old.retired and old.digest != reference_digest(old.location):
            new = reference_entry(old.location, old.name)
            new.version = max(new.version, old.version + 1)
            entered.append(new)
    for entry in entered:
        session.add(entry)
        note_event(session, "submit", entry.label)
    return entered
