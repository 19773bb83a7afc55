"""The turns of a recorded game, each as its seat saw it."""

from collections.abc import Collection
from typing import NamedTuple

from arena.matches.by_hands.first_difference import Decision, kind_of_card
from arena.records.decisions import count_turns
from arena.records.record import GameRecord
from arena.rules.hand import PlainMove, Question
from arena.rules.scoring import NIL
from arena.rules.seats import SEATS
from arena.sdk.self_play import recorded_turns
from arena.sdk.view import View


class Turn(NamedTuple):
    number: int
    view: View
    move: PlainMove | None
    """What the seat answered, or `None` if it forfeited here."""

    @property
    def hand_number(self) -> int:
        return self.view.hands_played + 1

    @property
    def trick_number(self) -> int | None:
        return len(self.view.played) // 4 + 1 if self.view.question is Question.PLAY else None

    def kind(self, other_move: PlainMove | None) -> Decision:
        """The kind of decision that lies between this turn's move and another."""
        view = self.view
        if self.move is None or other_move is None:
            return "forfeit"
        match view.question, self.move:
            case Question.PLAY, int(card):
                plays = bytes([*(play.card for play in view.played), card])
                return kind_of_card(view.rules, plays, len(view.played))
            case Question.BID, bid:
                return "nil" if NIL in (bid, other_move) else "bid"
        return "blind-nil" if view.question is Question.BLIND_NIL else "exchange"


def turns_of(record: GameRecord, seats: Collection[int] = SEATS) -> list[Turn]:
    """The turns that were put to these seats."""
    count_turns(record)  # Refuses a record that does not replay.
    turns = (Turn(number, view, move) for number, (view, move) in enumerate(recorded_turns(record), 1))
    return [turn for turn in turns if turn.view.seat in seats]
