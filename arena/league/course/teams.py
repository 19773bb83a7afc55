"""What follows a person through a change of id or of team: their account, and their earlier marks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from arena.league.course.grades import bot_in_round
from arena.league.rounds import closed_rounds
from arena.store.database import Reading, Writing
from arena.store.entrants import all_entrants
from arena.store.roster import Person, all_people, store_people
from arena.store.server.accounts import all_accounts, store_account


def take_new_ids(session: Writing, rows: Sequence[Person]) -> None:
    """Store the new id of each person whose address was their id, or is now.

    One export from Moodle may have someone's ID number, and the next only their address.
    """
    people, listed = all_people(session), {each.id.casefold() for each in rows}
    known = {each.id.casefold() for each in people}
    gone = {each.email.casefold(): each for each in people if each.email and each.id.casefold() not in listed}
    new_ids = {
        stored.id.casefold(): row.id
        for row in rows
        if row.id.casefold() not in known and (stored := gone.get(row.email.casefold()))
        if row.id == row.email or stored.id == stored.email
    }
    if new_ids:
        store_people(session, [replace(each, id=new_ids.get(each.id.casefold(), each.id)) for each in people])
        for account in all_accounts(session):
            if id_ := new_ids.get((account.person or "").casefold()):
                store_account(session, replace(account, person=id_))


def first_ids(rows: Iterable[Person]) -> dict[str, str]:
    """For each row's id, the first id of its team. Someone with no team is their own first."""
    firsts: dict[str, str] = {}
    return {
        each.id: firsts.setdefault(each.team.casefold(), each.id) if each.team else each.id for each in rows
    }


def earlier_bots(
    session: Reading, rows: Sequence[Person], owners: Collection[str]
) -> dict[str, dict[str, str]]:
    """By id in lower case, each person's `earlier_bots` once these rows are the roster.

    A change of team moves no closed round's mark. Only an id in `owners` gains those of its new bot.
    """
    entrants, rounds, firsts = all_entrants(session), closed_rounds(session), first_ids(rows)
    known = {each.id.casefold(): each for each in all_people(session) if each.known_from != "download"}
    before = _groups({id_: each.entrant for id_, each in known.items()})
    after = _groups({each.id.casefold(): firsts[each.id] for each in rows})
    found = {}
    for id_ in known.keys() | after.keys():
        person, mates = known.get(id_), after.get(id_, {id_})
        bots = dict(person.earlier_bots) if person else {}
        if person and mates != before[id_]:
            bots = {each.name: bot_in_round(each, entrants[person.entrant], person) for each in rounds}
        elif not person and not mates.isdisjoint(known):
            bots = {each.name: "" for each in rounds}
        found[id_] = bots
    for id_ in map(str.casefold, owners):
        found[id_] = {name: bot for name, bot in found.get(id_, {}).items() if bot}
    return found


def _groups(group_by_id: Mapping[str, object]) -> dict[str, set[str]]:
    """For each id, all of the ids in its group."""
    members = defaultdict(set)
    for id_, group in group_by_id.items():
        members[group].add(id_)
    return {id_: members[group] for id_, group in group_by_id.items()}


def move_accounts(session: Writing, ids_by_account: Mapping[str, str]) -> None:
    """Give each account its holder's entrant. `ids_by_account` says who holds some of them from now on."""
    entrants, people = all_entrants(session), all_people(session)
    by_id, members = {each.id.casefold(): each for each in people}, defaultdict(list)
    for person in people:
        members[person.entrant].append(person)
    for account in all_accounts(session):
        holder = by_id.get((ids_by_account.get(account.name) or account.person or "").casefold())
        if not holder and len(members[account.entrant.key]) == 1:
            [holder] = members[account.entrant.key]
        entrant = entrants[holder.entrant] if holder else account.entrant
        if (moved := replace(account, entrant=entrant, person=holder.id if holder else None)) != account:
            store_account(session, moved)
