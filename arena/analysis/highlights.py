"""Choosing the few boards that are most worth watching."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias, get_args

from arena.ratings.standings import Totals
from arena.records.line_up import LineUp, Side, half_points, side_of
from arena.records.record import GameRecord, PlayedBoard
from arena.rules.cards import DECK
from arena.rules.scoring import NIL

MOST_BOARDS = 24
MAX_HANDS = 480

HighlightKind: TypeAlias = Literal[
    "Close finish",
    "Upset",
    "Nil",
    "Comeback",
    "Blind nil",
    "Forfeit",
    "Clean sweep",
    "Split board",
    "Loss",
    "Game",
]

_CLOSE_POINTS = 30
_COMEBACK_POINTS = 100
_UNDERDOG_WIN_RATE = 0.35
_MOST_OF_A_KIND: dict[HighlightKind, int] = {"Forfeit": 2, "Clean sweep": 2, "Split board": 1}


class Highlight(NamedTuple):
    kind: HighlightKind
    interest: float
    """How much it is worth watching. Only highlights of the same kind can be compared."""
    caption: str
    board: PlayedBoard
    leg: int
    hand: int = 0
    """The hand at which to start watching, counted from 0."""

    @property
    def game(self) -> GameRecord:
        return self.board[self.leg]


def choose_highlights(games: Sequence[GameRecord], totals: Totals) -> list[Highlight]:
    """Choose boards of each kind in turn, preferring bots and matches that are not yet shown."""
    waiting = _candidates(games, totals)
    chosen: list[Highlight] = []
    while any(waiting.values()):
        for kind in waiting:
            waiting[kind] = _still_wanted(waiting[kind], chosen)
            if waiting[kind]:
                chosen.append(_best(waiting[kind], chosen))
    return chosen


def _candidates(games: Sequence[GameRecord], totals: Totals) -> dict[HighlightKind, list[Highlight]]:
    by_kind: dict[HighlightKind, list[Highlight]] = {kind: [] for kind in get_args(HighlightKind)}
    boards = (each for each in zip(games[::2], games[1::2], strict=True) if hands_in(each) <= MAX_HANDS)
    for line_up, its_boards in groupby(boards, key=lambda board: board[0].line_up):
        win_rate = _win_rate(totals, line_up)
        found = [each for board in its_boards for each in _highlights_of_board(board, win_rate)]
        found.sort(key=lambda each: -each.interest)
        for kind, candidates in by_kind.items():
            candidates += [each for each in found if each.kind == kind][:MOST_BOARDS]
    return by_kind


def _still_wanted(candidates: Sequence[Highlight], chosen: Sequence[Highlight]) -> list[Highlight]:
    kinds = Counter(each.kind for each in chosen)
    taken = {(each.game.line_up, each.game.board) for each in chosen}
    room = MAX_HANDS - sum(hands_in(each.board) for each in chosen) if len(chosen) < MOST_BOARDS else 0
    return [
        each
        for each in candidates
        if kinds[each.kind] < _MOST_OF_A_KIND.get(each.kind, MOST_BOARDS)
        and (each.game.line_up, each.game.board) not in taken
        and hands_in(each.board) <= room
    ]


def _best(candidates: Sequence[Highlight], chosen: Sequence[Highlight]) -> Highlight:
    bots = {bot for each in chosen for bot in each.game.players}
    repeats = Counter((each.kind, each.game.line_up) for each in chosen)
    return max(
        candidates,
        key=lambda each: (
            not bots.issuperset(each.game.players),
            -repeats[each.kind, each.game.line_up],
            each.interest,
        ),
    )


def hands_in(board: PlayedBoard) -> int:
    return board[0].hands_played + board[1].hands_played


def side_name(side: Side) -> str:
    return " + ".join(dict.fromkeys(side))


def line_up_name(line_up: LineUp) -> str:
    return " against ".join(map(side_name, line_up))


def _win_rate(totals: Totals, line_up: LineUp) -> float:
    """The win rate of the line-up's side `a`."""
    boards = totals[line_up]
    points = sum(
        count * half_points(result.winner, leg)
        for board, count in boards.items()
        for leg, result in enumerate(board)
    )
    return points / (4 * boards.total() or 1)


def _highlights_of_board(board: PlayedBoard, win_rate_of_a: float) -> Iterator[Highlight]:
    for game in board:
        for kind, interest, caption, hand in _highlights_of_game(game, win_rate_of_a):
            yield Highlight(kind, interest, caption, board, game.leg, hand)
    first, second = board
    if first.fault or second.fault:
        return
    if {first.half_points, second.half_points} == {0, 2}:
        yield Highlight("Split board", -abs(win_rate_of_a - 0.5), "The same cards win both games", board, 0)
    elif first.half_points == second.half_points != 1:
        caption = f"{side_name(first.line_up[first.half_points == 0])} wins with both sides' cards"
        yield Highlight("Clean sweep", -abs(win_rate_of_a - 0.5), caption, board, 0)


def _highlights_of_game(
    game: GameRecord, win_rate_of_a: float
) -> Iterator[tuple[HighlightKind, float, str, int]]:
    hands = game.hands
    if game.fault:
        caption = f"{game.players[game.fault.seat]} forfeits ({game.fault.kind})"
        yield "Forfeit", len(hands[-1].plays) / len(DECK), caption, len(hands) - 1
        return

    # A nil means most against opponents who are a match for the bidder.
    evenness = -abs(win_rate_of_a - 0.5)
    nils = [
        (number, seat)
        for number, hand in enumerate(hands)
        if NIL in hand.bids
        for seat, bid in enumerate(hand.bids)
        if bid == NIL and not hand.tricks_won[seat]
    ]
    for number, seat in nils:
        blind = hands[number].blind_nil_seat == seat
        caption = f"{game.players[seat]} makes a {'blind ' * blind}nil in hand {number + 1}"
        yield "Blind nil" if blind else "Nil", evenness, caption, number

    if (winner := game.winner) is None:
        yield "Close finish", 0, f"A draw, at {hands[-1].scores[0]} each", len(hands) - 1
        return
    side = side_of(winner, game.leg)
    name = side_name(game.line_up[side])
    leads = [hand.scores[winner] - hand.scores[1 - winner] for hand in hands]
    if leads[-1] <= _CLOSE_POINTS:
        score = f"{hands[-1].scores[winner]} to {hands[-1].scores[1 - winner]}"
        yield "Close finish", -leads[-1], f"{name} wins {score}", len(hands) - 1
    if -min(leads) >= _COMEBACK_POINTS:
        yield "Comeback", -min(leads), f"{name} wins from {-min(leads)} behind", 0
    if (win_rate := 1 - win_rate_of_a if side else win_rate_of_a) <= _UNDERDOG_WIN_RATE:
        share = f"{win_rate:.0%}" if win_rate >= 0.01 else "under 1%"
        yield (
            "Upset",
            -win_rate,
            f"{name} beats {side_name(game.line_up[1 - side])}, as it does {share} of the time",
            0,
        )
