"""The one place that decides what a seat sees.

What changes with every card is written straight in protobuf's wire format: a packed list of numbers
under 128 is one byte each, which is how the rules already hold cards. The rest is built by protobuf once
a hand and prefixed, since parsing two messages end to end merges them. tests/protocol checks the result
against a view built field by field.
"""

import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from arena.protocol.wire import pb
from arena.rules.copying import shallow_copy
from arena.rules.deals import SEEDS_PER_SEAT
from arena.rules.game import Game
from arena.rules.hand import Hand, Question
from arena.rules.seats import SEATS, partnership_of

EARLIER_HANDS_SHOWN = 200
NO_BID = -1

_BLIND_NIL = Question.BLIND_NIL
_QUESTIONS = {
    Question.BLIND_NIL: (14, pb.Turn(blind_nil=pb.BlindNilQuestion()).SerializeToString()),
    Question.PASS_CARDS: (15, pb.Turn(pass_cards=pb.PassQuestion()).SerializeToString()),
    Question.RETURN_CARDS: (15, pb.Turn(return_cards=pb.ReturnQuestion()).SerializeToString()),
}
"""For each question of a blind nil: its place among a seat's seeds, and its serialised field."""
_BID_SLOT = 13


@cache
def _bid_question(legal_bids: bytes) -> bytes:
    return pb.Turn(bid=pb.BidQuestion(legal_bids=list(legal_bids))).SerializeToString()


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def _key(field_number: int, wire_type: int) -> bytes:
    return _varint(field_number * 8 + wire_type)


def _headers(field_number: int, longest: int) -> list[bytes]:
    """The bytes that go before a message or packed list in this field, indexed by its length."""
    key = _key(field_number, 2)
    return [key + _varint(length) for length in range(longest + 1)]


