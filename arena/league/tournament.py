"""A round robin among any bots, with no league. Nothing is stored."""

from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import combinations, product
from operator import attrgetter

from arena.bots.entry import Entry
from arena.bots.program import Program
from arena.bots.running.memory import default_memory_mb
from arena.bots.sources.naming import kind_in_league
from arena.bots.sources.reference import reference_entry
from arena.execution.planner import Capacity, Planner
from arena.execution.splitting import in_windows
from arena.execution.units import Fixture, Terms
from arena.league.settings import RulesSection, Settings
from arena.league.standings import LeagueTable
from arena.matches.match import Watch, in_order
from arena.ratings.standings import rank, rate
from arena.records.label import Label
from arena.records.line_up import LineUp
from arena.records.record import PlayedBoard
from arena.records.result import BoardResult
from arena.rules.deals import match_key, secret_from_seed, secret_hash


@dataclass(frozen=True, slots=True)
class Tournament:
    programs: Mapping[str, Program]
    """Each bot's program, by its label."""
    terms: Terms
    boards: int
    seed: str

    @property
    def line_ups(self) -> list[LineUp]:
        """Every two bots meet as twins. The order in which they were named changes nothing."""
        return [LineUp((a, a), (b, b)) for a, b in combinations(sorted(self.programs), 2)]

    def play(self, jobs: int, memory_mb: int | None, watch: Watch) -> Generator[PlayedBoard, None, None]:
        """The boards, in the order in which they are rated."""
        secret, line_ups = secret_from_seed(self.seed), self.line_ups
        fixtures = [Fixture(each, match_key(secret, str(each)), range(self.boards)) for each in line_ups]
        windows = in_windows(fixtures, jobs * self.terms.tables)
        capacity = Capacity(jobs, memory_mb or default_memory_mb())
        planner = Planner(windows, self.boards, self.programs, self.terms, capacity)
        order = product(range(self.boards), line_ups)
        with closing(in_order(planner, order, attrgetter("board", "line_up"), 2, watch)) as played:
            yield from ((first, second) for first, second in played)

    def table(
        self, results: Sequence[tuple[LineUp, BoardResult]], preset: str, find_entry: Callable[[str], Entry]
    ) -> LeagueTable:
        """The standings, from the results of the boards that `play` gave."""
        totals = {line_up: Counter[BoardResult]() for line_up in self.line_ups}
        for line_up, board in results:
            totals[line_up][board] += 1
        games = ((line_up, leg, result) for line_up, board in results for leg, result in enumerate(board))
        return LeagueTable(
            settings=Settings(name="tournament", rules=RulesSection.model_validate({"preset": preset})),
            rules=self.terms.rules,
            secret_hash=secret_hash(secret_from_seed(self.seed)),
            boards=self.boards,
            standings=rank(rate(self.programs, games), totals),
            entries={bot: _as_entry(bot, program, find_entry) for bot, program in self.programs.items()},
            totals=totals,
            rated_games="",
            voided=(),
        )


def _as_entry(bot: str, program: Program, find_entry: Callable[[str], Entry]) -> Entry:
    """What the standings say of a bot. A file, folder or image is in no league, so its version is 0."""
    match kind := kind_in_league(bot, find_entry):
        case "entry":
            return find_entry(bot)
        case "reference":
            name = Label.parse(bot).name
            return reference_entry(name, name)
        case _:
            return Entry(bot, 0, kind, program.digest, program.digest, location=bot)
