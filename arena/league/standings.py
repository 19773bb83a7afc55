"""The league's standings, from its store."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from arena.bots.entry import Entry
from arena.league.garbage_collector import collector_paused
from arena.league.locked_settings import boards_of_last_run, require_named_bots
from arena.league.opening import League
from arena.league.schedule.ladder_waves import levels_reached
from arena.league.schedule.pairing import Pairing, league_pairing, pairing_of
from arena.league.settings import Settings
from arena.ratings.ladder_standings import fit_matches, rank_ladder
from arena.ratings.standings import Standing, Totals, excused, rank, rate
from arena.records.line_up import LineUp
from arena.records.result import GameResult
from arena.rules.deals import secret_hash
from arena.rules.ruleset import Rules
from arena.store.database import Reading
from arena.store.entries import playing_entries
from arena.store.games import results_by_board
from arena.store.history import VoidedGame, voided_games
from arena.store.league_state import league_state
from arena.store.matches import StoredMatch, store_hashes, stored_matches
from arena.store.ratings import store_ratings, stored_ratings
from arena.store.waves import Wave

if TYPE_CHECKING:
    from arena.ratings.joint_fit import JointFit


@dataclass(frozen=True)
class LeagueTable:
    settings: Settings
    rules: Rules
    secret_hash: str
    boards: int
    """The boards of each match or, on a ladder, of an average entry."""
    standings: Sequence[Standing]
    entries: Mapping[str, Entry]
    """The entries in play, by label."""
    totals: Totals
    """The results of every match in the schedule, in the schedule's order."""
    rated_games: str
    """A fingerprint of the games behind the ratings, if those are to be stored."""
    voided: Sequence[VoidedGame]
    """The voided games of those matches."""
    round: str | None = None
    """The closed round that this is the table of, or `None` for the league as it is now."""
    waves: Sequence[Wave] = ()

    @property
    def is_ladder(self) -> bool:
        return self.settings.is_ladder

    @cached_property
    def pairing(self) -> Pairing:
        return pairing_of(self.settings, self.waves)

    @cached_property
    def games(self) -> int:
        return 2 * sum(boards.total() for boards in self.totals.values())

    @cached_property
    def missing_games(self) -> int:
        played = {line_up: boards.total() for line_up, boards in self.totals.items()}
        to_replay = sum(not each.replayed and each.line_up.is_among(self.entries) for each in self.voided)
        return self.pairing.missing_games(self.entries, self.boards, played) + to_replay

    @property
    def games_to_replay(self) -> int:
        return sum(not each.replayed for each in self.voided)

    @cached_property
    def voids(self) -> Counter[tuple[str, str]]:
        """How many games were voided, for each bot and reason, oldest first."""
        return Counter((each.bot, each.reason) for each in self.voided)

    def count_voided(self, bot: str) -> int:
        return sum(count for (whose, _), count in self.voids.items() if whose == bot)

    @property
    def is_uneven(self) -> bool:
        return self.pairing.is_uneven(self.boards, (boards.total() for boards in self.totals.values()))

    @property
    def provisional(self) -> set[str]:
        """The ranked bots that have played fewer than half of their games."""
        if self.is_ladder:
            reached = levels_reached(self.waves)
            unfinished = (each for each in self.ranked if reached[each.bot] < self.boards)
            return {each.bot for each in unfinished if each.games_played < self.boards}
        matches = Counter(bot for line_up in self.totals for bot in line_up.bots)
        return {each.bot for each in self.ranked if each.games_played < self.boards * matches[each.bot]}

    def field_win_rate(self, bot: str) -> tuple[float, tuple[float, float]]:
        """On a ladder, the win rate of any version with games against today's field, and its interval."""
        for each in self.ranked:
            if each.bot == bot:
                return each.win_rate, each.interval
        field = [each.bot for each in self.ranked]
        return self._fit.outsider_win_rate(bot, field) if field else (0.5, (0.0, 1.0))

    @cached_property
    def _fit(self) -> "JointFit":
        return fit_matches((line_up, boards.items()) for line_up, boards in self.totals.items())

    @property
    def ranked(self) -> list[Standing]:
        return [each for each in self.standings if each.rank]

    @property
    def crosstable_rows(self) -> list[Standing]:
        gauntlet = self.pairing.unranked(self.entries)
        return [each for each in self.standings if each.bot not in gauntlet]

    @property
    def crosstable_columns(self) -> list[Standing]:
        gauntlet = self.pairing.unranked(self.entries)
        return [each for each in self.standings if each.bot in gauntlet or not gauntlet]

    @property
    def excuses_a_partner(self) -> bool:
        """Whether a game is left out of some bot's record, since its partner forfeited."""
        return any(
            excused(line_up, leg, result)
            for line_up, boards in self.totals.items()
            for board in boards
            for leg, result in enumerate(board)
        )


