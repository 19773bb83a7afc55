"""Named rounds: the versions that play in each, and its results once it is closed.

A round names its games by their boards and hashes. Only a board with a forfeit can ever be voided and played
again, so the round keeps its own copy of those boards, and reads all the others from the league's games.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sqlalchemy import insert, literal
from sqlalchemy import select as select_columns
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from arena.ratings.standings import Totals
from arena.records.hashes import MatchHash, game_number
from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.records.result import BoardResult
from arena.rules.ruleset import Rules
from arena.store.database import Reading, Writing
from arena.store.games import game_in_row, unchecked_games_of
from arena.store.league_state import league_state
from arena.store.matches import match_hashes, read_totals, stored_matches, written_totals
from arena.store.tables import GameRow, MatchRow, RoundGameRow, RoundMatchRow, RoundRow
from arena.store.voids import with_voided_games


class RoundPlace(NamedTuple):
    """How one bot did in a closed round."""

    bot: str
    rank: int | None
    games: int
    win_rate: float
    mu: float
    sigma: float


@dataclass(frozen=True, slots=True)
class Closing:
    """What is stored of a round when it closes, besides its matches."""

    schedule: Mapping[str, Any]
    """The keys of `league.toml` that decided the round's matches."""
    boards: int
    events: int
    """The number of events in the league's history when the round closed."""
    places: Sequence[RoundPlace]
    """Each bot's result in the round, best first."""
    waves: int = 0
    """The number of a ladder's waves when the round closed."""


@dataclass(frozen=True, slots=True)
class StoredRound:
    id: int
    name: str
    bots: Sequence[str]
    """The labels of the versions that play in the round."""
    closing: Closing | None
    """The round's final results, or `None` while it is unfinished."""


def stored_rounds(session: Reading) -> list[StoredRound]:
    """Every round, oldest first. Only the last can be unfinished."""
    return [_frozen(row) for row in session.exec(select(RoundRow).order_by(col(RoundRow.id)))]


def add_round(session: Writing, name: str, bots: Sequence[str]) -> None:
    session.add(RoundRow(name=name, bots=list(bots)))


def drop_round(session: Writing, unfinished: StoredRound) -> None:
    session.delete(session.get_one(RoundRow, unfinished.id))
    session.flush()


def store_closing(session: Writing, unfinished: StoredRound, closing: Closing, totals: Totals) -> None:
    """Close a round on all the stored games of the matches in `totals`."""
    row, hashes, matches = (
        session.get_one(RoundRow, unfinished.id),
        match_hashes(session),
        stored_matches(session),
    )
    row.bots, row.closing = sorted(place.bot for place in closing.places), asdict(closing)
    session.add_all(
        RoundMatchRow(
            round_id=unfinished.id,
            line_up=str(line_up),
            totals=written_totals(boards),
            hashes=hashes[line_up]._asdict(),
        )
        for line_up, boards in totals.items()
    )
    for line_up, boards in totals.items():
        if any(result.fault_seat is not None for board in boards for result in board):
            _copy_forfeited_boards(session, unfinished.id, matches[line_up].id)


def round_totals(session: Reading, closed: StoredRound) -> dict[LineUp, Counter[BoardResult]]:
    return {LineUp.parse(row.line_up): read_totals(row.totals) for row in _matches(session, closed)}


def round_hashes(session: Reading, closed: StoredRound) -> dict[LineUp, MatchHash]:
    return {LineUp.parse(row.line_up): MatchHash(**row.hashes) for row in _matches(session, closed)}


def unchecked_round_games(
    session: Reading, closed: StoredRound, bot: str | None = None
) -> Iterator[GameRecord]:
    """A round's games, or only those of `bot`, in the export's order. A damaged game has no hands."""
    assert closed.closing
    return with_voided_games(session, _round_games(session, closed, bot), closed.closing.events)


def _round_games(session: Reading, closed: StoredRound, bot: str | None) -> Iterator[GameRecord]:
    matches = stored_matches(session)
    for line_up, hashed in round_hashes(session, closed).items():
        if bot not in (None, *line_up.bots):
            continue
        copies = copied_games(session, closed, line_up)
        copied = {game.board for game in copies}
        others = (
            game
            for game in (unchecked_games_of(session, matches[line_up]) if line_up in matches else ())
            if game.board not in copied and hashed.holds(_number(game))
        )
        yield from heapq.merge(copies, others, key=_number)


def copied_games(session: Reading, closed: StoredRound, line_up: LineUp | None = None) -> list[GameRecord]:
    """The games that a round keeps its own copy of, in all of its matches or in one."""
    query = select(RoundGameRow).where(RoundGameRow.round_id == closed.id)
    if line_up:
        query = query.where(RoundGameRow.line_up == str(line_up))
    rows = session.exec(query.order_by(col(RoundGameRow.board), col(RoundGameRow.leg))).all()
    if not rows:
        return []
    rules = Rules(**league_state(session).rules)
    return [game_in_row(row, LineUp.parse(row.line_up), rules) for row in rows]


def _copy_forfeited_boards(session: Writing, round_id: int, match_id: int) -> None:
    columns = "board", "leg", "ending", "winner", "fault_seat", "fault_kind", "record"
    forfeit = aliased(GameRow)
    boards = select(forfeit.board).where(forfeit.match_id == match_id, col(forfeit.fault_seat).is_not(None))
    games = (
        select_columns(
            literal(round_id), col(MatchRow.line_up), *(getattr(GameRow, each) for each in columns)
        )
        .join_from(GameRow, MatchRow)
        .where(col(GameRow.match_id) == match_id, col(GameRow.board).in_(boards))
    )
    session.connection().execute(insert(RoundGameRow).from_select(("round_id", "line_up", *columns), games))


def _matches(session: Reading, closed: StoredRound) -> Sequence[RoundMatchRow]:
    query = select(RoundMatchRow).where(RoundMatchRow.round_id == closed.id)
    return session.exec(query.order_by(col(RoundMatchRow.line_up))).all()


def _number(game: GameRecord) -> int:
    return game_number(game.board, game.leg)


def _frozen(row: RoundRow) -> StoredRound:
    assert row.id is not None
    closing = None
    if row.closing:
        fields = dict(row.closing)
        closing = Closing(places=[RoundPlace(*each) for each in fields.pop("places")], **fields)
    return StoredRound(row.id, row.name, tuple(row.bots), closing)
