"""Each entrant's feedback on their own bot. It holds nothing private about another bot."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from arena.analysis.bot_report import BotReport, LeagueAnalysis, TimesAndFaults
from arena.analysis.logs import BotLogs, logs_of
from arena.league.course.grades import Grade, read_grades
from arena.league.opening import League
from arena.league.standings import LeagueTable, read_table
from arena.ratings.standings import outcomes_for
from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.store.database import Reading
from arena.store.entries import with_deal_digests
from arena.store.games import games_of
from arena.store.matches import StoredMatch, stored_matches

EXAMPLE_BOARDS = 12


@dataclass(frozen=True, slots=True)
class BotFeedback:
    report: BotReport
    times: TimesAndFaults
    logs: BotLogs
    games: Sequence[GameRecord]
    """The games of the boards with the faults in `logs`, and then of some of the bot's worst boards."""


@dataclass(frozen=True, slots=True)
class Feedback:
    table: LeagueTable
    grade: Grade
    played: BotFeedback | None
    """How their newest version fared, or `None` if they have no bot."""


def read_feedback(league: League) -> Iterator[Feedback]:
    """Each entrant's feedback in turn, all from one moment of the league."""
    with league.database.reading() as session:
        table = read_table(session, league.settings)
        analysis, stored = LeagueAnalysis(session, table), stored_matches(session)
        for grade in read_grades(session, table).rows:
            played = None
            if entry := grade.entry:
                logs = logs_of(session, league.folder, entry.label)
                games = _example_games(session, analysis.matches_of(entry.label), stored, logs)
                played = BotFeedback(analysis.report(entry), analysis.times_and_faults(entry), logs, games)
            yield Feedback(table, grade, played)


def _example_games(
    session: Reading, own: Mapping[LineUp, StoredMatch], stored: Mapping[LineUp, StoredMatch], logs: BotLogs
) -> list[GameRecord]:
    # Matches are taken evenly from the bot's worst to its best, so that a large class gives a fair spread.
    matches = sorted(
        own.values(), key=lambda each: outcomes_for(logs.bot, each.line_up, each.totals).win_rate
    )
    matches = matches[:: math.ceil(len(matches) / EXAMPLE_BOARDS) or 1]
    in_turn = chain.from_iterable(zip_longest(*(_worst_boards(session, each, logs.bot) for each in matches)))
    boards = [(game.line_up, game.board) for game in logs.forfeits]
    boards += islice(filter(None, in_turn), EXAMPLE_BOARDS)
    games = (games_of(session, stored[line_up], board) for line_up, board in dict.fromkeys(boards))
    return list(with_deal_digests(session, chain.from_iterable(games)))


def _worst_boards(session: Reading, match: StoredMatch, bot: str) -> list[tuple[LineUp, int]]:
    """A match's first boards, starting with those on which the bot did worst."""
    points: Counter[int] = Counter()
    for game in games_of(session, match, limit=2 * EXAMPLE_BOARDS):
        points[game.board] += game.half_points if bot in match.line_up.a else 2 - game.half_points
    return [(match.line_up, board) for board in sorted(points, key=points.__getitem__)]
