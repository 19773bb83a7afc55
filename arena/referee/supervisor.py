"""Keeping one bot process running, and finding the turn that is to blame when it fails."""

import math
from collections.abc import Sequence

from arena.protocol.wire import pb
from arena.referee.clock import Clock
from arena.referee.conversation import Conversation
from arena.referee.player import Failure, Launch, PlayerFailedError
from arena.referee.track_record import TrackRecord


class Supervisor:
    """Starts and restarts one bot process. Whatever that does, every turn gets an answer or a `Failure`."""

    def __init__(self, launch: Launch, clock: Clock, track_record: TrackRecord) -> None:
        self._launch = launch
        self._clock = clock
        self._track_record = track_record
        self._talk: Conversation | None = None
        self._next_reserve = self._full_reserve = clock.reserve_ms / 1000

    def max_tables(self) -> float:
        """The most games that the bot will take at once. This starts the process if need be."""
        talk = self._started()
        return math.inf if isinstance(talk, Failure) else talk.player.max_tables

    def leave(self, table: int) -> None:
        if self._talk and not self._track_record.cut_off:
            self._talk.leave(table)

    def output(self) -> str:
        return self._talk.player.output() if self._talk else ""

    def ask(self, tables: Sequence[int], turns: Sequence[bytes]) -> Sequence[pb.Answer | Failure]:
        answers: list[pb.Answer | Failure] = []
        for done in range(len(turns)):
            # A process's first request has one turn, so that a dead bot shows at once.
            if self._talk and self._talk.requests and self._track_record.may_batch and done < len(turns) - 1:
                return [*answers, *self._ask_together(self._talk, tables[done:], turns[done:])]
            answers.append(self._ask_one(tables[done], turns[done]))
        return answers

    def _ask_together(
        self, talk: Conversation, tables: Sequence[int], turns: Sequence[bytes]
    ) -> Sequence[pb.Answer | Failure]:
        try:
            return self._request(talk, tables, turns)
        except PlayerFailedError:
            answers = list(map(self._ask_one, tables, turns))
        if not any(isinstance(answer, Failure) for answer in answers):
            self._track_record.blameless_restarts += 1
        return answers

    def _ask_one(self, table: int, turn: bytes) -> pb.Answer | Failure:
        talk = self._started()
        if isinstance(talk, Failure):
            return talk
        if self._track_record.timeouts_in_a_row and not talk.requests:
            # Or a bot that never answers would use up a whole reserve in each of its supervisors.
            talk.reserve = min(talk.reserve, self._track_record.reserve_after_timeout(self._full_reserve))
        try:
            return self._request(talk, [table], [turn])[0]
        except PlayerFailedError as error:
            if error.failure.kind == "timeout":
                self._track_record.timeouts_in_a_row += 1
                self._next_reserve = self._track_record.reserve_after_timeout(self._full_reserve)
            return error.failure

    def _request(self, talk: Conversation, tables: Sequence[int], turns: Sequence[bytes]) -> list[pb.Answer]:
        try:
            answers, time = talk.ask(tables, turns)
        except PlayerFailedError as error:
            self._talk, self._next_reserve = None, talk.reserve
            self._track_record.failed(error.failure)
            raise
        self._track_record.answered(time, first_turn=talk.requests == 1)
        return answers

    def _started(self) -> Conversation | Failure:
        while not self._track_record.cut_off:
            try:
                self._talk = self._talk or Conversation(self._launch(), self._clock, self._next_reserve)
                return self._talk
            except PlayerFailedError as error:
                self._track_record.failed_to_start(error.failure)
        return self._track_record.cut_off
