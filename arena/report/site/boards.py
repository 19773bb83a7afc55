"""The viewer's games, written as a script, since a page opened from a file cannot fetch JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from arena.analysis.highlights import Highlight, line_up_name
from arena.documents.review import GameReviewDocument
from arena.records.json_lines import game_json
from arena.records.line_up import LEGS, LineUp
from arena.records.record import GameRecord, PlayedBoard


def boards_script(highlights: Sequence[Highlight]) -> str:
    boards = (
        {
            "title": f"{each.kind}: {each.caption}",
            "leg": each.leg,
            "hand": each.hand,
            "games": [_compact(game) for game in each.board],
        }
        for each in highlights
    )
    return _script(boards)


def reviews_script(reviews: Sequence[GameReviewDocument]) -> str:
    """The viewer's games, each with its review, and without the other game of its board."""
    return _script(
        {
            "title": f"Review of {each.id}: {line_up_name(LineUp.from_players(each.players, 0))}",
            "leg": each.leg,
            "hand": 0,
            "games": [each.json_fields() if leg == each.leg else None for leg in LEGS],
        }
        for each in reviews
    )


def one_board_script(board: PlayedBoard, leg: int) -> str:
    return boards_script([Highlight("Game", 0, line_up_name(board[leg].line_up), board, leg)])


def _script(boards: Iterable[object]) -> str:
    lines = "".join(json.dumps(board, separators=(",", ":")) + ",\n" for board in boards)
    return f'"use strict";\nconst PUBLISHED_BOARDS = [\n{lines}];\n'


def _compact(game: GameRecord) -> dict[str, Any]:
    """A game as it is exported, with the long lists of cards run together, which nearly halves it."""
    document: dict[str, Any] = game_json(game)
    for hand in document["hands"]:
        hand["deal"], hand["plays"] = ["".join(cards) for cards in hand["deal"]], "".join(hand["plays"])
    return document
