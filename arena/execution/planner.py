"""Deciding which games each free job plays next, within the memory that there is."""

import math
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.bots.cost import Cost
from arena.bots.program import Program
from arena.execution.backlog import Backlog
from arena.execution.costs import UNMEASURED, memory_mb, time_for
from arena.execution.splitting import (
    Block,
    are_grouped,
    blocks,
    by_group,
    dealt_round,
    evenly,
    jobs_a_board,
    largest_share,
    packed,
    share_out,
)
from arena.execution.units import Fixture, GameKey, Terms, Unit, bots_of, processes
from arena.records.line_up import LEGS
from arena.referee.room import SECONDS_IN_PLAY, usual_hands
from arena.user_messages.errors import InputError

MAX_LIVE_BOTS = 40
"""Bot processes in one unit, and so for each job."""

# Twins have four processes, so two such groups fill a unit: 40 starts for 25 matches.
_LARGEST_GROUP = 5
_PROCESSES_A_BOT = 4
_ROOM_TO_GROW = 1.1
# A unit holds at most this share of any bot's games. So from a quarter of the way on, no bot has fewer
# than half of another's games.
_SHARE_OF_A_BOT = 1 / 8
_PLAY_FOR_EACH_START = 10
_SHORTEST_PASS_SECONDS = 120
_JOBS_WEIGHING = 2


@dataclass(frozen=True, slots=True)
class Capacity:
    jobs: int
    memory_mb: float = math.inf
    """The most that all bots together may use."""

    @property
    def share_mb(self) -> float:
        return self.memory_mb / self.jobs


class _Part(NamedTuple):
    """The fixtures of one unit, the memory that it is given if that is free, and its `Unit.seconds`."""

    fixtures: Block
    share_mb: float
    seconds: float = math.inf


