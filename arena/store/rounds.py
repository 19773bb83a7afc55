"""Named rounds: the versions that play in each, and its results once it is closed.

A round names its games by their boards and hashes. Only a board with a forfeit can ever be voided and played
again, so the round keeps its own copy of those boards, and reads all the others from the league's games.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import insert, literal
from sqlalchemy import select as select_columns
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from arena.ratings.skill import Skill
from arena.ratings.standings import Totals
from arena.records.hashes import MatchHash, game_number
from arena.records.label import Label
from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.records.result import BoardResult
from arena.store.database import Reading, Writing
from arena.store.games import game_in_row, unchecked_games_of
from arena.store.league_state import stored_rules
from arena.store.matches import match_hashes, read_totals, stored_matches, written_totals
from arena.store.tables import GameRow, MatchRow, RoundGameRow, RoundMatchRow, RoundRow
from arena.store.voids import with_voided_games

_CLOSING = "schedule", "boards", "events", "places", "waves"


class RoundPlace(NamedTuple):
    """How one bot did in a closed round."""

    bot: str
    rank: int | None
    games: int
    win_rate: float
    mu: float
    sigma: float

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)


@dataclass(frozen=True, slots=True)
class StoredRound:
    id: int
    name: str
    bots: Sequence[str]
    """The labels of the versions that play in the round."""


@dataclass(frozen=True, slots=True)
class ClosedRound(StoredRound):
    schedule: Mapping[str, Any]
    """The keys of `league.toml` that decided the round's matches."""
    boards: int
    events: int
    """The number of events in the league's history when the round closed."""
    places: Mapping[str, RoundPlace]
    """Each bot's result, by its name without the version, best first."""
    waves: int = 0
    """The number of a ladder's waves when the round closed."""


def stored_rounds(session: Reading) -> Iterator[StoredRound]:
    """Every round, oldest first. Only the last can be unfinished, and so not a `ClosedRound`."""
    for row in session.exec(select(RoundRow).order_by(col(RoundRow.id))).all():
        assert row.id is not None
        if row.closing:
            fields = dict(row.closing)
            places = {Label.parse(each[0]).name: RoundPlace(*each) for each in fields.pop("places")}
            yield ClosedRound(row.id, row.name, tuple(row.bots), places=places, **fields)
        else:
            yield StoredRound(row.id, row.name, tuple(row.bots))


def add_round(session: Writing, name: str, bots: Sequence[str]) -> None:
    session.add(RoundRow(name=name, bots=list(bots)))


def drop_round(session: Writing, unfinished: StoredRound) -> None:
    session.delete(session.get_one(RoundRow, unfinished.id))
    session.flush()


def store_closing(session: Writing, closed: ClosedRound, totals: Totals) -> None:
    """Close a round on all the stored games of the matches in `totals`."""
    row, closing = session.get_one(RoundRow, closed.id), {key: getattr(closed, key) for key in _CLOSING}
    row.bots, row.closing = list(closed.bots), closing | {"places": list(closed.places.values())}
    hashes, matches = match_hashes(session), stored_matches(session)
    session.add_all(
        RoundMatchRow(
            round_id=closed.id,
            line_up=str(line_up),
            totals=written_totals(boards),
            hashes=hashes[line_up]._asdict(),
        )
        for line_up, boards in totals.items()
    )
    for line_up, boards in totals.items():
        if any(result.fault_seat is not None for board in boards for result in board):
            _copy_forfeited_boards(session, closed.id, matches[line_up].id)


def round_totals(session: Reading, closed: ClosedRound) -> dict[LineUp, Counter[BoardResult]]:
    return {LineUp.parse(row.line_up): read_totals(row.totals) for row in _matches(session, closed)}


def round_hashes(session: Reading, closed: ClosedRound) -> dict[LineUp, MatchHash]:
    return {LineUp.parse(row.line_up): MatchHash(**row.hashes) for row in _matches(session, closed)}


def unchecked_round_games(
    session: Reading, closed: ClosedRound, bot: str | None = None
) -> Iterator[GameRecord]:
    """A round's games, or only those of `bot`, in the export's order. A damaged game has no hands."""
    return with_voided_games(session, _round_games(session, closed, bot), closed.events)


def _round_games(session: Reading, closed: ClosedRound, bot: str | None) -> Iterator[GameRecord]:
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


def copied_games(session: Reading, closed: ClosedRound, line_up: LineUp | None = None) -> list[GameRecord]:
    """The games that a round keeps its own copy of, in all of its matches or in one."""
    query = select(RoundGameRow).where(RoundGameRow.round_id == closed.id)
    if line_up:
        query = query.where(RoundGameRow.line_up == str(line_up))
    rows = session.exec(query.order_by(col(RoundGameRow.board), col(RoundGameRow.leg))).all()
    if not rows:
        return []
    rules = stored_rules(session)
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


def _matches(session: Reading, closed: ClosedRound) -> Sequence[RoundMatchRow]:
    query = select(RoundMatchRow).where(RoundMatchRow.round_id == closed.id)
    return session.exec(query.order_by(col(RoundMatchRow.line_up))).all()


def _number(game: GameRecord) -> int:
    return game_number(game.board, game.leg)
