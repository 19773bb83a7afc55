"""Giving a league its roster: deciding which entrant each row is, and what its bot is called."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from arena.league.course.entrants import names_in_use, reserved_names
from arena.league.course.file_names import Download, Senders
from arena.league.course.made_up_names import made_up_name
from arena.league.course.teams import earlier_bots, first_ids, move_accounts, take_new_ids
from arena.league.folder import Folder
from arena.league.names import checked_name
from arena.league.opening import League, read_league
from arena.store.database import Reading, Writing
from arena.store.entrants import Entrant, all_entrants, merge_entrants, store_entrants
from arena.store.entries import entries_of, playing_entries, set_retired
from arena.store.roster import Person as Person
from arena.store.roster import all_people, current_roster, store_people
from arena.store.server.accounts import all_accounts
from arena.store.submissions import all_receipts
from arena.user_messages.errors import InputError


@dataclass(frozen=True, slots=True)
class RosterChange:
    roster: Sequence[Person]
    added: Sequence[Person]
    removed: Sequence[Person]
    ownerless: Sequence[str]
    """The bots in play whose owners were on the roster, and are not now."""


def known_roster(folder: Folder) -> list[Person]:
    """The roster of the folder's league, or an empty list if it has no league."""
    return read_league(folder, current_roster) or []


def replace_roster(
    league: League, rows: Sequence[Person], public_ids: bool = False, owners: Sequence[tuple[str, str]] = ()
) -> RosterChange:
    """Make this the whole roster. An id keeps its entrant, and so its work, whatever its bot is called.

    Each of `owners` is a bot's or an account's name, and the id of the row that it belongs to.
    """
    firsts = first_ids(rows)
    if public_ids:
        rows = [replace(each, bot=each.bot or _id_as_name(firsts[each.id])) for each in rows]
    with league.database.writing() as session:
        _refuse_reserved_names(rows, reserved_names(session, league.settings))
        take_new_ids(session, rows)
        before, used = current_roster(session), names_in_use(session)
        ids_by_key, holders = _ids_by_key(session, rows, owners, used), _new_holders(session, owners)
        bots = earlier_bots(session, rows, [id_ for _, id_ in owners])
        keys = _merge_each_rows_entrants(session, ids_by_key)
        new_keys = count(max(all_entrants(session), default=0) + 1)
        keys = {id_: keys.get(id_) or next(new_keys) for id_ in dict.fromkeys(firsts.values())}
        rows = [replace(each, entrant=keys[firsts[each.id]]) for each in rows]
        others = list(_no_longer_listed(session, rows, new_keys))
        _name_the_bots(session, [*rows, *others], used)
        people = [replace(each, earlier_bots=bots.get(each.id.casefold(), {})) for each in (*rows, *others)]
        store_people(session, people)
        move_accounts(session, holders)
        roster, playing, entrants = current_roster(session), playing_entries(session), all_entrants(session)
    ids, gone = {each.id.casefold() for each in rows}, entrants.keys() - keys.values()
    left = {each.entrant: entrants[each.entrant] for each in before if each.entrant in gone}.values()
    ids_before = {each.id.casefold() for each in before}
    return RosterChange(
        roster=roster,
        added=[each for each in roster if each.id.casefold() not in ids_before],
        removed=[each for each in before if each.id.casefold() not in ids and each.known_from == "roster"],
        ownerless=[name for each in left for name in each.names if name in playing],
    )


def _id_as_name(id_: str) -> str:
    try:
        return checked_name(id_)
    except InputError as error:
        raise InputError(f"{error}; leave out --public-ids, or give that row a bot") from None


def _no_longer_listed(session: Reading, rows: Sequence[Person], new_keys: Iterator[int]) -> Iterator[Person]:
    """The stored people who are not among the rows. One who has left a team keeps nothing of that team's."""
    ids, owned = {each.id.casefold() for each in rows}, {each.entrant for each in rows}
    for person in (each for each in all_people(session) if each.id.casefold() not in ids):
        known_from = "earlier roster" if person.known_from == "roster" else person.known_from
        if person.entrant not in owned:
            yield replace(person, bot="", known_from=known_from)
        elif person.team:
            yield replace(person, bot="", known_from=known_from, team="", entrant=next(new_keys))


def _new_holders(session: Reading, owners: Sequence[tuple[str, str]]) -> dict[str, str]:
    """By an account's name, the id that `owners` gives it to. A team's bot passes on without an account."""
    in_teams = {each.id for each in all_people(session) if each.team}
    free = {each.name for each in all_accounts(session) if each.person not in in_teams}
    return {name: id_ for name, id_ in owners if name in free}


def _refuse_reserved_names(rows: Sequence[Person], reserved: set[str]) -> None:
    if each := next((each for each in rows if each.bot.lower() in reserved), None):
        raise InputError(
            f"the bot of {each.id} cannot be called '{each.bot}', which is the arena's or the gauntlet's; "
            "give another name in a column headed bot"
        )


