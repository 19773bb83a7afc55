"""Two named bots playing each other outside any league, for `match` and `compare`."""

import math
import secrets
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeAlias

from arena.bots.program import AttachedProgram, NamedProgram, Program
from arena.bots.running.cleanup import Owner
from arena.bots.running.memory import default_memory_mb
from arena.execution.cores import all_cores
from arena.execution.planner import Capacity, Planner
from arena.execution.pool import play_units
from arena.execution.splitting import jobs_a_board
from arena.execution.units import Fixture, Results, Terms
from arena.execution.whole_boards import whole_boards
from arena.matches.interruption import uninterrupted
from arena.records.line_up import LEGS, LineUp
from arena.records.record import GameRecord, PlayedBoard
from arena.referee.second_table import ComparedGame, Effort, SecondTable
from arena.rules.deals import ONE_OFF_LABEL, match_key, secret_from_seed

# What a quick job plays ahead of a slow one waits in memory, so no job is given too much at once.
_BOARDS_A_UNIT = 10_000
# With fewer, the cost of a request outweighs the boards that are saved.
_FEWEST_TABLES = 16

Watch: TypeAlias = Callable[[Results[Sequence[GameRecord]]], None]
"""Is shown results as they finish."""


@dataclass(frozen=True, slots=True)
class OneOffMatch:
    bots: tuple[str, str]
    partner: str | None
    programs: Mapping[str, Program]
    terms: Terms
    seed: str
    seed_is_random: bool = False
    against: str | None = None
    """A third bot, which each of the two plays in place of the other."""
    memory_mb: int | None = None
    """The most memory that its bots may use together. By default, most of what is free."""

    @staticmethod
    def between(
        sides: tuple[NamedProgram, NamedProgram],
        partner: NamedProgram | None,
        against: NamedProgram | None,
        terms: Terms,
        seed: str | None,
        memory_mb: int | None = None,
    ) -> "OneOffMatch":
        programs = dict(each for each in (*sides, partner, against) if each)
        return OneOffMatch(
            bots=(sides[0][0], sides[1][0]),
            partner=partner[0] if partner else None,
            programs=programs,
            terms=terms,
            seed=seed or secrets.token_hex(16),
            seed_is_random=seed is None,
            against=against[0] if against else None,
            memory_mb=memory_mb,
        )

    @property
    def line_ups(self) -> tuple[LineUp, LineUp]:
        """The line-ups in which side A and side B play. They are the same unless there is a third bot."""
        a, b = ((bot, self.partner or bot) for bot in self.bots)
        if self.against is None:
            return LineUp(a, b), LineUp(a, b)
        third = self.against, self.partner or self.against
        return LineUp(a, third), LineUp(third, b)

    @property
    def greatest_difference(self) -> float:
        """What a board adds to a win rate of one half, if side A always wins and side B never does."""
        return 0.5 if self.against is None else 1.0

    @property
    def is_attached(self) -> bool:
        return any(isinstance(program, AttachedProgram) for program in self.programs.values())

    def with_open_boards(self, boards: int, jobs: int | None) -> "OneOffMatch":
        """The match with about this many boards open at once, since an early stop wastes the open ones."""
        workers = self._workers(jobs)
        tables = max(_FEWEST_TABLES, math.ceil(boards * jobs_a_board(workers) / workers))
        return replace(self, terms=replace(self.terms, tables=min(tables, self.terms.tables)))

    def boards(
        self, boards: int | range, jobs: int | None, watch: Watch = lambda _: None
    ) -> Generator[PlayedBoard, None, None]:
        """The boards in order. Close the generator to stop early.

        With a third bot, a board is side A's game, and side B's from the same seats.
        """

        def fixtures(some: range) -> list[Fixture]:
            if self.against is None:
                return [Fixture(self.line_ups[0], self.key, some)]
            return [
                Fixture(line_up, self.key, its_boards, legs=(leg ^ side,))
                for leg, its_boards in _by_leg(some)
                for side, line_up in enumerate(self.line_ups)
            ]

        numbers = range(boards) if isinstance(boards, int) else boards
        with closing(self._in_order(numbers, fixtures, 2, jobs, watch)) as played:
            for games in played:
                leg = 0 if self.against is None else _leg_of(games[0].board)
                yield games[leg], games[1 - leg]

    def compared_games(
        self, boards: range, effort: Effort, jobs: int | None
    ) -> Generator[ComparedGame, None, None]:
        """Each board as one game of side A's, with the hands that side B played in its place."""
        first, second = self.line_ups

        def fixtures(some: range) -> list[Fixture]:
            return [
                Fixture(first, self.key, its_boards, (leg,), SecondTable(second, effort))
                for leg, its_boards in _by_leg(some)
            ]

        with closing(self._in_order(boards, fixtures, 1, jobs)) as played:
            for (game,) in played:
                assert isinstance(game, ComparedGame)
                yield game

    @property
    def key(self) -> bytes:
        return match_key(secret_from_seed(self.seed), ONE_OFF_LABEL)

    def _in_order(
        self,
        boards: range,
        fixtures: Callable[[range], list[Fixture]],
        games_a_board: int,
        jobs: int | None,
        watch: Watch = lambda _: None,
    ) -> Generator[Sequence[GameRecord], None, None]:
        jobs = min(self._workers(jobs), games_a_board * len(boards))
        window = _BOARDS_A_UNIT * jobs
        windows = (fixtures(boards[start : start + window]) for start in range(0, len(boards), window))
        capacity = Capacity(jobs, self.memory_mb or default_memory_mb())
        planner = Planner(windows, boards.stop, self.programs, self.terms, capacity)
        return in_order(planner, boards, attrgetter("board"), games_a_board, watch)

    def _workers(self, jobs: int | None) -> int:
        return 1 if self.is_attached else jobs or all_cores()


def in_order(
    planner: Planner,
    order: Iterable[Hashable],
    board_of: Callable[[GameRecord], Hashable],
    games_a_board: int,
    watch: Watch,
) -> Generator[Sequence[GameRecord], None, None]:
    """Play outside any league. Yield each board's games, by leg, once it and all before it are over.

    Ctrl-C waits while the caller deals with a board, so whatever it has counted can still be reported.
    """
    early: dict[Hashable, Sequence[GameRecord]] = {}
    due = next(order := iter(order), None)
    with closing(
        whole_boards(play_units(planner, Owner.one_off()), board_of, lambda _: games_a_board)
    ) as whole:
        for results in whole:
            early |= {board_of(games[0]): games for games in results.played}
            watch(results)
            with uninterrupted():
                while due in early:
                    yield early.pop(due)
                    due = next(order, None)


def _leg_of(board: int) -> int:
    """Side A's leg on a board that it plays only once. It deals first on half of the boards."""
    return board // 2 % 2


def _by_leg(boards: range) -> list[tuple[int, list[int]]]:
    by_leg = [(leg, [board for board in boards if _leg_of(board) == leg]) for leg in LEGS]
    return [(leg, its_boards) for leg, its_boards in by_leg if its_boards]
