"""Giving a league its roster."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots.sources.naming import ATTACH
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.errors import InputError
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.store.entries import newest_entries
from arena.store.roster import Entrant as Entrant
from arena.store.roster import entrants, set_entrants
from arena.store.server.accounts import all_accounts


@dataclass(frozen=True, slots=True)
class RosterChange:
    roster: Sequence[Entrant]
    added: Sequence[Entrant]
    removed: Sequence[Entrant]
    ownerless: Sequence[str]
    """The bots in play that belonged to an entrant, and now belong to nobody."""


def replace_roster(league: League, roster: Sequence[Entrant]) -> RosterChange:
    """Make this the whole roster. No bot and no game changes."""
    with league.database.writing() as session:
        newest, before = newest_entries(session), entrants(session)
        organisers = {name.lower() for name in (ATTACH, *REFERENCE_BOTS, *league.settings.gauntlet)}
        entered = {name.lower(): name for name in newest}
        accounts = {each.name.lower(): each.name for each in all_accounts(session)}
        for each in roster:
            if each.bot.lower() in organisers:
                raise InputError(
                    f"the bot of {each.id} cannot be called '{each.bot}', which is the arena's or the "
                    "gauntlet's; give another name in a column headed bot"
                )
            if (name := entered.get(each.bot.lower(), each.bot)) != each.bot:
                raise InputError(
                    f"the bot of {each.id}, '{each.bot}', differs from the entry '{name}' only in case; "
                    f"write {name} in a column headed bot"
                )
            if (name := accounts.get(each.bot.lower(), each.bot)) != each.bot:
                raise InputError(
                    f"the bot of {each.id}, '{each.bot}', differs from the account '{name}' only in case; "
                    f"in a column headed bot, write {name} if that is theirs, or else another name"
                )
        set_entrants(session, roster)
    ids_before, ids, bots = (
        {each.id for each in before},
        {each.id for each in roster},
        {each.bot for each in roster},
    )
    playing = {name for name, entry in newest.items() if not entry.retired}
    return RosterChange(
        roster=roster,
        added=[each for each in roster if each.id not in ids_before],
        removed=[each for each in before if each.id not in ids],
        ownerless=[each.bot for each in before if each.bot in playing and each.bot not in bots],
    )


def known_entrants(folder: Folder) -> list[Entrant]:
    """The roster of the folder's league, or an empty list if it has no league."""
    if not folder.database.exists():
        return []
    with open_league(folder) as league, league.database.reading() as session:
        return entrants(session)