@collector_paused()
def read_table(
    session: Reading, settings: Settings, playing: Mapping[str, Entry] | None = None
) -> LeagueTable:
    """The standings of the entries in play, or else of those in `playing`, which is by name.

    The games are rated again only if the stored ratings are out of date.
    """
    league, matches = league_state(session), stored_matches(session)
    playing = playing_entries(session) if playing is None else playing
    entries = {entry.label: entry for entry in playing.values()}
    if matches and not league.revealed:
        require_named_bots(session, settings)
    pairing = league_pairing(session, settings)
    boards = boards_of_last_run(session, settings) or settings.boards_asked
    line_ups = [
        each for each in pairing.schedule(entries, boards) if each in matches or each.is_among(entries)
    ]
    counted = {each: matches[each].totals if each in matches else Counter() for each in line_ups}
    voided = [each for each in voided_games(session) if each.line_up in counted]

    if settings.is_ladder:
        fingerprint, standings = "", rank_ladder(entries, counted)
    else:
        fingerprint = _fingerprint(counted, voided)
        if (stored := stored_ratings(session, fingerprint)) is not None:
            skills = {bot: stored.get(bot, unrated) for bot, unrated in rate(entries, ()).items()}
        else:
            skills = rate(entries, _in_rating_order(session, line_ups, matches))
        standings = rank(skills, counted, pairing.unranked(entries))
    return LeagueTable(
        settings=settings,
        rules=Rules(**league.rules) if league.rules and matches else settings.rules.resolved(),
        secret_hash=secret_hash(league.secret),
        boards=boards,
        standings=standings,
        entries=entries,
        totals=counted,
        rated_games=fingerprint,
        voided=voided,
        waves=pairing.waves,
    )


def _fingerprint(totals: Totals, voided: Sequence[VoidedGame]) -> str:
    """It leaves out matches with no games, so a new entry does not make a million games be rated again."""
    basis = repr([(str(each), boards.total()) for each, boards in totals.items() if boards])
    basis += "".join(f"{each.line_up} {each.board} {each.leg}" for each in voided if each.replayed)
    return hashlib.sha256(basis.encode()).hexdigest()


def count_rated_games(session: Reading, settings: Settings) -> int:
    """How many stored games are in the matches of the current schedule."""
    matches = stored_matches(session)
    labels = [entry.label for entry in playing_entries(session).values()]
    line_ups = league_pairing(session, settings).schedule(labels, 0)
    return 2 * sum(matches[each].boards for each in line_ups if each in matches)


def current_table(league: League) -> LeagueTable:
    with league.database.reading() as session:
        return read_table(session, league.settings)


@contextmanager
def rated(
    league: League, playing: Mapping[str, Entry] | None = None
) -> Iterator[tuple[Reading, LeagueTable]]:
    """One snapshot of the league, and its table. What is slow to work out is stored for the next reader."""
    with league.database.writing() as writing:
        store_hashes(writing)
    with league.database.reading() as session:
        table = read_table(session, league.settings, playing)
        if not table.is_ladder:
            with league.database.writing() as writing:
                store_ratings(writing, {each.bot: each.skill for each in table.standings}, table.rated_games)
        yield session, table


def _in_rating_order(
    session: Reading, line_ups: Sequence[LineUp], matches: Mapping[LineUp, StoredMatch]
) -> Iterator[tuple[LineUp, int, GameResult]]:
    places = {matches[each].id: place for place, each in enumerate(line_ups) if each in matches}
    for _, games in groupby(results_by_board(session), key=itemgetter(0)):
        scheduled = [(places[match], leg, result) for _, match, leg, result in games if match in places]
        for place, leg, result in sorted(scheduled):
            yield line_ups[place], leg, result
