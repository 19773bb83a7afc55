"""Stepping through a recorded game under the rules."""

from collections.abc import Iterator

from arena.records.record import Fault, GameRecord
from arena.rules.deals import Board
from arena.rules.game import Game, PlayedHand
from arena.rules.hand import Hand, IllegalMoveError, PlainMove, Question
from arena.rules.seats import SEAT_NAMES


class FalseRecordError(ValueError):
    """A record's moves are illegal, or its scores or result do not follow from its deals and moves."""


def replay(record: GameRecord) -> Iterator[tuple[Game, PlainMove | None]]:
    """Yield the game before each move, with that move, forced or not. The same `Game` is yielded each time.

    A forfeit ends with the position of the fault and `None`. Run to its end, this checks the whole record.
    """
    hands = record.hands

    def deal(number: int) -> tuple[bytes, ...]:
        if number == len(hands):
            raise FalseRecordError(f"it stops after hand {number}, but the game was not over")
        return hands[number].deal

    game = Game(record.rules, deal, Board(b"", record.board).first_dealer)
    game.stop_after = len(hands) if record.ending == "stopped" else None
    while not game.ending:
        number, seat = len(game.history), game.hand.seat
        move = _recorded_move(game.hand, hands[number], record.fault)
        if move is None and (record.fault is None or record.fault.seat != seat):
            raise FalseRecordError(
                f"hand {number + 1} stops at {SEAT_NAMES[seat]}'s turn, with no fault there"
            )
        yield game, move
        if move is None:
            game.forfeit()
            break
        try:
            game.make(move)
        except IllegalMoveError as error:
            raise FalseRecordError(f"in hand {number + 1}, {SEAT_NAMES[seat]} {error}") from None
    _compare(record, hands, game)


def check_record(record: GameRecord) -> None:
    """Raise `FalseRecordError` unless this is a whole game, played by the rules."""
    if record.ending == "stopped":
        raise FalseRecordError(f"it stops after hand {record.hands_played}, but the game was not over")
    for _ in replay(record):
        pass


def _recorded_move(hand: Hand, recorded: PlayedHand, fault: Fault | None) -> PlainMove | None:
    match hand.question:
        case Question.PLAY:
            return recorded.plays[len(hand.plays)] if len(hand.plays) < len(recorded.plays) else None
        case Question.BID:
            return recorded.bids[hand.seat]
        case Question.BLIND_NIL:
            if hand.blind_nil_declines < recorded.blind_nil_declines:
                return False
            return True if recorded.blind_nil_seat == hand.seat else None
        case Question.PASS_CARDS:
            # The blind nil bidder's next turn comes after three bids, so until then its fault was here.
            faulted = fault is not None and fault.seat == hand.seat and recorded.bids.count(None) == 3
            return None if faulted and not recorded.passed else recorded.passed
        case Question.RETURN_CARDS:
            return recorded.returned or None


def _compare(record: GameRecord, hands: list[PlayedHand], game: Game) -> None:
    for number, (recorded, replayed) in enumerate(zip(hands, game.history, strict=False), 1):
        for field, claimed, true in zip(PlayedHand._fields, recorded, replayed, strict=True):
            if claimed != true:
                raise FalseRecordError(f"'{field}' of hand {number} is not what its moves give")
    if len(hands) != len(game.history):
        raise FalseRecordError(f"it goes on after hand {len(game.history)}, which ended the game")
    if (record.ending, record.winner, record.fault is not None) != (
        game.ending,
        game.winner,
        game.ending == "forfeit",
    ):
        raise FalseRecordError("its ending, winner or fault is not what its moves give")
