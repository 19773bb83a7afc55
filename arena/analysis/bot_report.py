"""How each bot of a league has fared and played. Results are exact, and play comes from a sample."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from arena.analysis.highlights import Highlight
from arena.analysis.losses import choose_losses
from arena.analysis.play_counts import PlayCounts, count_play
from arena.analysis.sample import Sample, read_sample
from arena.bots.entry import Entry
from arena.bots.sources.naming import kind_of
from arena.league.course.entrants import find_entry
from arena.league.opening import League
from arena.league.standings import LeagueTable, read_table
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.ratings.standings import (
    Standing,
    by_opponent,
    by_partner,
    count_faults,
    count_games_played,
    outcomes_for,
)
from arena.records.line_up import LineUp
from arena.referee.bot_health import MoveTime
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.faults import faults_by_kind
from arena.store.history import VoidedGame, voided_games
from arena.store.matches import StoredMatch, stored_matches
from arena.store.measurements import move_times
from arena.user_messages.errors import InputError


class ResultByBot(NamedTuple):
    """The result of some of a bot's games: those against `bot`, with it, or played by that version."""

    bot: str
    outcomes: Outcomes
    interval: tuple[float, float]
    league_average: float | None
    """The win rate of the league's bots in that same position."""

    @staticmethod
    def of_matches(
        bot: str, matches: Collection[Outcomes], league_average: float | None = None
    ) -> "ResultByBot":
        return ResultByBot(bot, sum(matches, Outcomes()), interval(*matches), league_average)


@dataclass(frozen=True, slots=True)
class BotReport:
    entry: Entry
    standing: Standing | None
    """Its place in the standings, or `None` for a version that is replaced or retired."""
    outcomes: Outcomes
    interval: tuple[float, float]
    faults: int
    voids: Mapping[str, int]
    """How many of its forfeits were voided, by the organiser's reason."""
    games_played: int
    """Every game that it sat in, with those that are left out of its `outcomes`."""
    by_opponent: Sequence[ResultByBot]
    by_partner: Sequence[ResultByBot]
    by_version: Sequence[ResultByBot]
    sample: Sample
    play: PlayCounts
    league_play: PlayCounts
    league_faults_a_game: float | None


@dataclass(frozen=True, slots=True)
class TimesAndFaults:
    """What `arena report` adds to a bot's report. The static site has no times."""

    time: MoveTime
    league_seconds_a_move: float | None
    league_slowest: float | None
    """The mean, over the bots in play, of each one's slowest turn."""
    faults_by_kind: Mapping[str, int]

    @property
    def seconds_a_move(self) -> float | None:
        return self.time.seconds / self.time.turns if self.time.turns else None


