"""Taking bots out of play, disqualifying entrants, and bringing them back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.bots.entry import Entry
from arena.league.course.entrants import find_entrant, find_entry, newest_entry_of
from arena.league.entries.versions import refuse_if_closed
from arena.league.opening import League
from arena.league.standings import count_rated_games
from arena.store.database import Reading
from arena.store.entrants import disqualified_names, entrant_with_name, set_disqualified
from arena.store.entries import newest_entries, set_retired
from arena.user_messages.errors import InputError


@dataclass(frozen=True, slots=True)
class Change:
    entries: Mapping[str, Entry | None]
    """Each name's newest version as it now is, or `None` for an entrant who has no bot."""
    rated_before: int
    """How many games were rated before the change."""
    rated_after: int


def retire(league: League, *typed: str, disqualify: bool = False) -> Change:
    """Retire all of these bots, or none if one cannot be. A disqualified entrant cannot submit."""
    return _change(league, typed, retired=True, disqualify=disqualify)


def reinstate(league: League, *typed: str) -> Change:
    """Put these bots back in play, and lift any disqualification."""
    return _change(league, typed, retired=False, disqualify=False)


def _change(league: League, typed: Sequence[str], retired: bool, disqualify: bool) -> Change:
    with league.database.writing() as session:
        refuse_if_closed(session)
        before = count_rated_games(session, league.settings)
        changed = {}
        for name, entry in dict(_name_and_entry(session, each) for each in typed).items():
            if retired and name in league.settings.gauntlet:
                raise InputError(
                    f"{name} is in the gauntlet, so retiring it would drop its games from every grade; "
                    "take it out of 'gauntlet' in league.toml first"
                )
            if retired and not entry and not disqualify:
                raise InputError(f"{name} has no bot to retire; --disqualify keeps them from submitting one")
            if entry and entry.pruned and not retired and name in disqualified_names(session):
                entry = None  # Its files are gone, but its name may submit again.
            changed[name] = entry and set_retired(session, entry, retired)
            if disqualify or not retired:
                set_disqualified(session, name, disqualify)
        return Change(changed, before, count_rated_games(session, league.settings))


def _name_and_entry(session: Reading, typed: str) -> tuple[str, Entry | None]:
    """The bot's name and the newest entry, if there is one, that a name, a label or an id stands for."""
    newest = newest_entries(session)
    if entrant := find_entrant(session, typed):
        return entrant.bot, newest_entry_of(entrant, newest)
    entry = find_entry(session, typed)
    entrant = entrant_with_name(session, entry.name)
    if (current := (entrant and newest_entry_of(entrant, newest)) or newest[entry.name]) != entry:
        raise InputError(f"{typed} is already replaced by {current.label}; for that, name {current.name}")
    return entry.name, entry
