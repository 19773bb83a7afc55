"""Bots that think on a simulated clock, so that hours of slow play take the real referee a moment."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from arena.protocol.wire import pb
from arena.records.line_up import LEGS, LineUp
from arena.referee import room, supervisor
from arena.referee.bot_health import BotHealth
from arena.referee.clock import Clock
from arena.referee.player import Failure, PlayerFailedError
from arena.referee.seating import process_slots
from arena.rules.deals import Board, match_key

HANG = math.inf


@dataclass
class Thinker:
    """How a bot spends its time, in seconds."""

    a_turn: Callable[[pb.Turn], float] = lambda turn: 0.0
    a_request: float = 0.0005
    first_request: float = 0.0
    start: float = 0.0
    max_tables: int = 1024


def thinking(bid=0.0, play=0.0, from_trick=1, from_hand=1):
    def seconds(turn):
        if turn.view.hands_played + 1 < from_hand:
            return 0.0
        return bid if turn.HasField("bid") else play * (len(turn.view.played) // 4 + 1 >= from_trick)

    return seconds


class Simulation:
    def __init__(self, monkeypatch):
        self.now = 0.0
        self.requests = []
        """The bot, the time of asking, the request, and the time of answering."""
        self.starts = 0
        monkeypatch.setattr(room, "monotonic", lambda: self.now)
        monkeypatch.setattr(supervisor, "monotonic", lambda: self.now)
        monkeypatch.setattr(supervisor, "pause", self.wait)

    def wait(self, seconds):
        self.now += seconds

    def games(self, bots, pairs, rules, boards, tables=1024, clock=Clock(), legs=LEGS):  # noqa: B008
        """Yields the games of these pairs of twins as they end."""
        records = {bot: BotHealth(clock) for bot in bots}

        @cache
        def supervisor_at(place):
            launch = partial(_Process, self, place.bot, bots[place.bot])
            return supervisor.Supervisor(launch, clock, records[place.bot])

        def seated(a, b):
            line_up = LineUp((a, a), (b, b))
            supervisors = {leg: list(map(supervisor_at, process_slots(line_up, leg))) for leg in legs}
            deals = map(partial(Board, match_key(b"simulated", str(line_up))), range(boards))
            return room.SeatedMatch(line_up, deals, supervisors)

        for circuit in room.Room([seated(*pair) for pair in pairs], rules, tables).play():
            yield from circuit


class _Process:
    def __init__(self, simulation, name, thinker):
        self._simulation, self._name, self._thinker = simulation, name, thinker
        self.max_tables = thinker.max_tables
        simulation.starts += 1
        simulation.wait(thinker.start)

    def ask(self, message, seconds):
        request, thinker, asked = (
            pb.RefereeMessage.FromString(message).request,
            self._thinker,
            self._simulation.now,
        )
        assert abs(request.time_left_ms - 1000 * seconds) < 1
        spent = thinker.a_request + sum(map(thinker.a_turn, request.turns))
        spent += thinker.first_request * (request.id == 1)
        self._simulation.wait(min(spent, seconds))
        self._simulation.requests.append((self._name, asked, request, self._simulation.now))
        if spent > seconds:
            raise self.fail("timeout", "did not answer")
        answers = [
            pb.Answer(table=turn.table, **{"card": turn.play.legal[-1]} if turn.play.legal else {"bid": 3})
            for turn in request.turns
        ]
        return pb.Reply(request_id=request.id, answers=answers), spent

    def fail(self, kind, reason):
        return PlayerFailedError(Failure(kind, reason))

    def output(self):
        return ""
