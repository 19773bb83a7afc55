"""Keeping a league's reference bots entered, and up to date with the installed arena."""

from dataclasses import replace

from arena.bots.entry import Entry
from arena.bots.sources.reference import (
    IN_A_DEFAULT_LEAGUE,
    REFERENCE_BOTS,
    reference_digest,
    reference_entry,
)
from arena.league.settings import Settings
from arena.store.database import Reading, Writing
from arena.store.entries import add_entry, newest_entries


def due_reference_bots(session: Reading, settings: Settings) -> list[Entry]:
    """The reference bots that the league lacks, and new versions of any that an upgrade changed."""
    newest = newest_entries(session)
    wanted = [*(IN_A_DEFAULT_LEAGUE if settings.reference_bots else ()), *settings.gauntlet]
    due = [
        reference_entry(bot, bot)
        for bot in dict.fromkeys(wanted)
        if bot in REFERENCE_BOTS and bot not in newest
    ]
    for old in newest.values():
        if old.kind == "reference" and not old.retired and old.digest != reference_digest(old.location):
            new = reference_entry(old.location, old.name)
            due.append(replace(new, version=max(new.version, old.version + 1)))
    return due


def enter_reference_bots(session: Writing, settings: Settings) -> None:
    for entry in due_reference_bots(session, settings):
        add_entry(session, entry)