_LONGEST_TURN = 8 * EARLIER_HANDS_SHOWN + 256
_TURN = _headers(pb.Request.TURNS_FIELD_NUMBER, _LONGEST_TURN)
_VIEW = _headers(pb.Turn.VIEW_FIELD_NUMBER, _LONGEST_TURN)
_HAND = _headers(pb.View.HAND_FIELD_NUMBER, 15)
_PLAYED = _headers(pb.View.PLAYED_FIELD_NUMBER, 52)
_PLAYED_BY = _headers(pb.View.PLAYED_BY_FIELD_NUMBER, 52)
_TRICK = _headers(pb.View.CURRENT_TRICK_FIELD_NUMBER, 3)
_TRICKS_WON = _headers(pb.View.TRICKS_WON_FIELD_NUMBER, 4)[4]
_BIDS = _headers(pb.View.BIDS_FIELD_NUMBER, 4)[4]
_EARLIER_BIDS = _headers(pb.View.EARLIER_BIDS_FIELD_NUMBER, 4 * EARLIER_HANDS_SHOWN)
_EARLIER_TRICKS = _headers(pb.View.EARLIER_TRICKS_WON_FIELD_NUMBER, 4 * EARLIER_HANDS_SHOWN)
_LEGAL = [
    _key(pb.Turn.PLAY_FIELD_NUMBER, 2) + _varint(len(header) + length) + header
    for length, header in enumerate(_headers(pb.PlayQuestion.LEGAL_FIELD_NUMBER, 13))
]
_SEAT_AND_HAND = [[pb.View(seat=seat).SerializeToString() + header for header in _HAND] for seat in SEATS]
_BROKEN_AND_TRICKS_WON = [
    pb.View(spades_broken=broken).SerializeToString() + _TRICKS_WON for broken in (False, True)
]
_BY_CARDS_PLAYED = [
    (count // 4, count // 4 * 4, _PLAYED[count], _PLAYED_BY[count], _TRICK[count % 4]) for count in range(53)
]
"""For each count of cards played: the trick's number, where it starts, and the growing lists' headers."""
_ZIGZAG_BID = {None: -2 * NO_BID - 1} | {bid: 2 * bid for bid in range(14)}
_TABLE_KEY, _SEED_KEY = _key(pb.Turn.TABLE_FIELD_NUMBER, 5), _key(pb.Turn.SEED_FIELD_NUMBER, 5)
_pack_table_and_seed = struct.Struct("<cIcI").pack
_REQUEST_KEY = _key(pb.RefereeMessage.REQUEST_FIELD_NUMBER, 2)


class TurnWriter:
    """Writes one game's turns, each as a serialised `Request` that holds that turn alone."""

    __slots__ = (
        "_before_this_hand", "_earlier_bids", "_earlier_tricks", "_game", "_hand", "_hands_shown", "_seeds",
        "_settled", "_table_ids", "_turn_seeds",
    )  # fmt: skip

    def __init__(
        self, game: Game, turn_seeds: Callable[[int], Sequence[int]], table_ids: Sequence[int]
    ) -> None:
        self._game = game
        self._turn_seeds = turn_seeds
        self._table_ids = table_ids
        self._hand: Hand | None = None
        self._seeds: Sequence[int] = ()
        self._hands_shown = 0
        self._earlier_bids = self._earlier_tricks = self._before_this_hand = b""
        self._settled: tuple[bytes, ...] = ()
        """The part of each partnership's view that no card can change. It is empty until the first trick."""

    def copy_for(self, game: Game) -> "TurnWriter":
        """A writer for a copy of this one's game."""
        twin = shallow_copy(self)
        twin._game, twin._hand = game, game.hand if self._hand is self._game.hand else None
        return twin

    def turn(self) -> bytes:
        hand = self._game.hand
        if hand is not self._hand:
            self._start_hand(hand)
        seat, plays, legal = hand.seat, hand.plays, hand.legal
        held = hand.held[seat]
        slot, trick_start, played_header, played_by_header, trick_header = _BY_CARDS_PLAYED[len(plays)]
        if legal:
            settled, question = (self._settled or self._settle(hand))[seat % 2], _LEGAL[len(legal)]
        elif hand.legal_bids:
            settled = self._before_play(hand, partnership_of(seat))
            slot, question = _BID_SLOT, _bid_question(hand.legal_bids)
        else:
            settled = self._before_play(hand, partnership_of(seat))
            slot, question = _QUESTIONS[hand.question]
            if hand.question is _BLIND_NIL:
                held = b""
        view = b"".join((
            settled,
            _SEAT_AND_HAND[seat][len(held)], held,
            played_header, plays,
            played_by_header, hand.played_by,
            trick_header, plays[trick_start:],
            _BROKEN_AND_TRICKS_WON[hand.spades_broken], hand.tricks_won,
        ))  # fmt: skip
        seed = self._seeds[SEEDS_PER_SEAT * seat + slot]
        opening = _pack_table_and_seed(_TABLE_KEY, self._table_ids[seat], _SEED_KEY, seed)
        turn = b"".join((opening, _VIEW[len(view)], view, question, legal))
        return _TURN[len(turn)] + turn

    def _settle(self, hand: Hand) -> tuple[bytes, ...]:
        north_south = self._before_play(hand, 0)
        self._settled = north_south, self._before_play(hand, 1) if hand.passed else north_south
        return self._settled

    def _start_hand(self, hand: Hand) -> None:
        game = self._game
        for earlier in game.history[max(self._hands_shown, len(game.history) - EARLIER_HANDS_SHOWN) :]:
            self._earlier_bids += bytes(bid for bid in earlier.bids if bid is not None)
            self._earlier_tricks += bytes(earlier.tricks_won)
        self._hands_shown = len(game.history)
        bids = self._earlier_bids = self._earlier_bids[-4 * EARLIER_HANDS_SHOWN :]
        tricks = self._earlier_tricks = self._earlier_tricks[-4 * EARLIER_HANDS_SHOWN :]
        standing = pb.View(
            dealer=hand.dealer, scores=game.scores, bags=game.bags, hands_played=len(game.history)
        )
        self._before_this_hand = b"".join(
            (
                standing.SerializeToString(),
                _EARLIER_BIDS[len(bids)],
                bids,
                _EARLIER_TRICKS[len(tricks)],
                tricks,
            )
        )
        self._hand, self._seeds, self._settled = hand, self._turn_seeds(len(game.history)), ()

    def _before_play(self, hand: Hand, partnership: int) -> bytes:
        """The score, the bids and the exchange, as one partnership knows them."""
        known = self._before_this_hand + _BIDS + bytes(map(_ZIGZAG_BID.__getitem__, hand.bids))
        if hand.blind_nil_seat is None:
            return known
        exchange = pb.View(blind_nil_seat=hand.blind_nil_seat, exchanged=bool(hand.passed))
        if partnership == partnership_of(hand.blind_nil_seat):
            exchange.passed.extend(map(pb.Card.ValueType, hand.passed))
            exchange.returned.extend(map(pb.Card.ValueType, hand.returned))
        return known + exchange.SerializeToString()


def request_message(header: pb.Request, turns: Iterable[bytes]) -> bytes:
    """A serialised `RefereeMessage`: `header` with these turns added."""
    request = header.SerializeToString() + b"".join(turns)
    return _REQUEST_KEY + _varint(len(request)) + request
