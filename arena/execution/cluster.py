"""Playing a league's units on a Dask cluster. Its workers get each match's key, and never the secret."""

import contextlib
import logging
import pickle
import secrets
import shutil
import tempfile
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from distributed import Client, Event, Future, Queue
from distributed.comm import get_address_host_port

from arena.bots.entry import Entry
from arena.bots.images.shared_files import SHARED
from arena.bots.sources.entry_files import entry_files
from arena.execution.cluster_worker import (
    CHUNK_BYTES,
    Assignment,
    ChunkWanted,
    EntryPart,
    PartsWanted,
    Played,
    Question,
    UnitWanted,
    installed_arena,
    play_job,
)
from arena.execution.planner import Planner
from arena.execution.pool import Job
from arena.execution.units import Results, bots_of
from arena.records.record import GameRecord
from arena.user_messages.errors import ArenaError, InputError, MachineError

_log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKERS_SECONDS = 60
_POLL_SECONDS = 0.25
# Bounded, so that workers wait when the store is behind, and stop when the coordinator has gone.
_QUEUED_MESSAGES = 32


@contextlib.contextmanager
def connected(address: str) -> Iterator[Client]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        # The client would keep trying a malformed address until its time was up.
        _, port = get_address_host_port(address)
        if not 0 < port < 2**16:
            raise ValueError("no such port")
    except (ValueError, NotImplementedError) as error:
        raise InputError(
            f"'{address}' is not a Dask address ({error}); write it as tcp://HOST:8786"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (TypeError, RuntimeError) as error:
        raise InputError(
            f"cannot connect to {address} ({error}); a tls:// address, and no other, goes with "
            "the certificates under distributed.comm.tls in Dask's configuration"
        ) from None
    except OSError:
        raise MachineError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from None
    with client:
        yield client


def threads(client: Client) -> int:
    """How many units the cluster can play at once. Waits a while for a first worker."""
    try:
        client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
    except TimeoutError:
        raise MachineError(
            f"the cluster has no workers; start some with `dask worker {client.scheduler.address}`"
        ) from None
    return max(1, sum(client.nthreads().values()))


def play_on_cluster(
    client: Client,
    planner: Planner,
    entries: Mapping[str, Entry],
    bots_folder: Path,
) -> Generator[Results[GameRecord], None, None]:
    """Results as they come, each game once. Closing the generator stops the workers."""
    name = f"spades-arena-{secrets.token_hex(8)}"
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.closing(Queue(name, client, _QUEUED_MESSAGES)) as messages,
    ):
        run = _Run(client, name, planner, entries, bots_folder, Path(scratch))
        try:
            yield from run.play(messages)
        except OSError as error:
            raise MachineError(f"lost the cluster ({error}); stored games are safe, so run again") from None
        except BaseException:
            with contextlib.suppress(OSError):
                Event(name, client).set()
                messages.get(batch=True)  # Frees the tasks that are waiting for room.
            raise


@dataclass
class _Run:
    _client: Client
    _name: str
    _planner: Planner
    _entries: Mapping[str, Entry]
    _bots_folder: Path
    _scratch: Path
    _numbers: Iterator[int] = field(default_factory=count)
    _jobs: dict[int, tuple[Job, Future]] = field(default_factory=dict)

    def play(self, messages: Queue) -> Iterator[Results[GameRecord]]:
        self._submit()
        while self._jobs:
            # Seen before the queue is emptied, so that all of a finished task's results are in it.
            finished = [number for number, (_, task) in self._jobs.items() if task.done()]
            arrived = messages.get(batch=True)
            if not arrived and not finished:
                with contextlib.suppress(TimeoutError):
                    arrived = [messages.get(timeout=_POLL_SECONDS)]
            for message in arrived:
                yield from self._handle(*pickle.loads(message))
            for number in finished:
                self._finish(number)
            if finished or not arrived:
                self._submit()

    def _submit(self) -> None:
        while len(self._jobs) < threads(self._client) and (unit := self._planner.next_unit()):
            self._start(Job(unit))

    def _start(self, job: Job) -> None:
        number = next(self._numbers)
        self._jobs[number] = (
            job,
            self._client.submit(play_job, self._name, number, installed_arena(), pure=False),
        )

    def _finish(self, number: int) -> None:
        job, task = self._jobs.pop(number)
        try:
            task.result()
        except ArenaError:
            raise
        except Exception as error:
            hint = "is spades-arena[cluster] installed on the scheduler and on every worker?"
            self._start(job.again(MachineError(f"the cluster keeps failing ({error!r:.300}); {hint}")))
        else:
            self._planner.ended(job.unit, job.played)

    def _handle(self, message: Question | Played, reply_to: str) -> Iterator[Results[GameRecord]]:
        if isinstance(message, PartsWanted):
            _log.warning("Sending %s to a worker.", message.bot)
            self._reply(reply_to, self._parts(self._entries[message.bot]))
        elif isinstance(message, ChunkWanted):
            chunk = self._chunk(self._entries[message.bot], message.part, message.offset)
            self._reply(reply_to, chunk)
        elif message.job not in self._jobs:
            return  # From a worker that was given up for lost.
        elif isinstance(message, UnitWanted):
            job, _ = self._jobs[message.job]
            left = job.left
            self._reply(
                reply_to, Assignment(left, {bot: self._entries[bot] for bot in bots_of(left.fixtures)})
            )
        else:
            job, _ = self._jobs[message.job]
            self._planner.learn(message.results.costs)
            yield job.news(message.results)

    def _parts(self, entry: Entry) -> list[EntryPart]:
        return [
            EntryPart(path.name, is_shared=path.parent.name == SHARED, is_folder=path.is_dir())
            for path in entry_files(self._bots_folder, entry)
        ]

    def _chunk(self, entry: Entry, part: EntryPart, offset: int) -> bytes:
        path = self._bots_folder / (SHARED if part.is_shared else entry.location) / part.name
        if part.is_folder:
            folder, path = path, self._scratch / f"{entry.location}-{part.name}.tar"
            if not path.exists():
                shutil.make_archive(str(path.with_suffix("")), "tar", folder)
        with path.open("rb") as file:
            file.seek(offset)
            return file.read(CHUNK_BYTES)

    def _reply(self, queue: str, answer: object) -> None:
        with contextlib.closing(Queue(queue, self._client)) as replies:
            replies.put(pickle.dumps(answer))
