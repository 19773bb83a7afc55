"""The league's table, from its store."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from sqlmodel import Session, delete, select

from arena.league.opening import League
from arena.league.schedule.line_ups import schedule
from arena.league.settings import Settings
from arena.ratings.skill import Skill
from arena.ratings.standings import Standing, Totals, rank, rate
from arena.records.line_up import LineUp
from arena.records.result import GameResult
from arena.rules.deals import secret_hash
from arena.rules.ruleset import Rules
from arena.store.entries import league_row, playing_entries
from arena.store.games import results_by_board
from arena.store.matches import stored_matches, totals
from arena.store.tables import Entry, Match, Rating


@dataclass(frozen=True, slots=True)
class LeagueTable:
    settings: Settings
    rules: Rules
    secret_hash: str
    boards: int
    standings: Sequence[Standing]
    entries: Mapping[str, Entry]
    """By label."""
    totals: Totals
    """Of every match in the schedule, in its order."""
    rated_games: str
    """A fingerprint of the games behind the ratings."""

    @property
    def games(self) -> int:
        return 2 * sum(boards.total() for boards in self.totals.values())

    @property
    def missing_games(self) -> int:
        return 2 * sum(max(0, self.boards - boards.total()) for boards in self.totals.values())


def read_table(session: Session, settings: Settings) -> LeagueTable:
    """With the stored ratings if they are up to date, and else with new ones."""
    league, playing, matches = league_row(session), playing_entries(session), stored_matches(session)
    entries = {entry.label: entry for entry in playing.values()}
    line_ups = schedule(settings, {name: entry.label for name, entry in playing.items()})
    counted = {each: totals(matches[each]) if each in matches else Counter() for each in line_ups}

    # Matches with no games are left out, so that a new entry does not make a million games be rated again.
    basis = repr([(str(each), boards.total()) for each, boards in counted.items() if boards])
    fingerprint = hashlib.sha256(basis.encode()).hexdigest()
    if fingerprint == league.rated_games:
        stored = {row.bot: Skill(row.mu, row.sigma) for row in session.exec(select(Rating))}
        skills = {bot: stored.get(bot, unrated) for bot, unrated in rate(entries, ()).items()}
    else:
        skills = rate(entries, _in_rating_order(session, line_ups, matches))
    return LeagueTable(
        settings=settings,
        rules=Rules(**league.rules) if league.rules and matches else settings.rules.resolved(),
        secret_hash=secret_hash(bytes.fromhex(league.secret)),
        boards=league.boards or settings.boards,
        standings=rank(skills, counted),
        entries=entries,
        totals=counted,
        rated_games=fingerprint,
    )


def current_table(league: League) -> LeagueTable:
    """New ratings are kept, so that the next reader of an interrupted league does not wait for them."""
    with league.database.reading() as session:
        table, stored = read_table(session, league.settings), league_row(session).rated_games
    if table.rated_games != stored and table.games:
        store_ratings(league, table)
    return table


def store_ratings(league: League, table: LeagueTable) -> None:
    with league.database.writing() as session:
        session.exec(delete(Rating))
        session.add_all(
            Rating(bot=each.bot, mu=each.skill.mu, sigma=each.skill.sigma) for each in table.standings
        )
        league_row(session).rated_games = table.rated_games


def _in_rating_order(
    session: Session, line_ups: Sequence[LineUp], matches: Mapping[LineUp, Match]
) -> Iterator[tuple[LineUp, int, GameResult]]:
    places = {matches[each].id: place for place, each in enumerate(line_ups) if each in matches}
    for _, games in groupby(results_by_board(session), key=itemgetter(0)):
        scheduled = [(places[match], leg, result) for _, match, leg, result in games if match in places]
        for place, leg, result in sorted(scheduled):
            yield line_ups[place], leg, result
