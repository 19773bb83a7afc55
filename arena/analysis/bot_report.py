"""How each bot of a league has fared and played. Results are exact, and play comes from a sample."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import Session

from arena.analysis.play_counts import PlayCounts, count_play
from arena.analysis.sample import Sample, read_sample
from arena.league.standings import LeagueTable
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.ratings.standings import Standing, outcomes_for
from arena.records.line_up import LineUp
from arena.store.entries import all_entries
from arena.store.matches import stored_matches, totals
from arena.store.tables import Entry, Match


class Result(NamedTuple):
    """A bot's games against, with or as `bot`."""

    bot: str
    outcomes: Outcomes
    interval: tuple[float, float]
    league_average: float | None
    """The win rate of the league's bots in that same position."""

    @staticmethod
    def over(bot: str, matches: Collection[Outcomes], league_average: float | None = None) -> "Result":
        return Result(bot, sum(matches, Outcomes()), interval(*matches), league_average)


@dataclass(frozen=True, slots=True)
class BotReport:
    entry: Entry
    standing: Standing | None
    """`None` for a version that is replaced or retired."""
    outcomes: Outcomes
    interval: tuple[float, float]
    faults: int
    by_opponent: Sequence[Result]
    by_partner: Sequence[Result]
    by_version: Sequence[Result]
    sample: Sample
    play: PlayCounts
    league_play: PlayCounts
    league_faults_a_game: float | None


class LeagueAnalysis:
    """Reads the league once, for any number of reports. It lasts as long as its session."""

    def __init__(self, session: Session, table: LeagueTable) -> None:
        self._session, self._table = session, table
        self._entries = all_entries(session)
        self._stored = stored_matches(session)
        self._standings = {each.bot: each for each in table.standings}
        self._scheduled = {each: self._stored[each] for each in table.totals if each in self._stored}
        self.sample = read_sample(session, self._scheduled)
        self._play = count_play(self.sample.games, table.rules)
        self._league_play = sum(self._play.values(), PlayCounts())

    def matches_of(self, bot: str) -> dict[LineUp, Match]:
        """Those that rate it; or, once it is out of play, all that it has had."""
        among = self._scheduled if bot in self._standings else self._stored
        return {line_up: match for line_up, match in among.items() if bot in line_up.a + line_up.b}

    def report(self, entry: Entry) -> BotReport:
        bot, standings = entry.label, self._table.standings
        matches, by_match = self.matches_of(bot), self._by_match(bot)
        sample, play = self.sample, self._play
        if bot not in self._standings:
            sample = read_sample(self._session, matches)
            play = count_play(sample.games, self._table.rules)

        opponents: dict[str, list[Outcomes]] = defaultdict(list)
        partners: dict[str, list[Outcomes]] = defaultdict(list)
        for line_up, outcomes in by_match.items():
            ours, theirs = line_up if bot in line_up.a else reversed(line_up)
            partners[ours[1 - ours.index(bot)]].append(outcomes)
            for opponent in set(theirs):
                opponents[opponent].append(outcomes)

        league_games = sum(each.outcomes.games for each in standings)
        return BotReport(
            entry=entry,
            standing=self._standings.get(bot),
            outcomes=sum(by_match.values(), Outcomes()),
            interval=interval(*by_match.values()),
            faults=_count_faults(bot, matches),
            by_opponent=self._results(opponents, facing=True),
            by_partner=self._results(partners, facing=False),
            by_version=[
                Result.over(each.label, self._by_match(each.label).values())
                for each in reversed(self._entries)
                if each.name == entry.name
            ],
            sample=sample,
            play=play.get(bot, PlayCounts()),
            league_play=self._league_play,
            league_faults_a_game=sum(each.faults for each in standings) / league_games
            if league_games
            else None,
        )

    def _by_match(self, bot: str) -> Mapping[LineUp, Outcomes]:
        if bot in self._standings:
            return self._standings[bot].by_match
        return {
            line_up: outcomes_for(bot, line_up, totals(match))
            for line_up, match in self.matches_of(bot).items()
            if (bot in line_up.a) != (bot in line_up.b)
        }

    def _results(self, by_bot: Mapping[str, Sequence[Outcomes]], facing: bool) -> list[Result]:
        """In the order of the standings, and then the versions that are out of play."""
        results = []
        for bot in [*self._standings, *sorted(by_bot.keys() - self._standings.keys())]:
            if any(each.games for each in by_bot.get(bot, ())):
                standing, average = self._standings.get(bot), None
                if standing and standing.outcomes.games:
                    average = 1 - standing.outcomes.win_rate if facing else standing.outcomes.win_rate
                results.append(Result.over(bot, by_bot[bot], average))
        return results


def _count_faults(bot: str, matches: Mapping[LineUp, Match]) -> int:
    return sum(
        count
        for line_up, match in matches.items()
        for board, count in totals(match).items()
        for leg, result in enumerate(board)
        if result.fault_seat is not None and line_up.players(leg)[result.fault_seat] == bot
    )
