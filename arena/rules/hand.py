"""One hand, from the blind nil offer to the last trick."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, TypeAlias

from arena.rules.bids import legal_bids, spelled_bids, why_bids_are_limited
from arena.rules.cards import CARD_NAMES, SUIT_OF, Cards, Suit, in_order, only, spelled
from arena.rules.copying import shallow_copy
from arena.rules.deals import Deal
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL
from arena.rules.seats import left_of, partner_of, partnership_of
from arena.rules.tricks import (
    STRENGTHS,
    STRENGTHS_IN_LOWEST_CLUB_TRICK,
    legal_follows,
    legal_in_lowest_club_trick,
    legal_leads,
)

PlainMove: TypeAlias = bool | int | Sequence[int]
"""A move in plain numbers: yes or no to a blind nil, a bid, a card, or the cards of an exchange.

A bot's `arena.sdk.Move` is narrower, since its cards must be `Card`s.
"""


class Question(StrEnum):
    """What a seat is asked. Each value is the name of the protocol's field and of the `Bot` method."""

    BLIND_NIL = "blind_nil"
    PASS_CARDS = "pass_cards"
    RETURN_CARDS = "return_cards"
    BID = "bid"
    PLAY = "play"


class IllegalMoveError(ValueError):
    """The move is against the rules here. The hand is unchanged."""


# Looking a member up on its enum is slow enough to show in a profile.
BID, PLAY = Question.BID, Question.PLAY
_CLUBS, _SPADES = Suit.CLUBS, Suit.SPADES
_BYTE = [bytes([number]) for number in range(256)]
_ASKED = {
    Question.BLIND_NIL: "for a yes or a no to a blind nil",
    Question.PASS_CARDS: "for the cards to pass",
    Question.RETURN_CARDS: "for the cards to return",
    Question.BID: "for a bid",
    Question.PLAY: "for a card",
}


def bidding_order(rules: Rules, dealer: int) -> tuple[int, ...]:
    first = left_of(dealer)
    if rules.bidding_order == "partnerships":
        return first, partner_of(first), partner_of(dealer), dealer
    return first, partner_of(dealer), partner_of(first), dealer


def _points_behind(seat: int, scores: Sequence[int]) -> int:
    return scores[partnership_of(left_of(seat))] - scores[partnership_of(seat)]


def _is_card_number(value: object) -> bool:
    """Could a value of this type be a card's number? It may still be out of range."""
    return isinstance(value, int) and not isinstance(value, bool)


