"""A list of games."""

from collections.abc import Iterable
from itertools import islice

from arena.analysis.game_filter import GameFilter
from arena.analysis.highlights import side_name
from arena.cli.terminal import note, say, say_json, say_table
from arena.records.line_up import side_of
from arena.records.record import GameRecord
from arena.rules.seats import SEAT_NAMES

PARTNERSHIP_NAMES = ("North-South", "East-West")


def report_games(found: Iterable[GameRecord], wanted: GameFilter, limit: int | None, as_json: bool) -> None:
    """One game past the limit is read, to tell whether there are more."""
    games = islice(found, limit and limit + 1)
    if as_json:
        items = [_game_json(game, wanted) for game in games]
        say_json({"games": len(items[:limit]), "more": items[:limit] != items, "found": items[:limit]})
        return
    rows = [_row(game, wanted) for game in games]
    if not rows:
        say("No games match." if wanted != GameFilter() else "There are no games yet.")
        return
    headings = ("Game", *PARTNERSHIP_NAMES, "Score", "Hands", "Winner", "Notes")
    say_table(headings, rows[:limit], left=(0, 1, 2, 5, 6))
    if rows[:limit] != rows:
        note(f"These are the first {limit:,}; --limit 0 shows them all.")


def partnership_label(game: GameRecord, partnership: int) -> str:
    return side_name(game.line_up[side_of(partnership, game.leg)])


def _game_json(game: GameRecord, wanted: GameFilter) -> dict[str, object]:
    return {
        "id": game.id,
        "board": game.board,
        "leg": game.leg,
        "players": game.players,
        "hands_played": game.hands_played,
        "scores": game.hands[-1].scores,
        "ending": game.ending,
        "winning_partnership": game.winner,
        "fault": game.fault and {"seat": game.fault.seat, "kind": game.fault.kind},
        "failed_nil_hands": wanted.failed_nils(game),
    }


def _row(game: GameRecord, wanted: GameFilter) -> list[str]:
    notes = []
    if game.fault:
        notes.append(f"{SEAT_NAMES[game.fault.seat]} forfeits ({game.fault.kind})")
    if wanted.failed_nil:
        notes.append(f"nil fails in hand {', '.join(map(str, wanted.failed_nils(game)))}")
    return [
        game.id,
        *(partnership_label(game, partnership) for partnership in (0, 1)),
        " to ".join(map(str, game.hands[-1].scores)),
        f"{game.hands_played:,}",
        "draw" if game.winner is None else ("N-S", "E-W")[game.winner],
        "; ".join(notes),
    ]
