"""How a league's bots play as a whole, which each one is measured against."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from arena.analysis.highlights import Highlight, choose_highlights
from arena.analysis.play_counts import PlayCounts, count_play
from arena.analysis.sample import sample_of_league
from arena.league.standings import LeagueTable
from arena.ratings.outcomes import Outcomes
from arena.ratings.standings import by_partner
from arena.store.database import Reading


class LeagueFigures:
    """Each figure is worked out when it is first wanted. It may outlast the session that it was read in."""

    def __init__(self, session: Reading, table: LeagueTable) -> None:
        self._table = table
        self.sample = sample_of_league(session, [each for each, boards in table.totals.items() if boards])

    @cached_property
    def highlights(self) -> list[Highlight]:
        return choose_highlights(self.sample.games, self._table.totals)

    @cached_property
    def play_by_bot(self) -> dict[str, PlayCounts]:
        return count_play(self.sample.games, self._table.rules)

    @cached_property
    def play(self) -> PlayCounts:
        return sum(self.play_by_bot.values(), PlayCounts())

    @cached_property
    def rates_by_opponent(self) -> dict[str, float]:
        return _pooled_rates(each.by_opponent for each in self._table.standings)

    @cached_property
    def rates_by_partner(self) -> dict[str, float]:
        return _pooled_rates(by_partner(each.bot, each.by_match) for each in self._table.standings)

    @cached_property
    def faults_a_game(self) -> float | None:
        games = sum(each.games_played for each in self._table.standings)
        return sum(each.faults for each in self._table.standings) / games if games else None


def _pooled_rates(results: Iterable[Mapping[str, Sequence[Outcomes]]]) -> dict[str, float]:
    """The win rate of all the bots together, from each one's matches by opponent or by partner."""
    points, games = defaultdict[str, float](float), defaultdict[str, int](int)
    for by_bot in results:
        for bot, matches in by_bot.items():
            for match in matches:
                points[bot] += match.wins + match.draws / 2
                games[bot] += match.games
    return {bot: points[bot] / games[bot] for bot in games if games[bot]}
