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
from arena.league.verify.proof import Proof
from arena.ratings.standings import Standing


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


def published_standings(table: LeagueTable, proof: Proof) -> PublishedStandings:
    return PublishedStandings.of(
        leaderboard_json(table, crosstable=True),
        proof,
        entries=listed_entries(proof.entries),
        history=[
            PublishedEvent.of(event)
            if event.games
            else PublishedEvent(kind=event.kind, subject=event.subject, games_before=event.games_before)
            for event in proof.history
        ],
        matches=[
            PublishedMatch.of(hashes, id=line_up.id, line_up=str(line_up), board_runs=hashes.boards)
            for line_up, hashes in proof.matches.items()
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