class LeagueAnalysis:
    """Reads the league once, for any number of reports. It lasts as long as its session."""

    def __init__(self, session: Reading, table: LeagueTable) -> None:
        self._session, self._table = session, table
        self._entries = all_entries(session)
        self._reports: dict[Entry, BotReport] = {}
        self.stored = stored_matches(session)
        self._standings = {each.bot: each for each in table.standings}
        self._scheduled = {each: self.stored[each] for each in table.totals if each in self.stored}
        self._scheduled_by_bot: defaultdict[str, dict[LineUp, StoredMatch]] = defaultdict(dict)
        for line_up, match in self._scheduled.items():
            for bot in line_up.bots:
                self._scheduled_by_bot[bot][line_up] = match
        self._voided: defaultdict[str, list[VoidedGame]] = defaultdict(list)
        for game in voided_games(session):
            self._voided[game.bot].append(game)
        self.sample = read_sample(session, self._scheduled)
        self._play = count_play(self.sample.games, table.rules)
        self._league_play = sum(self._play.values(), PlayCounts())
        self._against = _league_rates(each.by_opponent for each in table.standings)
        self._with = _league_rates(by_partner(each.bot, each.by_match) for each in table.standings)

    def matches_of(self, bot: str) -> dict[LineUp, StoredMatch]:
        """The matches that rate a bot or, once it is out of play, all that it has played."""
        if bot in self._standings:
            return self._scheduled_by_bot[bot]
        return {line_up: match for line_up, match in self.stored.items() if bot in line_up.bots}

    def losses(self, bot: str) -> list[Highlight]:
        return choose_losses(self._session, bot, self.matches_of(bot))

    def faults_by_kind(self, bot: str) -> dict[str, int]:
        return faults_by_kind(self._session, bot, self.matches_of(bot).values())

    def report(self, entry: Entry) -> BotReport:
        if entry not in self._reports:
            self._reports[entry] = self._new_report(entry)
        return self._reports[entry]

    def _new_report(self, entry: Entry) -> BotReport:
        bot, standings = entry.label, self._table.standings
        matches, by_match = self.matches_of(bot), self._by_match(bot)
        sample, play = self.sample, self._play
        if bot not in self._standings:
            sample = read_sample(self._session, matches)
            play = count_play(sample.games, self._table.rules)

        totals = {line_up: match.totals for line_up, match in matches.items()}
        league_games = sum(each.games_played for each in standings)
        return BotReport(
            entry=entry,
            standing=self._standings.get(bot),
            outcomes=sum(by_match.values(), Outcomes()),
            interval=interval(*by_match.values()),
            faults=count_faults(totals)[bot],
            voids=Counter(each.reason for each in self._voided[bot] if each.line_up in matches),
            games_played=count_games_played(totals)[bot],
            by_opponent=self._results(by_opponent(bot, by_match), self._against),
            by_partner=self._results(by_partner(bot, by_match), self._with),
            by_version=[
                ResultByBot.of_matches(each.label, self._by_match(each.label).values())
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

    def times_and_faults(self, entry: Entry) -> TimesAndFaults:
        times = move_times(self._session)
        league = [times[each] for each in self._table.entries if each in times and times[each].turns]
        return TimesAndFaults(
            time=times.get(entry.label, MoveTime()),
            league_seconds_a_move=fmean(each.seconds / each.turns for each in league) if league else None,
            league_slowest=fmean(each.slowest for each in league) if league else None,
            faults_by_kind=self.faults_by_kind(entry.label),
        )

    def _by_match(self, bot: str) -> Mapping[LineUp, Outcomes]:
        if bot in self._standings:
            return self._standings[bot].by_match
        return {
            line_up: outcomes_for(bot, line_up, match.totals)
            for line_up, match in self.matches_of(bot).items()
            if (bot in line_up.a) != (bot in line_up.b)
        }

    def _results(
        self, by_bot: Mapping[str, Sequence[Outcomes]], league: Mapping[str, float]
    ) -> list[ResultByBot]:
        """A result for each bot: first those in the standings, in order, and then those out of play."""
        results = []
        for bot in [*self._standings, *sorted(by_bot.keys() - self._standings.keys())]:
            if any(each.games for each in by_bot.get(bot, ())):
                results.append(ResultByBot.of_matches(bot, by_bot[bot], league.get(bot)))
        return results


def _league_rates(results: Iterable[Mapping[str, Sequence[Outcomes]]]) -> dict[str, float]:
    """The win rate of all the bots together, from each one's matches by opponent or by partner."""
    pooled: defaultdict[str, Outcomes] = defaultdict(Outcomes)
    for by_bot in results:
        for bot, matches in by_bot.items():
            pooled[bot] = sum(matches, pooled[bot])
    return {bot: outcomes.win_rate for bot, outcomes in pooled.items() if outcomes.games}


def read_report(league: League, typed: str) -> tuple[LeagueTable, BotReport, TimesAndFaults]:
    """Everything that `arena report` says of one bot."""
    if kind_of(typed) in ("code", "image"):
        raise InputError(
            f"a report is on a league's games, and {typed} is not an entry; "
            "enter it with `arena submit`, play `arena run-league`, then give its name; or add --record FILE"
        )
    with league.database.reading() as session:
        entry = find_entry(session, typed)
        table = read_table(session, league.settings)
        analysis = LeagueAnalysis(session, table)
        return table, analysis.report(entry), analysis.times_and_faults(entry)
