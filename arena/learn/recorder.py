"""Keeps the games of `Tables(record=True)`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from arena.learn.card_sets import CARD_AT, Array, cards_in
from arena.learn.seen import NONE
from arena.records.json_lines import self_play_json
from arena.rules.cards import Cards
from arena.rules.deals import Deal
from arena.rules.game import Ending, PlayedHand
from arena.rules.ruleset import Rules


@dataclass
class _Moves:
    """One hand so far."""

    deal: Deal
    declines: int = 0
    gifts: list[Cards] = field(default_factory=list)
    plays: bytearray = field(default_factory=bytearray)


class Recorder:
    def __init__(self, rules: Rules) -> None:
        self.games: list[dict[str, Any]] = []
        self._rules = rules
        self._boards: dict[int, int] = {}
        self._hands: dict[int, list[PlayedHand]] = {}
        self._moves: dict[int, _Moves] = {}

    def start_games(self, tables: Array, boards: Array) -> None:
        for table, board in zip(tables.tolist(), boards.tolist(), strict=True):
            self._boards[table], self._hands[table] = board, []

    def deal(self, tables: Array, deals: Array) -> None:
        for table, deal in zip(tables.tolist(), deals.T.tolist(), strict=True):
            self._moves[table] = _Moves(tuple(map(cards_in, deal)))

    def decline(self, tables: Array) -> None:
        for table in tables.tolist():
            self._moves[table].declines += 1

    def give(self, tables: Array, gifts: Array) -> None:
        for table, gift in zip(tables.tolist(), gifts.tolist(), strict=True):
            self._moves[table].gifts.append(cards_in(gift))

    def play(self, tables: Array, positions: Array) -> None:
        for table, position in zip(tables.tolist(), positions.tolist(), strict=True):
            self._moves[table].plays.append(CARD_AT[position])

    def finish_hand(
        self,
        table: int,
        blind_nil_seat: int,
        bids: Array,
        tricks_won: Array,
        scores: Sequence[int],
        bags: Sequence[int],
        ended: tuple[Ending, int | None] | None,
    ) -> None:
        moves, hands, board = self._moves[table], self._hands[table], self._boards[table]
        passed, returned = moves.gifts or (b"", b"")
        hands.append(
            PlayedHand(
                (board + len(hands)) % 4,
                moves.deal,
                moves.declines,
                None if blind_nil_seat == NONE else blind_nil_seat,
                passed,
                returned,
                tuple(bids.tolist()),
                bytes(moves.plays),
                tuple(tricks_won.tolist()),
                (scores[0], scores[1]),
                (bags[0], bags[1]),
            )
        )
        if ended:
            self.games.append(self_play_json(self._rules, hands, *ended, board))
