"""What an organiser sees of a served league."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

import psutil

from arena.bots.entry import Entry
from arena.execution.cores import all_cores
from arena.league.course.entrant_states import State, read_states
from arena.league.course.lateness import extension_in_force
from arena.league.course.latest_submission import waiting_receipts
from arena.league.opening import League
from arena.league.rounds import closed_rounds, unfinished_round
from arena.server.accounts import with_unused_links, without_accounts
from arena.server.background.status import Status, StatusFile, Task
from arena.store.entrants import Entrant, all_entrants
from arena.store.league_state import league_state
from arena.store.matches import count_games
from arena.store.roster import Person, all_people
from arena.store.server.accounts import Account, all_accounts
from arena.store.server.state import switches
from arena.store.server.uploads import UPLOAD_QUEUE, Upload, failed_uploads, latest_uploads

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
    """One row of the page of entrants: a person, an account or a bot, with whatever belongs with it."""

    bot: str
    state: State
    entry: Entry | None
    person: Person | None = None
    account: Account | None = None
    extension: datetime | None = None
    has_late_work: bool = False


@dataclass(frozen=True, slots=True)
class Entrants:
    rows: Sequence[Competitor]
    """Sign-ups that are waiting come first."""
    has_join_code: bool
    uninvited: int
    """How many on the roster have no account."""
    unaccepted: int
    """How many on the roster have not used their link."""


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
            uploads=[*UPLOAD_QUEUE.waiting(session), *decided],
            failed=failed_uploads(session),
            sign_ups_waiting=sum(not each.is_approved for each in all_accounts(session)),
            closed_rounds=[each.name for each in closed_rounds(session)],
            unfinished_round=unfinished.name if unfinished else None,
        )


def read_entrants(league: League) -> Entrants:
    with league.database.reading() as session:
        entrants, states, accounts = all_entrants(session), read_states(session), all_accounts(session)
        people, has_join_code = all_people(session), switches(session).join_code_hash is not None
        uninvited, unaccepted = len(without_accounts(session)), len(with_unused_links(session))

    def row(entrant: Entrant, person: Person | None = None, account: Account | None = None) -> Competitor:
        state, entry = states.state_of(entrant, account), states.entry_of(entrant)
        extension = extension_in_force(league.settings, entrant.extension)
        has_late_work = bool(waiting_receipts(states.receipts_of(entrant)))
        return Competitor(entrant.bot, state, entry, person, account, extension, has_late_work)

    by_id, holders = {each.id: each for each in people}, {each.person for each in accounts}
    claimed = {each.entrant for each in people} | {each.entrant.key for each in accounts}
    owned = {name for each in entrants.values() for name in each.names}
    reference_bots = [Entrant(0, (name,)) for name in states.newest_by_name.keys() - owned]
    unclaimed = [each for each in (*entrants.values(), *reference_bots) if each.key not in claimed]
    rows = [
        *(row(each.entrant, by_id.get(each.person or ""), each) for each in accounts),
        *(row(entrants[each.entrant], each) for each in people if each.id not in holders),
        *(row(each) for each in unclaimed if states.status_of(each) != "missing"),
    ]
    rows = [each for each in rows if each.account or each.entry or each.state != "dropped"]
    rows.sort(key=lambda each: (each.state != "waiting", each.bot.lower()))
    return Entrants(rows, has_join_code, uninvited, unaccepted)
