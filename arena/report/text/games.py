"""A list of games."""

from collections.abc import Sequence

from arena.analysis.game_filter import GameFilter
from arena.analysis.highlights import side_name
from arena.records.line_up import side_of
from arena.records.record import GameRecord
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.rules.seats import SEAT_NAMES

PARTNERSHIP_NAMES = ("North-South", "East-West")


def game_list_text(rows: Sequence[Sequence[str]], more: bool, wanted: GameFilter) -> Blocks:
    if not rows:
        yield "No games match." if wanted != GameFilter() else "There are no games yet."
        return
    headings = ("Game", *PARTNERSHIP_NAMES, "Score", "Hands", "Winner", "Notes")
    yield TextTable(headings, rows, left=(0, 1, 2, 5, 6))
    if more:
        yield Note(f"These are the first {len(rows):,}; --limit 0 shows them all.")


def partnership_label(game: GameRecord, partnership: int) -> str:
    return side_name(game.line_up[side_of(partnership, game.leg)])


def sides_and_score(game: GameRecord) -> str:
    """Such as `North-South ada@2, East-West greedy@1; 512 to 340`."""
    sides = (f"{name} {partnership_label(game, side)}" for side, name in enumerate(PARTNERSHIP_NAMES))
    return f"{', '.join(sides)}; {game.scores[0]} to {game.scores[1]}"


def game_row(game: GameRecord, wanted: GameFilter) -> list[str]:
    notes = []
    if game.fault:
        notes.append(f"{SEAT_NAMES[game.fault.seat]} forfeits ({game.fault.kind})")
    if wanted.failed_nil:
        notes.append(f"nil fails in hand {', '.join(map(str, wanted.failed_nils(game)))}")
    return [
        game.id,
        *(partnership_label(game, partnership) for partnership in (0, 1)),
        " to ".join(map(str, game.scores)),
        f"{game.hands_played:,}",
        ("-" if game.ending == "stopped" else "draw") if game.winner is None else ("N-S", "E-W")[game.winner],
        "; ".join(notes),
    ]
