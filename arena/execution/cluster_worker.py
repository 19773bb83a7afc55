"""What runs on a Dask worker.

A task carries only a number. It asks the coordinator for what is left of that unit, so a task that Dask
runs again repeats no finished board; and for each bot that this worker lacks, so each is sent once.
"""

import contextlib
import pickle
import shutil
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from distributed import Event, Queue, get_worker
from filelock import FileLock

from arena.bots.entry import Entry
from arena.bots.images.shared_files import SHARED
from arena.bots.program import Program
from arena.bots.running.cleanup import Owner
from arena.bots.sources.entry_files import ready_program
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.execution.pool import play_units
from arena.execution.units import Results, Unit
from arena.records.record import GameRecord
from arena.user_messages.errors import MachineError

CHUNK_BYTES = 4 * 2**20
# A task gives up on a coordinator that has been silent for this long.
_PATIENCE_SECONDS = 120


class UnitWanted(NamedTuple):
    """A worker's request for what is left of a unit. It is answered with an `Assignment`."""

    job: int


class EntryPart(NamedTuple):
    """One of an entry's `entry_files`. A folder is sent as a tar."""

    name: str
    is_shared: bool
    is_folder: bool


class PartsWanted(NamedTuple):
    """A worker's request for the list of an entry's parts."""

    bot: str


class ChunkWanted(NamedTuple):
    """A worker's request for some of one part. It is answered with bytes: none at the end."""

    bot: str
    part: EntryPart
    offset: int


Question: TypeAlias = UnitWanted | PartsWanted | ChunkWanted


class Played(NamedTuple):
    job: int
    results: Results[GameRecord]


class Assignment(NamedTuple):
    unit: Unit
    """The work, with no programs, since their paths are the coordinator's."""
    entries: dict[str, Entry]
    """The unit's entries, by label."""


def installed_arena() -> str:
    bots = " ".join(f"{bot}@{number}" for bot, number in REFERENCE_BOTS.items())
    return f"{version('spades-arena')} with {bots}"


def play_job(run: str, job: int, coordinators_arena: str) -> None:
    """Play one unit. `run` names the coordinator's queue, and the event that it sets to stop the work."""
    worker = get_worker()
    if installed_arena() != coordinators_arena:
        raise MachineError(
            f"the worker at {worker.address} has arena {installed_arena()}, not {coordinators_arena}; "
            "install the same one everywhere"
        )
    with contextlib.closing(Queue(run)) as messages, contextlib.closing(Queue()) as replies:
        coordinator = _Coordinator(messages, replies)
        unit, entries = coordinator.ask(UnitWanted(job))
        if not unit.fixtures:
            return
        bots_folder = Path(worker.local_directory) / "spades-arena"
        programs = {bot: _program(bots_folder, entry, coordinator) for bot, entry in entries.items()}
        stop = Event(run)
        with contextlib.closing(play_units(replace(unit, programs=programs), Owner.one_off())) as arriving:
            for results in arriving:
                if stop.is_set():
                    return
                coordinator.tell(Played(job, results))


class _Coordinator(NamedTuple):
    messages: Queue
    replies: Queue

    def tell(self, message: Question | Played) -> None:
        self.messages.put(pickle.dumps((message, self.replies.name)), timeout=_PATIENCE_SECONDS)

    def ask(self, message: Question) -> Any:
        self.tell(message)
        return pickle.loads(self.replies.get(timeout=_PATIENCE_SECONDS))


def _program(bots_folder: Path, entry: Entry, coordinator: _Coordinator) -> Program:
    if entry.kind == "reference":
        return ready_program(bots_folder, entry)
    # By digest, so that one copy serves every league and every run for as long as the worker lives.
    entry = replace(entry, location=entry.digest.removeprefix("sha256:"))
    entry_folder = bots_folder / entry.location
    with FileLock(entry_folder.with_suffix(".lock")):
        if not entry_folder.exists():
            _fetch(entry, entry_folder, coordinator)
        return ready_program(bots_folder, entry)


def _fetch(entry: Entry, entry_folder: Path, coordinator: _Coordinator) -> None:
    """Get an entry's files, but for the shared ones that came with another entry."""
    draft, shared = entry_folder.with_suffix(".draft"), entry_folder.with_name(SHARED)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    shared.mkdir(exist_ok=True)

    def download(part: EntryPart, target: Path) -> Path:
        with target.open("wb") as file:
            while chunk := coordinator.ask(ChunkWanted(entry.label, part, file.tell())):
                file.write(chunk)
        return target

    for part in coordinator.ask(PartsWanted(entry.label)):
        if part.is_shared:
            with FileLock(shared / f"{part.name}.lock"):
                if not (shared / part.name).exists():
                    download(part, draft / part.name).rename(shared / part.name)
        elif part.is_folder:
            shutil.unpack_archive(archive := download(part, draft / f"{part.name}.tar"), draft / part.name)
            archive.unlink()
        else:
            download(part, draft / part.name)
    draft.rename(entry_folder)
