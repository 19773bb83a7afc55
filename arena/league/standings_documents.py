"""Filling in the documents of the standings: for the commands, the site, the API and `verify`."""

from collections.abc import Sequence

from arena.bots.entry import Entry, statuses
from arena.documents.entries import ListedEntry
from arena.documents.standings import (
    CrosstableCell,
    Leaderboard,
    LeaderboardWithCrosstable,
    PublishedEvent,
    PublishedMatch,
    PublishedStandings,
    RecountedRow,
    StandingsRow,
)
from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.history import history
from arena.store.league_state import league_state
from arena.store.matches import match_hashes
from arena.store.rounds import StoredRound, round_hashes


def leaderboard_json(table: LeagueTable, crosstable: bool = False) -> Leaderboard:
    rows = [
        StandingsRow.of(recounted_row(each), table.entries[each.bot], voided=table.count_voided(each.bot))
        for each in table.standings
    ]
    leaderboard = Leaderboard.of(
        table, table.settings, league=table.settings.name, uneven=table.is_uneven, standings=rows
    )
    if crosstable:
        return LeaderboardWithCrosstable.of(leaderboard, crosstable=crosstable_cells(table.standings))
    return leaderboard


def published_standings(
    session: Reading, table: LeagueTable, closed: StoredRound | None = None
) -> PublishedStandings:
    """The table, with all that commits the league to it, so that anyone can check it once it is revealed.

    That is every entry, event and match, rated or not. A `closed` round has only its own.
    """
    league, events = league_state(session), history(session)
    if closed:
        assert closed.closing
        entries, matches = list(table.entries.values()), round_hashes(session, closed)
        events, to_replay = events[: closed.closing.events], []
    else:
        entries, matches = all_entries(session), match_hashes(session)
        to_replay = [game.id for event in events for game in event.games if not game.replayed]
    return PublishedStandings.of(
        leaderboard_json(table, crosstable=True),
        secret=league.revealed_secret,
        clock=dict(league.clock) if league.clock and matches else table.settings.clock.model_dump(),
        teams=table.settings.teams,
        games_to_replay=to_replay,
        entries=listed_entries(entries),
        history=[
            PublishedEvent.of(event)
            if event.games
            else PublishedEvent(kind=event.kind, subject=event.subject, games_before=event.games_before)
            for event in events
        ],
        matches=[
            PublishedMatch.of(hashes, id=line_up.id, line_up=str(line_up), board_runs=hashes.boards)
            for line_up, hashes in matches.items()
        ],
    )


def recounted_row(standing: Standing) -> RecountedRow:
    return RecountedRow.of(standing, standing.outcomes, standing.skill)


def crosstable_cells(standings: Sequence[Standing]) -> list[CrosstableCell]:
    """A cell for each bot and each opponent that it has met, in the order of the standings."""
    return [
        _cell(row, column.bot)
        for row in standings
        for column in standings
        if any(each.games for each in row.by_opponent.get(column.bot, ()))
    ]


def _cell(row: Standing, opponent: str) -> CrosstableCell:
    low, high = row.interval_against(opponent)
    return CrosstableCell.of(
        row.against(opponent),
        bot=row.bot,
        opponent=opponent,
        interval=(low, high),
        too_close=low <= 0.5 <= high,
    )


def listed_entries(entries: Sequence[Entry]) -> list[ListedEntry]:
    return [
        ListedEntry.of(entry, bot=entry.label, status=status) for entry, status in statuses(entries).items()
    ]
