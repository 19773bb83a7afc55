"""Filling in the documents of the standings: for the commands, the site, the API and `verify`."""

from collections.abc import Iterator, Sequence

from arena.bots.entry import Entry, statuses
from arena.documents.entries import ListedEntry
from arena.documents.standings import (
    CrosstableCell,
    Leaderboard,
    LeaderboardWithCrosstable,
    PublishedEvent,
    PublishedMatch,
    PublishedMeeting,
    PublishedStandings,
    PublishedWave,
    RecountedRow,
    StandingsRow,
)
from arena.league.standings import LeagueTable
from arena.ratings.standings import Standing
from arena.records.hashes import MatchHash
from arena.records.line_up import LineUp
from arena.store.database import Reading
from arena.store.entries import all_entries
from arena.store.history import history
from arena.store.league_state import league_state
from arena.store.matches import match_hashes
from arena.store.rounds import ClosedRound, round_hashes
from arena.store.waves import Wave

_MOST_BOTS_WITH_A_CROSSTABLE = 200


def publishes_crosstable(pairing: str, bots: int) -> bool:
    """Whether `leaderboard.json` has the crosstable. A large ladder's would double the file's size."""
    return pairing != "ladder" or bots <= _MOST_BOTS_WITH_A_CROSSTABLE


def leaderboard_json(table: LeagueTable, crosstable: bool = False) -> Leaderboard:
    rows = [
        StandingsRow.of(recounted_row(each), table.entries[each.bot], voided=table.count_voided(each.bot))
        for each in table.standings
    ]
    leaderboard = Leaderboard.of(
        table.settings,
        table,
        league=table.settings.name,
        rules=table.rules,
        boards=table.boards,
        uneven=table.is_uneven,
        standings=rows,
    )
    if crosstable:
        return LeaderboardWithCrosstable.of(leaderboard, crosstable=list(crosstable_cells(table.standings)))
    return leaderboard


def published_standings(
    session: Reading, table: LeagueTable, closed: ClosedRound | None = None
) -> PublishedStandings:
    """The table, with all that commits the league to it, so that anyone can check it once it is revealed.

    That is every entry, event and match, rated or not. A `closed` round has only its own.
    """
    league, events = league_state(session), history(session)
    if closed:
        matches = round_hashes(session, closed)
        entries = listed_entries(list(table.entries.values())) + _past_opponents(session, table)
        events, to_replay = events[: closed.events], [each.id for each in table.voided if not each.replayed]
    else:
        entries, matches = listed_entries(all_entries(session)), match_hashes(session)
        to_replay = [game.id for event in events for game in event.games if not game.replayed]
    return PublishedStandings.of(
        leaderboard_json(table, publishes_crosstable(table.settings.pairing, len(table.standings))),
        secret=league.revealed_secret,
        clock=dict(league.clock) if league.clock and matches else table.settings.clock.model_dump(),
        teams=table.settings.teams,
        games_to_replay=to_replay,
        entries=entries,
        history=[
            PublishedEvent.of(event)
            if event.games
            else PublishedEvent(kind=event.kind, subject=event.subject, games_before=event.games_before)
            for event in events
        ],
        matches=[_published_match(line_up, hashes) for line_up, hashes in matches.items()],
        waves=list(map(_published_wave, table.waves)) if table.is_ladder else None,
    )


def _past_opponents(session: Reading, table: LeagueTable) -> list[ListedEntry]:
    """The versions that had left a ladder by the time of this round, and whose games count in it."""
    left = {bot for line_up in table.totals for bot in line_up.bots} - table.entries.keys()
    return [
        ListedEntry.of(entry, bot=entry.label, status="left")
        for entry in all_entries(session)
        if entry.label in left
    ]


def _published_match(line_up: LineUp, hashes: MatchHash) -> PublishedMatch:
    runs = [(first, last) for first, last in hashes.boards]  # The store gives them back as lists.
    return PublishedMatch(line_up.id, str(line_up), runs, hashes.hash, hashes.locators)


def _published_wave(wave: Wave) -> PublishedWave:
    matches = [
        PublishedMeeting(line_up=str(LineUp.of_twins(first, second)), boards=boards)
        for first, second, boards in wave.meetings
    ]
    return PublishedWave(number=wave.number, boards_each=dict(wave.levels), matches=matches)


def recounted_row(standing: Standing) -> RecountedRow:
    return RecountedRow.of(standing, standing.outcomes, standing.skill)


def crosstable_cells(standings: Sequence[Standing]) -> Iterator[CrosstableCell]:
    """A cell for each bot and each opponent that it has met, in the order of the standings."""
    places = {each.bot: place for place, each in enumerate(standings)}
    return (
        _cell(row, opponent)
        for row in standings
        for opponent in sorted(row.by_opponent.keys() & places.keys(), key=places.__getitem__)
        if any(each.games for each in row.by_opponent[opponent])
    )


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
