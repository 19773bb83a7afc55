"""How each bot of a league has fared and played. Results are exact, and play comes from a sample."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from arena.analysis.highlights import Highlight
from arena.analysis.league_figures import LeagueFigures
from arena.analysis.losses import choose_losses
from arena.analysis.play_counts import PlayCounts, count_play
from arena.analysis.sample import Sample, sample_of_bot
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
from arena.store.history import voided_games
from arena.store.matches import StoredMatch, find_matches
from arena.store.measurements import move_times
from arena.user_messages.errors import InputError


class ResultByBot(NamedTuple):
    """The result of some of a bot's games: those against `bot`, with it, or played by that version."""

    bot: str
    matches: Collection[Outcomes]
    league_average: float | None = None
    """The win rate of the league's bots in that same position."""
    against_field: tuple[float, tuple[float, float]] | None = None
    """For a version on a ladder, the win rate against today's whole field, and its interval."""

    @property
    def outcomes(self) -> Outcomes:
        return sum(self.matches, Outcomes())

    @property
    def win_rate(self) -> float:
        return self.against_field[0] if self.against_field else self.outcomes.win_rate

    @property
    def interval(self) -> tuple[float, float]:
        return self.against_field[1] if self.against_field else interval(*self.matches)


@dataclass(frozen=True, slots=True)
class BotReport:
    entry: Entry
    standing: Standing | None
    """Its place in the standings, or `None` for a version that is replaced or retired."""
    outcomes: Outcomes
    win_rate: float
    """On a ladder, this is against the whole field, as the ratings imply."""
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
    """Reports on the bots of one table, each from that bot's games. It lasts as long as its session."""

    def __init__(self, session: Reading, table: LeagueTable, figures: LeagueFigures | None = None) -> None:
        """A caller that has this table's `figures` already passes them."""
        self._session, self._table = session, table
        self._standings = {each.bot: each for each in table.standings}
        self._voided = voided_games(session)
        self.figures = figures or LeagueFigures(session, table)
        self.matches_of = lru_cache(maxsize=1)(self._read_matches)

    def _read_matches(self, bot: str) -> dict[LineUp, StoredMatch]:
        """The matches that rate a bot or, once it is out of play, all that it has played."""
        return {
            match.line_up: match
            for match in find_matches(self._session, bot)
            if match.line_up in self._table.totals or bot not in self._standings
        }

    def versions(self, name: str) -> list[Entry]:
        """Every version that has had this name, oldest first."""
        return all_entries(self._session, name)

    def losses(self, bot: str) -> list[Highlight]:
        return choose_losses(self._session, bot, self.matches_of(bot))

    def faults_by_kind(self, bot: str) -> dict[str, int]:
        return faults_by_kind(self._session, bot, self.matches_of(bot).values())

    def report(self, entry: Entry) -> BotReport:
        bot, standing, league = entry.label, self._standings.get(entry.label), self.figures
        matches, by_match = self.matches_of(bot), self._by_match(bot)
        if standing and league.sample.match_step == 1:
            sample, play = league.sample, league.play_by_bot
        else:
            sample = sample_of_bot(
                self._session, matches.values(), 2 / len(self._standings) if standing else 1
            )
            play = count_play(sample.games, self._table.rules)

        totals = {line_up: match.totals for line_up, match in matches.items()}
        overall, by_field = self._of_version(bot), league.rates_by_opponent
        if self._table.is_ladder:
            by_field = {each.bot: 1 - each.win_rate for each in self._table.ranked}
        return BotReport(
            entry=entry,
            standing=standing,
            outcomes=overall.outcomes,
            win_rate=overall.win_rate,
            interval=standing.interval if standing else overall.interval,
            faults=standing.faults if standing else count_faults(totals)[bot],
            voids=Counter(
                each.reason for each in self._voided if each.bot == bot and each.line_up in matches
            ),
            games_played=standing.games_played if standing else count_games_played(totals)[bot],
            by_opponent=self._results(by_opponent(bot, by_match), by_field),
            by_partner=self._results(by_partner(bot, by_match), league.rates_by_partner),
            by_version=[self._of_version(each.label) for each in reversed(self.versions(entry.name))],
            sample=sample,
            play=play.get(bot, PlayCounts()),
            league_play=league.play,
            league_faults_a_game=league.faults_a_game,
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

    def _of_version(self, bot: str) -> ResultByBot:
        result = ResultByBot(bot, self._by_match(bot).values())
        if self._table.is_ladder and result.outcomes.games:
            return result._replace(against_field=self._table.field_win_rate(bot))
        return result

    def _by_match(self, bot: str) -> Mapping[LineUp, Outcomes]:
        if bot in self._standings:
            return self._standings[bot].by_match
        return {
            line_up: outcomes_for(bot, line_up, match.totals)
            for line_up, match in self._read_matches(bot).items()
            if (bot in line_up.a) != (bot in line_up.b)
        }

    def _results(
        self, by_bot: Mapping[str, Sequence[Outcomes]], league: Mapping[str, float]
    ) -> list[ResultByBot]:
        """A result for each bot: first those in the standings, in order, and then those out of play."""
        results = []
        for bot in [*self._standings, *sorted(by_bot.keys() - self._standings.keys())]:
            if any(each.games for each in by_bot.get(bot, ())):
                results.append(ResultByBot(bot, by_bot[bot], league.get(bot)))
        return results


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
