"""A few games that a bot lost, chosen from all of its games for its author to look at."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from arena.analysis.highlights import MAX_HANDS, Highlight, hands_in, side_name
from arena.records.line_up import LineUp, side_of
from arena.records.record import PlayedBoard
from arena.records.result import GameResult
from arena.store.database import Reading
from arena.store.games import first_board_with
from arena.store.matches import StoredMatch


class _WayOfLosing(NamedTuple):
    """One result with which a bot lost some games of a match."""

    match: StoredMatch
    leg: int
    result: GameResult
    share_lost: float
    """The share of the match's games that the bot lost, in any way."""


def choose_losses(session: Reading, bot: str, matches: Mapping[LineUp, StoredMatch]) -> list[Highlight]:
    """A game that the bot forfeited, and one that it lost in each of its worst and its best match."""
    ways = [way for match in matches.values() for way in _ways_of_losing(bot, match)]
    forfeits = [way for way in ways if _forfeiter(way) == bot]
    played_out = sorted((way for way in ways if _forfeiter(way) is None), key=lambda way: -way.share_lost)
    chosen = forfeits[:1] + played_out[:1] + played_out[1:][-1:] or ways[:1]
    boards = ((first_board_with(session, way.match, way.leg, way.result), way.leg) for way in chosen)
    return [_loss_highlight(board, leg) for board, leg in boards if hands_in(board) <= MAX_HANDS]


def _ways_of_losing(bot: str, match: StoredMatch) -> Iterator[_WayOfLosing]:
    """The results with which the bot lost in this match, sorted so that the choice never varies."""
    if (bot in match.line_up.a) == (bot in match.line_up.b):
        return
    lost = [
        (leg, result, count)
        for board, count in match.results
        for leg, result in enumerate(board)
        if result.winner is not None and bot not in match.line_up[side_of(result.winner, leg)]
    ]
    share = sum(count for _, _, count in lost) / (2 * match.boards or 1)
    for leg, result in sorted({(leg, result) for leg, result, _ in lost}, key=repr):
        yield _WayOfLosing(match, leg, result, share)


def _forfeiter(way: _WayOfLosing) -> str | None:
    seat = way.result.fault_seat
    return None if seat is None else way.match.line_up.players(way.leg)[seat]


def _loss_highlight(board: PlayedBoard, leg: int) -> Highlight:
    game = board[leg]
    if fault := game.fault:
        caption = f"{game.players[fault.seat]} forfeits ({fault.kind})"
        return Highlight("Forfeit", 0, caption, board, leg, game.hands_played - 1)
    assert game.winner is not None
    winners, scores = game.line_up[side_of(game.winner, leg)], game.hands[-1].scores
    caption = f"{side_name(winners)} wins {scores[game.winner]} to {scores[1 - game.winner]}"
    return Highlight("Loss", 0, caption, board, leg)
