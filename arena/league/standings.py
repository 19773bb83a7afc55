"""The league's standings, from its store."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from arena.bots.entry import Entry
from arena.league.locked_settings import require_named_bots
from arena.league.opening import League
from arena.league.schedule.pairing import pairing_of
from arena.league.settings import Settings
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


@dataclass(frozen=True)
class LeagueTable:
    settings: Settings
    rules: Rules
    secret_hash: str
    boards: int
    standings: Sequence[Standing]
    entries: Mapping[str, Entry]
    """The entries in play, by label."""
    totals: Totals
    """The results of every match in the schedule, in the schedule's order."""
    rated_games: str
    """A fingerprint of the games behind the ratings."""
    voided: Sequence[VoidedGame]
    """The voided games of those matches."""
    round: str | None = None
    """The closed round that this is the table of, or `None` for the league as it is now."""

    @property
    def games(self) -> int:
        return 2 * sum(boards.total() for boards in self.totals.values())

    @property
    def missing_games(self) -> int:
        lacking = sum(max(0, self.boards - boards.total()) for boards in self.totals.values())
        return 2 * lacking + self.games_to_replay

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
        return is_uneven([boards.total() for boards in self.totals.values()], self.boards)

    @property
    def provisional(self) -> set[str]:
        """The ranked bots that have played fewer than half of their games."""
        matches = Counter(bot for line_up in self.totals for bot in line_up.bots)
        return {each.bot for each in self.ranked if each.games_played < self.boards * matches[each.bot]}

    @property
    def ranked(self) -> list[Standing]:
        return [each for each in self.standings if each.rank]

    @property
    def crosstable_rows(self) -> list[Standing]:
        gauntlet = pairing_of(self.settings).unranked(self.entries)
        return [each for each in self.standings if each.bot not in gauntlet]

    @property
    def crosstable_columns(self) -> list[Standing]:
        gauntlet = pairing_of(self.settings).unranked(self.entries)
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


def is_uneven(boards_by_match: Collection[int], boards: int) -> bool:
    """Whether the matches would differ in length even if each had its `boards`."""
    return len({max(boards, each) for each in boards_by_match}) > 1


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
    pairing, boards = pairing_of(settings), league.boards or settings.boards
    line_ups = list(pairing.schedule(entries, boards))
    counted = {each: matches[each].totals if each in matches else Counter() for each in line_ups}
    voided = [each for each in voided_games(session) if each.line_up in counted]

    # Matches with no games are left out, so that a new entry does not make a million games be rated again.
    basis = repr([(str(each), totals.total()) for each, totals in counted.items() if totals])
    basis += "".join(f"{each.line_up} {each.board} {each.leg}" for each in voided if each.replayed)
    fingerprint = hashlib.sha256(basis.encode()).hexdigest()
    if (stored := stored_ratings(session, fingerprint)) is not None:
        skills = {bot: stored.get(bot, unrated) for bot, unrated in rate(entries, ()).items()}
    else:
        skills = rate(entries, _in_rating_order(session, line_ups, matches))
    return LeagueTable(
        settings=settings,
        rules=Rules(**league.rules) if league.rules and matches else settings.rules.resolved(),
        secret_hash=secret_hash(league.secret),
        boards=boards,
        standings=rank(skills, counted, pairing.unranked(entries)),
        entries=entries,
        totals=counted,
        rated_games=fingerprint,
        voided=voided,
    )


def count_rated_games(session: Reading, settings: Settings) -> int:
    """How many stored games are in the matches of the current schedule."""
    matches = stored_matches(session)
    line_ups = pairing_of(settings).schedule([entry.label for entry in playing_entries(session).values()], 0)
    return 2 * sum(matches[each].boards for each in line_ups if each in matches)


def current_table(league: League) -> LeagueTable:
    with league.database.reading() as session:
        return read_table(session, league.settings)


@contextmanager
def rated(
    league: League, playing: Mapping[str, Entry] | None = None
) -> Iterator[tuple[Reading, LeagueTable]]:
    """One snapshot of the league, and its table. The ratings and hashes are stored for the next reader."""
    with league.database.writing() as writing:
        store_hashes(writing)
    with league.database.reading() as session:
        table = read_table(session, league.settings, playing)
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