class Planner:
    """Hands out every game once, in units that fit.

    If the bots do not all fit at once, it makes passes over the blocks, a few boards in each. A unit may end
    early, since its bots were larger or slower than was known. The rest is then planned again.
    """

    def __init__(
        self,
        windows: Iterable[Sequence[Fixture]],
        boards: int,
        programs: Mapping[str, Program],
        terms: Terms,
        capacity: Capacity,
        costs: Mapping[str, Cost] | None = None,
        matches: Mapping[str, int] | None = None,
    ) -> None:
        """`matches` counts each bot's matches, finished ones too, so that a bot that is behind goes first."""
        self.capacity = capacity
        self.costs = dict(costs or {})
        self._backlog = Backlog(windows)
        self._boards = boards
        self._matches = matches or {}
        self.programs = programs
        self._terms = terms
        self._planned: deque[_Part] = deque()
        self._in_play: list[Unit] = []

    def learn(self, costs: Mapping[str, Cost]) -> None:
        self.costs |= {bot: cost.after(self.costs.get(bot)) for bot, cost in costs.items()}

    def ended(self, unit: Unit, played: Container[GameKey] | None = None) -> None:
        """Take back whatever the unit did not play. With no `played`, it played everything."""
        self._in_play = [other for other in self._in_play if other is not unit]
        if played is not None and unit.without(played).fixtures:
            self._backlog.put_back(unit.fixtures, played)
            self._drop_plan()

    def has_outgrown(self, unit: Unit) -> bool:
        """Whether a unit's bots are now known to need more memory than it was given."""
        return memory_mb(unit.fixtures, self.costs) > unit.memory_mb

    def _drop_plan(self) -> None:
        while self._planned:
            self._backlog.put_back(self._planned.pop().fixtures)

    def next_unit(self) -> Unit | None:
        """`None` means that nothing can start until some unit reports or ends, or that all is played."""
        if self._planned and self._needs(self._planned[0].fixtures) > self._planned[0].share_mb:
            self._drop_plan()  # A bot has grown.
        if halves := self._backlog.take_halves(each for unit in self._in_play for each in unit.fixtures):
            self._planned.extendleft(self._parts_of_halves(halves))
        if not self._planned and (fixtures := self._backlog.whole_boards()):
            self._planned.extend(self._next_pass(fixtures))
        if not self._planned:
            return None
        fixtures, share_mb, seconds = self._planned[0]
        bots = bots_of(fixtures)
        if self.capacity.memory_mb < math.inf:
            free_mb = self.capacity.memory_mb - sum(unit.memory_mb for unit in self._in_play)
            # Many jobs that all start one bot of unknown size could overrun the memory between them.
            is_unweighed = len(self._in_play) >= _JOBS_WEIGHING and not self.costs.keys() >= set(bots)
            if is_unweighed or (self._in_play and free_mb < max(1, self._needs(fixtures))):
                return None
            share_mb = min(share_mb, free_mb)
        self._planned.popleft()
        programs = {bot: self.programs[bot] for bot in bots if bot in self.programs}
        costs = {bot: self.costs[bot] for bot in bots if bot in self.costs}
        self._in_play.append(Unit(fixtures, programs, self._terms, costs, share_mb, seconds))
        return self._in_play[-1]

    def _parts_of_halves(self, halves: Sequence[Fixture]) -> Iterator[_Part]:
        self._require_room(halves)
        for leg in LEGS:
            for block in packed((fixture for fixture in halves if leg in fixture.legs), self._fits):
                yield _Part(block, max(self.capacity.share_mb, self._needs(block)))

    def _next_pass(self, fixtures: Sequence[Fixture]) -> list[_Part]:
        self._require_room(fixtures)
        jobs, share_mb = self.capacity.jobs, self.capacity.share_mb
        if self._fits(_one_leg(fixtures) if jobs_a_board(jobs) == 2 else fixtures):
            everything = self._backlog.take_below(self._boards)
            in_turn = [fixture for (fixture,) in evenly([[fixture] for fixture in everything])]
            return [_Part(part, share_mb) for part in share_out(in_turn, jobs)]

        if are_grouped(fixtures):
            taken = self._backlog.take_below(self._boards)
            in_order = [block for group in by_group(taken) for block in self._blocks_of_group(group)]
        else:
            taken, in_order = self._even_pass(fixtures)
        games_a_job = sum(fixture.games for fixture in taken) / jobs
        return [part for block in in_order for part in self._parts(block, games_a_job, len(in_order) == 1)]

    def _blocks_of_group(self, group: Block) -> list[Block]:
        return [group] if self._fits(group) else blocks(group, self._groups(bots_of(group)), self._fits)

    def _even_pass(self, fixtures: Sequence[Fixture]) -> tuple[list[Fixture], list[Block]]:
        """Take the next few boards of every match. Return them, and the same in blocks, in order of play."""
        groups = self._groups(bots_of(fixtures))
        first = min(fixture.boards[0] for fixture in fixtures)
        step = self._boards_a_pass(blocks(fixtures, groups, self._fits), first)
        taken = self._backlog.take_below(first + step)
        games_a_match = len(LEGS) * (1 + max(fixture.boards[-1] for fixture in taken))
        in_all = {bot: count * games_a_match for bot, count in self._matches.items()}
        return taken, evenly(blocks(taken, groups, self._fits), in_all)

    def _parts(self, block: Block, games_a_job: float, is_alone: bool) -> list[_Part]:
        jobs = math.ceil(sum(fixture.games for fixture in block) / games_a_job - 1e-9)
        if self._fits(block):
            in_turn = [fixture for (fixture,) in evenly([[fixture] for fixture in block])]
            is_timed = all(self.costs.get(bot, UNMEASURED).hand_seconds is not None for bot in bots_of(block))
            seconds = math.inf if is_timed else SECONDS_IN_PLAY
            return [_Part(part, self.capacity.share_mb, seconds) for part in dealt_round(in_turn, jobs)]
        # One match, whose legs must be played apart. A board is stored only once both have been played, so
        # unless they run side by side, the first leg is cut short for the second to catch up.
        needs = self._needs(_one_leg(block))
        at_once = min(jobs, int(self.capacity.memory_mb // needs))
        parts = share_out(block, max(len(LEGS), at_once - at_once % 2))
        if is_alone and at_once >= len(LEGS):
            return [_Part(part, self.capacity.memory_mb / len(parts)) for part in parts]
        return [_Part(part, max(self.capacity.share_mb, needs), SECONDS_IN_PLAY) for part in parts]

    def _groups(self, bots: Sequence[str]) -> list[list[str]]:
        """Bots in groups of which any two fit in one unit. With few boards, they are small, to be even."""
        most = min(_LARGEST_GROUP, max(2, _SHARE_OF_A_BOT * self._boards * len(bots)))
        groups: list[list[str]] = [[]]
        for bot in sorted(bots, key=lambda bot: (self.costs.get(bot, UNMEASURED).memory_mb, bot)):
            group = [*groups[-1], bot]
            each_mb = sum(self.costs.get(member, UNMEASURED).memory_mb for member in group)
            if (
                len(group) <= most
                and 2 * _PROCESSES_A_BOT * _ROOM_TO_GROW * each_mb <= self.capacity.share_mb
            ):
                groups[-1] = group
            else:
                groups.append([bot])
        return groups

    def _boards_a_pass(self, waiting: Sequence[Block], first: int) -> int:
        """Few enough to keep the table even, and no more than it takes to be worth starting the bots."""
        if len(waiting) == 1:
            return self._boards
        hands = usual_hands(self._terms.rules)
        times = [time_for(block, self.costs, self._terms, hands) for block in waiting]
        starting, playing = map(sum, zip(*times, strict=True))
        boards = max(len(fixture.boards) for block in waiting for fixture in block)
        worth_it = max(_PLAY_FOR_EACH_START * starting, _SHORTEST_PASS_SECONDS * self.capacity.jobs)
        even = _SHARE_OF_A_BOT * self._boards / largest_share(waiting)
        step = max(1, min(even, max(first / 2, boards * worth_it / playing)))
        return math.ceil(boards / max(1, round(boards / step)))

    def _fits(self, fixtures: Sequence[Fixture]) -> bool:
        has_memory = _ROOM_TO_GROW * memory_mb(fixtures, self.costs) <= self.capacity.share_mb
        return has_memory and len(processes(fixtures)) <= MAX_LIVE_BOTS

    def _needs(self, fixtures: Sequence[Fixture]) -> float:
        return min(self.capacity.memory_mb, _ROOM_TO_GROW * memory_mb(fixtures, self.costs))

    def _require_room(self, fixtures: Sequence[Fixture]) -> None:
        largest = max(([each] for each in _one_leg(fixtures)), key=lambda game: memory_mb(game, self.costs))
        if (needs := memory_mb(largest, self.costs)) > self.capacity.memory_mb:
            seats = Counter(place.bot for place in processes(largest))
            sizes = " and ".join(
                f"{count} of {bot} at {self.costs.get(bot, UNMEASURED).memory_mb:,.0f} MB"
                for bot, count in sorted(seats.items())
            )
            raise InputError(
                f"one game needs {math.ceil(needs):,} MB, for {seats.total()} processes: {sizes}. "
                f"The bots may use {self.capacity.memory_mb:,.0f} MB; "
                "free some memory, or give a larger --memory-mb"
            )


def _one_leg(fixtures: Sequence[Fixture]) -> Block:
    return [replace(fixture, legs=fixture.legs[:1]) for fixture in fixtures]
