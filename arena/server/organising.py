"""What an organiser sees of a served league."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

import psutil

from arena.bots.entry import Entry
from arena.execution.cores import all_cores
from arena.league.course.entrants import newest_entry_of
from arena.league.opening import League
from arena.league.rounds import closed_rounds, unfinished_round
from arena.server.background.status import Status, StatusFile, Task
from arena.store.entrants import all_entrants
from arena.store.entries import newest_entries
from arena.store.league_state import league_state
from arena.store.matches import count_games
from arena.store.roster import Person, current_roster
from arena.store.server.accounts import Account, all_accounts
from arena.store.server.state import switches
from arena.store.server.uploads import Upload, failed_uploads, latest_uploads, waiting_uploads

_RECENT_UPLOADS = 20
_GB = 2**30


@dataclass(frozen=True, slots=True)
class Machine:
    cores: int
    load: float
    free_memory_gb: float
    free_disk_gb: float


@dataclass(frozen=True, slots=True)
class Overview:
    tasks: Mapping[Task, Status]
    machine: Machine
    is_paused: bool
    is_revealed: bool
    games: int
    uploads: Sequence[Upload]
    """The waiting uploads, oldest first, and then the latest uploads that have a verdict."""
    failed: Sequence[Upload]
    """The uploads that the arena could not check, and that can be tried again."""
    sign_ups_waiting: int
    closed_rounds: Sequence[str]
    unfinished_round: str | None


@dataclass(frozen=True, slots=True)
class Competitor:
    """One row of the page of entrants. It is an entrant, or a reference bot."""

    name: str
    account: Account | None
    people: Sequence[Person]
    entry: Entry | None
    is_disqualified: bool


@dataclass(frozen=True, slots=True)
class Entrants:
    rows: Sequence[Competitor]
    """Sign-ups that are waiting come first."""
    has_join_code: bool

    @property
    def uninvited(self) -> int:
        return sum(bool(each.people) and not each.account for each in self.rows)


def read_overview(league: League) -> Overview:
    memory, disk = psutil.virtual_memory().available, shutil.disk_usage(league.folder.private).free
    with league.database.reading() as session:
        decided = [each for each in latest_uploads(session, _RECENT_UPLOADS) if not each.is_waiting]
        unfinished = unfinished_round(session)
        return Overview(
            tasks={task: StatusFile(league.folder, task).read() for task in get_args(Task)},
            machine=Machine(all_cores(), psutil.getloadavg()[0], memory / _GB, disk / _GB),
            is_paused=switches(session).is_paused,
            is_revealed=league_state(session).revealed,
            games=count_games(session),
            uploads=[*waiting_uploads(session), *decided],
            failed=failed_uploads(session),
            sign_ups_waiting=sum(not each.is_approved for each in all_accounts(session)),
            closed_rounds=[each.name for each in closed_rounds(session)],
            unfinished_round=unfinished.name if unfinished else None,
        )


def read_entrants(league: League) -> Entrants:
    with league.database.reading() as session:
        accounts = {each.entrant.key: each for each in all_accounts(session)}
        entrants, newest, people = all_entrants(session), newest_entries(session), defaultdict(list)
        for person in current_roster(session):
            people[person.entrant].append(person)
        has_join_code = switches(session).join_code_hash is not None
    rows = [
        Competitor(
            each.bot, accounts.get(key), people[key], newest_entry_of(each, newest), each.is_disqualified
        )
        for key, each in entrants.items()
    ]
    owned = {name for each in entrants.values() for name in each.names}
    rows += [Competitor(name, None, [], newest[name], False) for name in newest.keys() - owned]
    rows = [each for each in rows if each.account or each.people or each.entry or each.is_disqualified]
    rows.sort(key=lambda each: each.name.lower())
    return Entrants(
        sorted(rows, key=lambda each: not each.account or each.account.is_approved), has_join_code
    )
