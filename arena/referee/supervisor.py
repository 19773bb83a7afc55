"""Keeping one bot process running, and finding the turn that is to blame when it fails."""

import math
from collections.abc import Iterable, Sequence
from time import monotonic

from arena.protocol.wire import pb
from arena.referee.batch_sizing import TurnKind
from arena.referee.bot_health import BotHealth
from arena.referee.clock import Clock, Reserves, pause
from arena.referee.conversation import Conversation
from arena.referee.player import Failure, Launch, PlayerFailedError


class Supervisor:
    """Starts and restarts one bot process. Whatever that does, every turn gets an answer or a `Failure`.

    Only a turn that fails when it is asked alone, on its own seat's clock, gets a `Failure`.
    """

    def __init__(self, launch: Launch, clock: Clock, health: BotHealth) -> None:
        self._launch = launch
        self._clock = clock
        self._health = health
        self._talk: Conversation | None = None
        self._reserves = Reserves(clock)

    @property
    def seconds_a_hand(self) -> float:
        return 0.0 if self._health.cut_off else self._health.batch_sizer.seconds_a_hand

    def max_tables(self) -> float:
        """The most games that the bot will take at once. This starts the process if need be."""
        talk = self._started()
        return math.inf if isinstance(talk, Failure) else talk.player.max_tables

    def leave(self, table: int) -> None:
        self._reserves.forget(table)
        if self._talk and not self._health.cut_off:
            self._talk.leave(table)

    def output(self) -> str:
        return self._talk.player.output() if self._talk else ""

    def seem_to_think(self, forced: Iterable[TurnKind]) -> None:
        """Wait as long as the bot would have thought, so that the next seat cannot tell a forced move."""
        pause(sum(map(self._health.batch_sizer.seconds_as_if_asked, forced)))

    def ask(
        self, tables: Sequence[int], turns: Sequence[bytes], kinds: Sequence[TurnKind]
    ) -> Sequence[pb.Answer | Failure]:
        batch_sizer, alone = self._health.batch_sizer, self._reserves.running_low()
        if not turns:
            return []
        if not alone and batch_sizer.fits_one_request(kinds):
            return self._ask_together(tables, turns, kinds)
        answers: dict[int, pb.Answer | Failure] = {}
        for place, table in enumerate(tables):
            if table in alone:
                answers[place] = self._ask_one(table, turns[place], kinds[place])
        for batch in batch_sizer.requests(
            kinds, [place for place in range(len(turns)) if place not in answers]
        ):
            given = self._ask_together(
                [tables[place] for place in batch],
                [turns[place] for place in batch],
                [kinds[place] for place in batch],
            )
            answers.update(zip(batch, given, strict=True))
        return [answers[place] for place in range(len(turns))]

    def _ask_together(
        self, tables: Sequence[int], turns: Sequence[bytes], kinds: Sequence[TurnKind]
    ) -> Sequence[pb.Answer | Failure]:
        answers: list[pb.Answer | Failure] = []
        for done in range(len(turns)):
            # A process's first request has one turn, so that a dead bot shows at once.
            if self._talk and self._talk.requests and self._health.may_batch and done < len(turns) - 1:
                return [*answers, *self._ask_batch(self._talk, tables[done:], turns[done:], kinds[done:])]
            answers.append(self._ask_one(tables[done], turns[done], kinds[done]))
        return answers

    def _ask_batch(
        self, talk: Conversation, tables: Sequence[int], turns: Sequence[bytes], kinds: Sequence[TurnKind]
    ) -> Sequence[pb.Answer | Failure]:
        try:
            answers, _ = self._request(talk, tables, turns, kinds, self._reserves.least(tables))
        except PlayerFailedError:
            singly = list(map(self._ask_one, tables, turns, kinds))
            if not any(isinstance(answer, Failure) for answer in singly):
                self._health.blameless_restarts += 1
            return singly
        self._reserves.refill(tables)
        return answers

    def _ask_one(self, table: int, turn: bytes, kind: TurnKind) -> pb.Answer | Failure:
        talk = self._started()
        if isinstance(talk, Failure):
            return talk
        # A process's first turn is often slow, and it is the referee that chooses whose turn that is.
        is_first = not talk.requests
        reserve = self._clock.reserve_seconds if is_first else self._reserves.least([table])
        reserve = min(reserve, self._health.patience())
        try:
            (answer,), seconds = self._request(talk, [table], [turn], [kind], reserve)
        except PlayerFailedError as error:
            self._health.timeouts_in_a_row += error.failure.kind == "timeout"
            return error.failure
        self._reserves.charge(table, 0.0 if is_first else seconds)
        return answer

    def _request(
        self,
        talk: Conversation,
        tables: Sequence[int],
        turns: Sequence[bytes],
        kinds: Sequence[TurnKind],
        reserve: float,
    ) -> tuple[list[pb.Answer], float]:
        started, allowed = monotonic(), self._clock.seconds_for(len(turns)) + reserve
        try:
            answers, time = talk.ask(tables, turns, reserve)
            if len(turns) > 1 and time.seconds > self._clock.move_seconds + reserve:
                raise talk.player.fail("timeout", "took longer over a batch than one of its turns may take")
        except PlayerFailedError as error:
            self._talk = None
            self._health.failed(error.failure, allowed if error.failure.kind == "timeout" else 0.0)
            raise
        self._health.answered(time)
        if talk.requests > 1:
            self._health.batch_sizer.learn(kinds, time.seconds, monotonic() - started)
        return answers, time.seconds

    def _started(self) -> Conversation | Failure:
        while not self._health.cut_off:
            try:
                self._talk = self._talk or Conversation(self._launch(), self._clock)
                return self._talk
            except PlayerFailedError as error:
                self._health.failed_to_start(error.failure)
        return self._health.cut_off
