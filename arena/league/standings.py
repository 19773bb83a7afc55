"""The league's standings, from its store."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from arena.bots.entry import Entry
from arena.league.opening import League
from arena.league.schedule.line_ups import schedule
from arena.league.settings import Settings
from arena.ratings.standings import Standing, Totals, rank, rate
from arena.records.line_up import LineUp
from arena.records.result import GameResult
from arena.rules.deals import secret_hash
from arena.rules.ruleset import Rules
from arena.store.database import Reading
from arena.store.entries import playing_entries
from arena.store.games import results_by_board
from arena.store.league_state import league_state
from arena.store.matches import StoredMatch, stored_matches
from arena.store.ratings import stored_ratings


@dataclass(frozen=True, slots=True)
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

    @property
    def games(self) -> int:
        return 2 * sum(boards.total() for boards in self.totals.values())

    @property
    def missing_games(self) -> int:
        return 2 * sum(max(0, self.boards - boards.total()) for boards in self.totals.values())


def read_table(session: Reading, settings: Settings) -> LeagueTable:
    """The standings. The games are rated again only if the stored ratings are out of date."""
    league, playing, matches = league_state(session), playing_entries(session), stored_matches(session)
    entries = {entry.label: entry for entry in playing.values()}
    line_ups = schedule(settings, {name: entry.label for name, entry in playing.items()})
    counted = {each: matches[each].totals if each in matches else Counter() for each in line_ups}

    # Matches with no games are left out, so that a new entry does not make a million games be rated again.
    basis = repr([(str(each), boards.total()) for each, boards in counted.items() if boards])
    fingerprint = hashlib.sha256(basis.encode()).hexdigest()
    if (stored := stored_ratings(session, fingerprint)) is not None:
        skills = {bot: stored.get(bot, unrated) for bot, unrated in rate(entries, ()).items()}
    else:
        skills = rate(entries, _in_rating_order(session, line_ups, matches))
    return LeagueTable(
        settings=settings,
        rules=Rules(**league.rules) if league.rules and matches else settings.rules.resolved(),
        secret_hash=secret_hash(league.secret),
        boards=league.boards or settings.boards,
        standings=rank(skills, counted),
        entries=entries,
        totals=counted,
        rated_games=fingerprint,
    )


def current_table(league: League) -> LeagueTable:
    with league.database.reading() as session:
        return read_table(session, league.settings)


def _in_rating_order(
    session: Reading, line_ups: Sequence[LineUp], matches: Mapping[LineUp, StoredMatch]
) -> Iterator[tuple[LineUp, int, GameResult]]:
    places = {matches[each].id: place for place, each in enumerate(line_ups) if each in matches}
    for _, games in groupby(results_by_board(session), key=itemgetter(0)):
        scheduled = [(places[match], leg, result) for _, match, leg, result in games if match in places]
        for place, leg, result in sorted(scheduled):
            yield line_ups[place], leg, result
