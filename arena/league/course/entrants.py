"""Finding the entrant behind an id or a bot's name, and the entry that plays for an entrant."""

from collections.abc import Mapping, Sequence

from arena.bots.entry import Entry
from arena.bots.sources.naming import ATTACH, entry_named
from arena.bots.sources.reference import ADDED_LATER, REFERENCE_BOTS, is_its_own_reference_bot
from arena.league.folder import Folder
from arena.league.opening import read_league
from arena.league.settings import Settings
from arena.records.label import Label
from arena.store.database import Reading
from arena.store.entrants import Entrant, entrant_with_key, entrant_with_name
from arena.store.entries import all_entries, newest_entries
from arena.store.roster import all_people, current_roster
from arena.store.server.accounts import all_accounts
from arena.store.server.uploads import UPLOAD_QUEUE
from arena.store.submissions import all_receipts, late_entries
from arena.user_messages.errors import InputError


def find_entrant(session: Reading, typed: str) -> Entrant | None:
    """The entrant that the organiser means by a person's id, or by any name that its bot has had.

    Do not pass it what a visitor typed, since the answer tells whose bot is whose.
    """
    named = entrant_with_name(session, typed)
    person = next((each for each in all_people(session) if each.id == typed), None)
    if person and named and named.key != person.entrant:
        raise InputError(
            f"'{typed}' is the id of {person.name}, and the name of another entrant's bot; "
            f"write {person.bot} for the first, or a version such as {typed}@1 for the second"
        )
    return entrant_with_key(session, person.entrant) if person else named


def find_entry(session: Reading, typed: str, suggested: Sequence[str] = ()) -> Entry:
    """The entry that the organiser means by `ada`, `ada@2`, or either with an id in place of the name."""
    entries, (name, version) = all_entries(session), Label.parse(typed)
    is_exact = any(each.label == typed for each in entries)
    entrant = None if is_exact else find_entrant(session, typed) or find_entrant(session, name)
    if entrant and (entry := newest_entry_of(entrant, newest_entries(session))):
        return entry if version is None else entry_named(entries, str(Label(entry.name, version)))
    if entrant:
        raise InputError(f"{typed} has no bot; enter one with `arena submit SOURCE --name {entrant.bot}`")
    return entry_named(entries, typed, suggested)


def find_entry_in(folder: Folder, typed: str) -> Entry:
    """As `find_entry`, for a command that also takes reference bots, in a folder that may have no league."""
    found = read_league(folder, lambda session: find_entry(session, typed, list(REFERENCE_BOTS)))
    return found or entry_named([], typed, list(REFERENCE_BOTS))


def newest_entry_of(entrant: Entrant, newest_by_name: Mapping[str, Entry]) -> Entry | None:
    """The entrant's entry in play under any of its names, or else its newest retired one."""
    entries = [newest_by_name[name] for name in reversed(entrant.names) if name in newest_by_name]
    return min(entries, key=lambda each: each.retired, default=None)


def names_in_use(session: Reading) -> set[str]:
    """The bots' names that have something stored under them, and so cannot pass to another entrant."""
    names = {each.name for each in all_receipts(session)} | {each.name for each in all_accounts(session)}
    return names | {each.account for each in UPLOAD_QUEUE.waiting(session)} | set(newest_entries(session))


def names_kept(session: Reading) -> set[str]:
    """The reference bots' names, in lower case, that entrants here had before those bots came."""
    entries = (*all_entries(session), *late_entries(session))
    names = [each.name for each in entries if not is_its_own_reference_bot(each)]
    names += [each.name for each in all_accounts(session)] + [each.bot for each in current_roster(session)]
    return set(map(str.lower, names)).intersection(ADDED_LATER)


def reserved_names(session: Reading, settings: Settings) -> set[str]:
    """The names, in lower case, that are the arena's own or the gauntlet's, and so no entrant's."""
    return {ATTACH, *REFERENCE_BOTS} - names_kept(session) | {name.lower() for name in settings.gauntlet}
