"""The bots at people's tables. Each has a worker, which every table with those rules shares."""

import contextlib
import threading
from collections.abc import Callable, Mapping
from itertools import count
from time import monotonic
from typing import NamedTuple, Self, TypeAlias

from arena.bots.program import ImageProgram, LocalProgram, Program
from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.running.own_process import Worker
from arena.bots.sandbox.engine import engine_if_any
from arena.execution.units import Terms
from arena.protocol.wire import pb
from arena.referee.batch_sizing import TurnKind
from arena.referee.player import Failure
from arena.rules.ruleset import Rules
from arena.user_messages.errors import ArenaError, MachineError

_SECONDS_BETWEEN_LOOKS = 5
_BOTS_AT_A_TABLE = 2


class BotSetup(NamedTuple):
    """The first message to a worker, which has no reply."""

    label: str
    program: Program
    terms: Terms


class Start(NamedTuple):
    place: int
    """How many seats to the person's left. Each place has its own process, so none sees two hands."""


class Started(NamedTuple):
    max_tables: float
    memory_mb: float
    """What the worker and all of its processes use."""


class SeatTurn(NamedTuple):
    place: int
    table: int
    kind: TurnKind
    view: bytes | None
    """`None` for a forced move, which is not asked but takes as long."""


class Leave(NamedTuple):
    """A game has ended. It has no reply."""

    tables_by_place: dict[int, int]


Reply: TypeAlias = Started | bytes | Failure | None
"""The bytes are a serialised `Answer`."""


class Dealing(NamedTuple):
    game_id: str
    seed: str


class _Key(NamedTuple):
    label: str
    rules: Rules
    copy: int
    """A bot gets a further worker if one has all the games that it takes, or has been dealt those cards."""


class _Worker:
    """It starts when it is asked, and may be stopped between any two turns. Hold `lock` to use it."""

    def __init__(self, owner: Owner) -> None:
        self.lock = threading.Lock()
        self.used_at = monotonic()
        self.games: set[Dealing] = set()
        self.seeds: set[str] = set()
        self.places: set[int] = set()
        self.measured = Started(max_tables=1, memory_mb=0)
        self.process: Worker | None = None
        self.program: Program | None = None
        self._owner = owner

    def takes(self, game: Dealing) -> bool:
        """Add the game to its own if it may be, and return whether it is one of them."""
        if game.seed not in self.seeds and len(self.games) < self.measured.max_tables:
            self.games.add(game)
            self.seeds.add(game.seed)
        return game in self.games

    def start(self, setup: BotSetup) -> None:
        self.process, self.program = Worker("arena.execution.turn_worker", self._owner), setup.program
        self.process.send(setup)

    def ask(self, message: Start | SeatTurn) -> Reply:
        assert self.process
        self.process.send(message)
        try:
            reply: Reply = self.process.receive()
        except ArenaError as error:
            self.stop()
            raise MachineError(str(error), error.details) from None
        return reply

    def stop(self) -> None:
        process, self.process = self.process, None
        self.places, self.measured = set(), self.measured._replace(memory_mb=0)
        if process:
            process.close()
            remove_leftovers(self._owner, engine_if_any() if isinstance(self.program, ImageProgram) else None)


class TurnWorkers:
    """Any thread may ask. Nothing that it starts outlives its `with` block, or this process."""

    def __init__(self, owner: Owner, memory_mb: int, idle_seconds: float) -> None:
        self._owner, self._memory_mb, self._idle_seconds = owner, memory_mb, idle_seconds
        self._workers: dict[_Key, _Worker] = {}
        self._lock = threading.Lock()
        self._one_core = threading.Lock()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._stop_idle_workers, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        for worker in self._by_last_use():
            if process := worker.process:
                process.kill()  # So that a turn which is being asked gives up the lock.
            with worker.lock:
                worker.stop()

    def ask(
        self, game: Dealing, label: str, terms: Terms, program: Callable[[], Program], turn: SeatTurn
    ) -> pb.Answer | Failure | None:
        """The bot's answer, or `None` for a forced move. `program` is called only if it must be started."""
        for copy in count(self._copy_with(game, label, terms.rules)):
            with (worker := self._worker(_Key(label, terms.rules, copy))).lock:
                if not worker.takes(game):
                    continue
                if self._closed.is_set():
                    raise MachineError("the server is stopping")
                if not worker.process:
                    worker.start(BotSetup(label, program(), terms))
                reply = self._reply(worker, turn)
                break
        assert not isinstance(reply, Started)
        return pb.Answer.FromString(reply) if isinstance(reply, bytes) else reply

    def leave(self, game: Dealing, tables_by_place: Mapping[int, int]) -> None:
        for worker in self._by_last_use():
            if game in worker.games:
                with worker.lock:
                    worker.games.discard(game)
                    if worker.process:
                        worker.process.send(Leave(dict(tables_by_place)))

    def _reply(self, worker: _Worker, turn: SeatTurn) -> Reply:
        if turn.place not in worker.places:
            measured = worker.ask(Start(turn.place))
            assert isinstance(measured, Started)
            worker.measured = measured
            worker.places.add(turn.place)
            self._keep_to_the_memory()
        # Other people's bots think one at a time, so that all of them together take one core at most.
        is_reference = isinstance(worker.program, LocalProgram) and worker.program.is_reference
        with contextlib.nullcontext() if is_reference else self._one_core:
            reply = worker.ask(turn)
        if isinstance(reply, Failure):
            worker.places.discard(turn.place)
        return reply

    def _copy_with(self, game: Dealing, label: str, rules: Rules) -> int:
        with self._lock:
            workers = self._workers.items()
            return next(
                (key.copy for key, each in workers if key[:2] == (label, rules) and game in each.games), 0
            )

    def _worker(self, key: _Key) -> _Worker:
        with self._lock:
            worker = self._workers[key] = self._workers.get(key) or _Worker(self._owner.new_worker())
            worker.used_at = monotonic()
            return worker

    def _by_last_use(self) -> list[_Worker]:
        with self._lock:
            return sorted(self._workers.values(), key=lambda each: each.used_at)

    def _keep_to_the_memory(self) -> None:
        workers = self._by_last_use()
        for worker in workers[:-_BOTS_AT_A_TABLE]:
            is_over = sum(each.measured.memory_mb for each in workers) > self._memory_mb
            if is_over and worker.lock.acquire(blocking=False):
                try:
                    worker.stop()
                finally:
                    worker.lock.release()

    def _stop_idle_workers(self) -> None:
        while not self._closed.wait(min(_SECONDS_BETWEEN_LOOKS, self._idle_seconds)):
            with self._lock:
                since = monotonic() - self._idle_seconds
                keys = [
                    key
                    for key, each in self._workers.items()
                    if each.used_at < since and not each.lock.locked()
                ]
                idle = [self._workers.pop(key) for key in keys]
            for worker in idle:
                with worker.lock:
                    worker.stop()
