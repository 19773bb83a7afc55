"""Giving some entrants, or all of them, a later deadline."""

from collections.abc import Sequence
from dataclasses import replace

from arena.documents.course import ExtendDocument
from arena.files.writing import write_whole
from arena.league.course.entrants import find_entrant
from arena.league.course.lateness import make_on_time
from arena.league.entries.prune import pruning_lock
from arena.league.entries.versions import refuse_if_closed
from arena.league.opening import League
from arena.league.times import read_time
from arena.store.database import Reading
from arena.store.entrants import Entrant, all_entrants, store_entrants
from arena.store.roster import current_roster
from arena.user_messages.errors import InputError, suggestion


def extend_deadline(league: League, who: Sequence[str], everyone: bool, typed_until: str) -> ExtendDocument:
    """Move the deadline of these ids, bots or teams, or with `everyone` the one in `league.toml`."""
    if bool(who) == everyone:
        raise InputError("say who gets more time: either some ids, bots or teams, or all")
    if not (deadline := league.settings.deadline):
        raise InputError("this league has no deadline to extend; set 'deadline' in league.toml")
    if (until := read_time(typed_until, "the new deadline", deadline.tzinfo)) < deadline:
        raise InputError(
            f"{until.isoformat()} is before the deadline, {deadline.isoformat()}; give a later time"
        )
    with pruning_lock(league.folder), league.database.writing() as session:
        refuse_if_closed(session)
        named = {
            each.key: replace(each, extension=until) for each in (_find(session, typed) for typed in who)
        }
        store_entrants(session, (entrants := all_entrants(session) | named).values())
        entered = make_on_time(session, (named or entrants).values(), until, league.folder)
        if everyone:
            write_whole(league.folder.settings_file, league.folder.read_settings({"deadline": until})[0])
    return ExtendDocument(
        until=until.isoformat(),
        bots=[each.bot for each in named.values()],
        entered=[each.label for each in entered],
    )


def _find(session: Reading, typed: str) -> Entrant:
    roster, entrants = current_roster(session), all_entrants(session)
    in_team = (
        entrants[each.entrant] for each in roster if typed and each.team.casefold() == typed.casefold()
    )
    if entrant := find_entrant(session, typed) or next(in_team, None):
        return entrant
    known = [*(each.id for each in roster), *(each.bot for each in entrants.values())]
    raise InputError(f"there is no id, bot or team '{typed:.60}'; {suggestion(typed, known)}")
