"""The one place that decides what a seat sees.

What changes with every card is written straight in protobuf's wire format: a packed list of numbers
under 128 is one byte each, which is how the rules already hold cards. The rest is built by protobuf once
a hand and prefixed, since parsing two messages end to end merges them. tests/protocol checks the result
against a view built field by field.
"""

import struct
from collections.abc import Callable, Iterable, Sequence

from arena.protocol.wire import pb
from arena.rules.deals import SEEDS_PER_SEAT
from arena.rules.game import Game
from arena.rules.hand import PLAY, Hand, Question
from arena.rules.seats import partnership_of

EARLIER_HANDS_SHOWN = 200
NO_BID = -1

_SEED_SLOTS = {Question.BID: 13, Question.BLIND_NIL: 14, Question.PASS_CARDS: 15, Question.RETURN_CARDS: 15}
_QUESTIONS = {
    Question.BLIND_NIL: pb.Turn(blind_nil=pb.BlindNilQuestion()).SerializeToString(),
    Question.PASS_CARDS: pb.Turn(pass_cards=pb.PassQuestion()).SerializeToString(),
    Question.RETURN_CARDS: pb.Turn(return_cards=pb.ReturnQuestion()).SerializeToString(),
    Question.BID: pb.Turn(bid=pb.BidQuestion()).SerializeToString(),
}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def _key(field_number: int, wire_type: int) -> bytes:
    return _varint(field_number * 8 + wire_type)


def _headers(field_number: int, longest: int) -> list[bytes]:
    """By length: what goes before a message or packed list of that many bytes."""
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
_SEAT = [pb.View(seat=seat).SerializeToString() for seat in range(4)]
_SPADES_BROKEN = [pb.View(spades_broken=broken).SerializeToString() for broken in (False, True)]
_ZIGZAG_BID = {None: -2 * NO_BID - 1} | {bid: 2 * bid for bid in range(14)}
_TABLE_KEY, _SEED_KEY = _key(pb.Turn.TABLE_FIELD_NUMBER, 5), _key(pb.Turn.SEED_FIELD_NUMBER, 5)
_pack_table_and_seed = struct.Struct("<cIcI").pack
_REQUEST_KEY = _key(pb.RefereeMessage.REQUEST_FIELD_NUMBER, 2)


class TurnWriter:
    """Writes one game's turns, each as a serialised `Request` that holds that turn alone."""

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
        self._after_bidding: list[bytes] = []

    def turn(self) -> bytes:
        hand = self._game.hand
        if hand is not self._hand:
            self._start_hand(hand)
        seat, played, held = hand.seat, len(hand.plays), hand.held[hand.seat]
        if hand.question is PLAY:
            if not self._after_bidding:
                self._after_bidding = [self._before_play(hand, 0), self._before_play(hand, 1)]
            settled, slot = self._after_bidding[seat % 2], played // 4
            question = _LEGAL[len(hand.legal)] + hand.legal
        else:
            settled, slot = self._before_play(hand, partnership_of(seat)), _SEED_SLOTS[hand.question]
            question = _QUESTIONS[hand.question]
            if hand.question is Question.BLIND_NIL:
                held = b""
        view = b"".join((
            settled,
            _SEAT[seat],
            _HAND[len(held)], held,
            _PLAYED[played], hand.plays,
            _PLAYED_BY[played], hand.played_by,
            _TRICK[played % 4], hand.trick,
            _TRICKS_WON, hand.tricks_won,
            _SPADES_BROKEN[hand.spades_broken],
        ))  # fmt: skip
        seed = self._seeds[SEEDS_PER_SEAT * seat + slot]
        opening = _pack_table_and_seed(_TABLE_KEY, self._table_ids[seat], _SEED_KEY, seed)
        turn = b"".join((opening, _VIEW[len(view)], view, question))
        return _TURN[len(turn)] + turn

    def _start_hand(self, hand: Hand) -> None:
        game = self._game
        for earlier in game.history[self._hands_shown :]:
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
        self._hand, self._seeds, self._after_bidding = hand, self._turn_seeds(len(game.history)), []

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


def read_turn(turn: bytes) -> pb.Turn:
    return pb.Request.FromString(turn).turns[0]
