"""Taking bots out of play, disqualifying their names, and bringing them back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.bots.entry import Entry
from arena.bots.sources.naming import entry_named
from arena.errors import InputError
from arena.league.entries.versions import refuse_if_closed
from arena.league.opening import League
from arena.league.standings import count_rated_games
from arena.store.database import Reading
from arena.store.entries import all_entries, newest_entries, set_retired
from arena.store.roster import disqualified_names, entrants, set_disqualified
from arena.store.server.accounts import all_accounts


@dataclass(frozen=True, slots=True)
class Change:
    entries: Mapping[str, Entry | None]
    """Each name's newest version as it now is, or `None` for an entrant who has no bot."""
    rated_before: int
    """How many games were rated before the change."""
    rated_after: int


def retire(league: League, *typed: str, disqualify: bool = False) -> Change:
    """Retire all of these bots, or none if one cannot be. A disqualified name cannot submit."""
    return _change(league, typed, retired=True, disqualify=disqualify)


def reinstate(league: League, *typed: str) -> Change:
    """Put these bots back in play, and lift any disqualification."""
    return _change(league, typed, retired=False, disqualify=False)


def _change(league: League, typed: Sequence[str], retired: bool, disqualify: bool) -> Change:
    with league.database.writing() as session:
        refuse_if_closed(session)
        before = count_rated_games(session, league.settings)
        changed = {}
        for name, entry in dict(_named(session, each) for each in typed).items():
            if retired and not entry and not disqualify:
                raise InputError(f"{name} has no bot to retire; --disqualify keeps them from submitting one")
            if entry and entry.pruned and not retired and name in disqualified_names(session):
                entry = None  # Its files are gone, but its name may submit again.
            changed[name] = entry and set_retired(session, entry, retired)
            if disqualify or not retired:
                set_disqualified(session, name, disqualify)
        return Change(changed, before, count_rated_games(session, league.settings))


def _named(session: Reading, typed: str) -> tuple[str, Entry | None]:
    """The name and newest version that a bot's name or label, or an entrant's id, stands for."""
    newest, roster = newest_entries(session), entrants(session)
    names = {each.id: each.bot for each in roster}
    others = (*disqualified_names(session), *(each.name for each in all_accounts(session)))
    names |= {name: name for name in (*names.values(), *others, *newest)}
    if typed in names:
        return names[typed], newest.get(names[typed])
    entry = entry_named(all_entries(session), typed, list(names))
    if newest[entry.name] != entry:
        raise InputError(
            f"{typed} is already replaced by {newest[entry.name].label}; for that, name {entry.name}"
        )
    return entry.name, entry
