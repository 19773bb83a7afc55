"""Sending timed requests to one bot process, and checking its replies."""

from collections.abc import Sequence
from operator import attrgetter

from arena.protocol.turns import request_message
from arena.protocol.wire import pb
from arena.referee.bot_health import MoveTime
from arena.referee.clock import Clock
from arena.referee.player import Player, PlayerFailedError
from arena.user_messages.text import counted

_LONGEST_TIME_LEFT_MS = 2**31 - 1
_table_of = attrgetter("table")


class Conversation:
    """The requests put to one bot process. It is over once `ask` has raised `PlayerFailedError`."""

    def __init__(self, player: Player, clock: Clock) -> None:
        self.player = player
        self.requests = 0
        self._clock = clock
        self._finished_tables: list[int] = []

    def leave(self, table: int) -> None:
        self._finished_tables.append(table)

    def ask(
        self, tables: Sequence[int], turns: Sequence[bytes], reserve: float
    ) -> tuple[list[pb.Answer], MoveTime]:
        """Send one request, with `reserve` seconds to spare.

        Returns the answers, in the order of the turns, and the time that they took.
        """
        player, allowed = self.player, self._clock.seconds_for(len(turns)) + reserve
        self.requests += 1
        header = pb.Request(id=self.requests, finished_tables=self._finished_tables)
        if self._clock.running:
            header.time_left_ms = min(round(allowed * 1000), _LONGEST_TIME_LEFT_MS)
        self._finished_tables = []

        try:
            reply, spent = player.ask(request_message(header, turns), allowed)
        except PlayerFailedError as error:
            if error.failure.kind != "timeout":
                raise
            why = f"{self._clock.move_ms:,} ms a turn, and {reserve * 1000:,.0f} ms left in its reserve"
            raise PlayerFailedError(
                error.failure._replace(reason=f"{error.failure.reason} ({why})")
            ) from None
        if reply.request_id != self.requests:
            raise player.fail(
                "protocol", f"replied to request {reply.request_id} when request {self.requests} was open"
            )
        if len(reply.answers) != len(turns):
            raise player.fail(
                "protocol", f"gave {counted(len(reply.answers), 'answer')} to {counted(len(turns), 'turn')}"
            )
        answers = reply.answers[:]
        if list(map(_table_of, answers)) != list(tables):
            by_table = {answer.table: answer for answer in answers}
            if by_table.keys() != set(tables):
                raise player.fail("protocol", "answered for another table: copy `table` from the turn")
            answers = [by_table[table] for table in tables]
        return answers, MoveTime(len(turns), spent, spent / len(turns))