def _ids_by_key(
    session: Reading, rows: Sequence[Person], owners: Sequence[tuple[str, str]], used: set[str]
) -> dict[int, str]:
    """For each stored entrant that is one of the rows, that row's team's first id. It refuses to guess."""
    people, entrants, firsts = all_people(session), all_entrants(session), first_ids(rows)
    keys = {name: each.key for each in entrants.values() for name in each.names}
    members, ids = defaultdict(list), {}
    for stored, row in _recognised(people, rows):
        members[stored.entrant].append((stored, row))
    for name, id_ in owners:
        if name not in keys or id_ not in firsts:
            unknown = f"the roster has no id '{id_}'" if name in keys else f"there is no bot '{name}'"
            raise InputError(f"--owner {name}={id_}: {unknown}; write --owner BOT=ID")
        ids[keys[name]] = firsts[id_]
    heirs = {
        key: ids.get(key) or _heir(session, entrants[key], each, firsts) for key, each in members.items()
    }
    ids = heirs | ids

    holders = {each.entrant.key: "someone with an account" for each in all_accounts(session)}
    holders |= {each.entrant: f"{each.name} ({each.id})" for each in people if each.known_from != "download"}
    known = {row.id for each in members.values() for _, row in each} | {id_ for _, id_ in owners}
    in_use = used & keys.keys()
    by_lower_case = {name.lower(): name for name in sorted(in_use)}
    for row in rows:
        # A newcomer with no bot of their own may have been entered under their id.
        wanted = row.bot or ("" if row.id in known else row.id)
        if not (name := wanted if wanted in in_use else by_lower_case.get(wanted.lower(), "")):
            continue
        if row.bot and name != row.bot:
            raise InputError(
                f"the bot of {row.id}, '{row.bot}', differs from '{name}' only in case; "
                f"in a column headed bot, write {name} if that is theirs, or else another name"
            )
        if ids.get(key := keys[name]) != firsts[row.id] and (holder := holders.get(key) or ids.get(key)):
            raise InputError(
                f"'{name}' already belongs to {holder}, who may not be {row.name} ({row.id}). If it is "
                f"theirs, add --owner {name}={row.id}; if not, give them another name in a column headed bot"
            )
        ids[key] = firsts[row.id]
    return ids


def _heir(
    session: Reading, entrant: Entrant, members: Sequence[tuple[Person, Person]], firsts: Mapping[str, str]
) -> str:
    """The first id of those who keep an entrant's work. Each member is given as stored, and as a new row."""
    everyone = [row for _, row in members]
    with_its_bot = [row for row in everyone if row.bot in entrant.names]
    in_its_team = [
        row for stored, row in members if row.team and row.team.casefold() == stored.team.casefold()
    ]
    heirs = list(dict.fromkeys(firsts[row.id] for row in with_its_bot or in_its_team or everyone))
    if heirs[1:] and entries_of(session, entrant):
        raise InputError(
            f"the team {members[0][0].team} has split up in this file; load one that has the teams, "
            f"or say who keeps its bot, as in --owner {entrant.bot}={heirs[0]}"
        )
    return heirs[0]


def _recognised(people: Sequence[Person], rows: Sequence[Person]) -> Iterator[tuple[Person, Person]]:
    """Each stored person who is one of the rows, with that row."""
    by_id = {each.id.casefold(): each for each in people if each.known_from != "download"}
    listed = {each.id: by_id.get(each.id.casefold()) for each in rows}
    yield from ((stored, each) for each in rows if (stored := listed[each.id]))
    senders, namesakes = Senders(rows), defaultdict(list)
    for person in (each for each in people if each.known_from == "download"):
        with suppress(InputError):
            row = senders.of_download(Download(person.name, person.id, person.id))
            if row and not listed[row.id]:
                namesakes[row].append(person)
    for row, found in namesakes.items():
        yield from ((each, row) for each in found if each.id == row.id or len(found) == 1)


def _merge_each_rows_entrants(session: Writing, ids_by_key: Mapping[int, str]) -> dict[str, int]:
    """Merge the entrants that have one id, and return each id's key. The bot sent last stays in play."""
    entrants, playing, groups = all_entrants(session), playing_entries(session), defaultdict(list)
    receipts = sorted(all_receipts(session), key=lambda each: each.time)
    order = {each.name: index for index, each in enumerate(receipts) if each.version}
    for key, id_ in ids_by_key.items():
        groups[id_].append(entrants[key])
    for kept, *others in filter(lambda group: group[1:], groups.values()):
        names = tuple(name for each in (*others, kept) for name in each.names)
        is_disqualified = any(each.is_disqualified for each in (kept, *others))
        extension = max((each.extension for each in (kept, *others) if each.extension), default=None)
        entrants[kept.key] = Entrant(kept.key, names, is_disqualified, extension)
        merge_entrants(session, {entrants.pop(each.key).key: kept.key for each in others})
        in_play = sorted((name for name in names if name in playing), key=lambda name: order.get(name, -1))
        for name in in_play if entrants[kept.key].is_disqualified else in_play[:-1]:
            set_retired(session, playing[name], True)
    store_entrants(session, entrants.values())
    return {id_: group[0].key for id_, group in groups.items()}


def _name_the_bots(session: Writing, rows: Sequence[Person], used: set[str]) -> None:
    """Give each row's entrant the row's `bot`. With none it keeps its name, or gets a made-up one."""
    entrants, given = all_entrants(session), {each.entrant: each.bot for each in rows if each.bot}
    entrants = {each.entrant: Entrant(each.entrant, ()) for each in rows} | entrants
    wanted = {name.lower() for name in given.values()}
    taken = wanted | {name.lower() for each in entrants.values() for name in each.names}
    for key, entrant in entrants.items():
        if bot := given.get(key):
            names = [*(name for name in entrant.names if name in used and name != bot), bot]
        elif not (names := [name for name in entrant.names if name in used or name.lower() not in wanted]):
            taken.add(bot := made_up_name(taken))
            names = [bot]
        entrants[key] = replace(entrant, names=tuple(names))
    store_entrants(session, entrants.values())