class Hand:
    """A hand in progress: `seat` is to answer `question`. A move is checked before it changes anything."""

    __slots__ = (
        "_abandoned", "_best_strength", "_bidders", "_lowest_club_trick", "_strengths", "_suit_led",
        "_to_offer", "_winning_seat", "bids", "blind_nil_declines", "blind_nil_seat", "deal", "dealer",
        "finished", "forced", "held", "legal", "legal_bids", "passed", "played_by", "plays", "question",
        "returned", "rules", "seat", "spades_broken", "trick_number", "tricks_won",
    )  # fmt: skip

    def __init__(self, rules: Rules, deal: Deal, dealer: int, scores: Sequence[int] = (0, 0)) -> None:
        self.rules = rules
        self.deal = deal
        self.dealer = dealer
        self.held = list(deal)
        self.blind_nil_declines = 0
        self.blind_nil_seat: int | None = None
        self.passed: Cards = b""
        self.returned: Cards = b""
        self.bids: list[int | None] = [None] * 4
        self.plays: Cards = b""
        self.played_by = b""
        self.trick_number = 0
        """The number of the trick in play, from 0."""
        self.tricks_won = bytearray(4)
        self.spades_broken = rules.spades_broken_by == "nothing"
        self.legal: Cards = b""
        """The cards that `seat` may play. It is empty before the first trick and once the hand is over."""
        self.legal_bids = b""
        """The bids that `seat` may make, lowest first. It is empty unless a bid is due."""
        self.forced: int | None = None
        """The move that is made without asking `seat`: its only legal card or bid. Otherwise `None`."""
        self.finished = False
        """True once all thirteen tricks have been played."""
        self._abandoned = False
        self.seat = left_of(dealer)
        self.question = BID
        self._suit_led = _CLUBS
        self._strengths = STRENGTHS_IN_LOWEST_CLUB_TRICK
        self._best_strength = 0
        self._winning_seat = self.seat
        self._lowest_club_trick = rules.first_trick == "lowest-club"
        self._bidders = bidding_order(rules, dealer)
        self._to_offer = (
            [seat for seat in self._bidders if _points_behind(seat, scores) > rules.blind_nil_deficit]
            if rules.offers_blind_nil
            else []
        )
        self._offer_blind_nil()

    @property
    def trick(self) -> Cards:
        """The cards of the unfinished trick."""
        return self.plays[4 * self.trick_number :]

    def copy(self) -> "Hand":
        twin = shallow_copy(self)
        twin.held, twin.bids, twin.tricks_won = self.held[:], self.bids[:], self.tricks_won[:]
        twin._to_offer = self._to_offer[:]
        return twin

    def make(self, move: PlainMove) -> None:
        """Answer the open question, whichever it is."""
        if self._abandoned:
            raise self._not_asked_for(move)
        answer: Any = move
        match self.question:
            case "play":
                self.play(answer)
            case "bid":
                self.bid(answer)
            case "blind_nil":
                self._answer_blind_nil(answer)
            case "pass_cards":
                self._pass_cards(answer)
            case "return_cards":
                self._return_cards(answer)

    def abandon(self) -> None:
        """Stop the hand where it is, so that it takes no more moves."""
        self._abandoned, self.legal_bids = True, b""
        self._allow(b"")

    def _offer_blind_nil(self) -> None:
        if self._to_offer:
            self.seat, self.question = self._to_offer.pop(0), Question.BLIND_NIL
        else:
            self._ask_next_bid()

    def _answer_blind_nil(self, accepted: bool) -> None:
        if type(accepted) is not bool:
            raise self._not_asked_for(accepted)
        if accepted:
            self.blind_nil_seat = self.seat
            self.bids[self.seat] = NIL
            self.question = Question.PASS_CARDS
        else:
            self.blind_nil_declines += 1
            self._offer_blind_nil()

    def _pass_cards(self, cards: Sequence[int]) -> None:
        self._require_cards(cards)
        if cards:
            self.passed = self._give_partner(cards, "passed", "two different cards of its hand, or none")
            self.seat, self.question = partner_of(self.seat), Question.RETURN_CARDS
        else:
            self._ask_next_bid()

    def _return_cards(self, cards: Sequence[int]) -> None:
        self._require_cards(cards)
        self.returned = self._give_partner(cards, "returned", "two different cards of its hand")
        self._ask_next_bid()

    def _require_cards(self, move: object) -> None:
        if isinstance(move, str) or not isinstance(move, Sequence) or not all(map(_is_card_number, move)):
            raise self._not_asked_for(move)

    def _give_partner(self, cards: Sequence[int], verb: str, allowed: str) -> Cards:
        held, partner = self.held[self.seat], partner_of(self.seat)
        if len(cards) != 2 or len(set(cards) & set(held)) != 2:
            given = f"{len(cards)} cards" if len(cards) > 4 else spelled(cards) or "nothing"
            raise IllegalMoveError(f"{verb} {given}, but must give {allowed} (hand: {spelled(held)})")
        gift = in_order(cards)
        self.held[self.seat] = held.translate(None, gift)
        self.held[partner] = in_order(self.held[partner] + gift)
        return gift

    def bid(self, tricks: int) -> None:
        # A `Card` and a `bool` are both instances of `int`, and neither is a bid.
        if self.question is not BID or type(tricks) is not int or self._abandoned:
            raise self._not_asked_for(tricks, "bid")
        if not 0 <= tricks <= 13:
            raise IllegalMoveError(f"bid {tricks}, but a bid runs from 0 (nil) to 13")
        if tricks not in self.legal_bids:
            reason = why_bids_are_limited(self.rules, self.bids[partner_of(self.seat)])
            raise IllegalMoveError(
                f"bid {tricks or 'nil'}, but {reason} (legal_bids: {spelled_bids(self.legal_bids)})"
            )
        self.bids[self.seat] = tricks
        self._ask_next_bid()

    def _ask_next_bid(self) -> None:
        for seat in self._bidders:
            if self.bids[seat] is None:
                self.seat, self.question = seat, BID
                self.legal_bids = legal = legal_bids(self.rules, self.held[seat], self.bids[partner_of(seat)])
                self.forced = legal[0] if len(legal) == 1 else None
                return
        self.seat, self.question, self.legal_bids = left_of(self.dealer), PLAY, b""
        held = self.held[self.seat]
        if self._lowest_club_trick:
            self._allow(legal_in_lowest_club_trick(held))
        else:
            self._allow(legal_leads(held, self.spades_broken))

    def _allow(self, legal: Cards) -> None:
        self.legal = legal
        self.forced = legal[0] if len(legal) == 1 else None

    def play(self, card: int) -> None:
        # `legal` is empty unless a card is due, so this one test also refuses a card at the wrong time.
        try:
            allowed = 0 < card <= 52 and card in self.legal and card is not True
        except TypeError:
            allowed = False
        if not allowed:
            raise self._refusal_of_card(card)
        seat, suit = self.seat, SUIT_OF[card]
        played, held = _BYTE[card], self.held
        place = len(self.plays) % 4
        if place == 0 and not self._lowest_club_trick:
            self._suit_led, self._strengths = suit, STRENGTHS[suit]
        if suit is _SPADES and (self._suit_led is not _SPADES or self.rules.spades_broken_by == "any-spade"):
            self.spades_broken = True
        if (strength := self._strengths[card]) > self._best_strength:
            self._best_strength, self._winning_seat = strength, seat
        held[seat] = held[seat].replace(played, b"")
        self.plays += played
        self.played_by += _BYTE[seat]

        if place == 3:
            self._finish_trick()
            return
        self.seat = seat = (seat + 1) % 4
        if self._lowest_club_trick:
            self._allow(legal_in_lowest_club_trick(held[seat]))
        else:
            # This is most moves, so it does the work of `_allow` without the call.
            self.legal = legal = legal_follows(held[seat], self._suit_led)
            self.forced = legal[0] if len(legal) == 1 else None

    def _finish_trick(self) -> None:
        self.seat = winner = self._winning_seat
        self.tricks_won[winner] += 1
        self.trick_number += 1
        self._best_strength, self._lowest_club_trick = 0, False
        self.legal = legal = legal_leads(self.held[winner], self.spades_broken)
        self.forced = legal[0] if len(legal) == 1 else None
        self.finished = not legal

    def _not_asked_for(self, move: object, verb: str = "answered") -> IllegalMoveError:
        if self.finished or self._abandoned:
            return IllegalMoveError("moved after the end of the hand")
        return IllegalMoveError(f"{verb} {move!r:.60}, but was asked {_ASKED[self.question]}")

    def _refusal_of_card(self, card: int) -> IllegalMoveError:
        if not self.legal or not _is_card_number(card):
            return self._not_asked_for(card, "played")
        held = self.held[self.seat]
        if card not in CARD_NAMES or card not in held:
            reason = "does not hold it"
        elif self._lowest_club_trick:
            reason = "must play its lowest club" if only(held, Suit.CLUBS) else "holds a heart or a diamond"
        elif self.trick:
            reason = f"holds {self._suit_led} and must follow"
        else:
            reason = "spades are not broken"
        trick_number = self.trick_number + 1
        return IllegalMoveError(
            f"played {spelled([card])} in trick {trick_number}, but {reason} (legal: {spelled(self.legal)})"
        )
