"""Rebuilding a game from one seat's view and a guess at the hidden cards."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from arena.rules.cards import CARD_BY_NUMBER, DECK, Cards, in_order, spelled
from arena.rules.deals import Deal
from arena.rules.game import Game, PlayedHand
from arena.rules.hand import PLAY, Hand, IllegalMoveError, Question
from arena.rules.seats import SEAT_NAMES, SEATS, partner_of, partnership_of
from arena.sdk.hidden_cards import cards_left
from arena.sdk.view import View

_DECK = bytes(DECK)
_UNSEEN_HAND = PlayedHand(0, (), 0, None, b"", b"", (), b"", (), (0, 0), (0, 0))
"""Stands in for an earlier hand, of which a view has only the bids and the tricks."""


def checked_hands(view: View, hands: Iterable[Iterable[int]]) -> Deal:
    """The hands in order, if they hold the cards that are left, and this seat's are its own."""
    try:
        held = tuple(map(in_order, hands))
    except (TypeError, ValueError):
        held = ()
    if len(held) != 4:
        raise TypeError("from_view() needs four lists of Cards, by seat, as view.sample_hands() gives them")
    for seat, (cards, left) in enumerate(zip(held, cards_left(view), strict=True)):
        if len(cards) != left:
            raise _disagreement(f"{SEAT_NAMES[seat]} has {left} cards left, and was given {len(cards)}")
    everything = b"".join(held) + bytes([card for _, card in view.played])
    if missing := _DECK.translate(None, everything):
        raise _disagreement(f"no seat was given {spelled(missing)}, which nobody has played")
    if view.hand and held[view.seat] != bytes(view.hand):
        raise _disagreement(f"{SEAT_NAMES[view.seat]}'s own cards are {spelled(view.hand)}")
    return held


def game_at(view: View, held: Deal, later_deal: Callable[[int], Deal]) -> Game:
    """The game in which the seats hold these cards now. The hand is played again, so the rules check them."""
    after_exchange = [list(cards) for cards in held]
    for seat, card in view.played:
        after_exchange[seat].append(card)
    passed, returned = _gifts(view, after_exchange)
    deal = _as_dealt(view.blind_nil_seat, after_exchange, passed, returned)
    scores, bags = view.scores, view.bags
    deals = partial(_this_deal_first, deal, later_deal)
    game = Game(view.rules, deals, view.dealer, (scores[0], scores[1]), (bags[0], bags[1]))
    game.history = [_UNSEEN_HAND] * (view.hands_played - len(view.earlier_hands))
    game.history += [_UNSEEN_HAND._replace(bids=bids, tricks_won=won) for bids, won in view.earlier_hands]
    try:
        _make_moves(game.hand, view, passed, returned)
    except IllegalMoveError as error:
        raise _disagreement(f"with them, {SEAT_NAMES[game.hand.seat]} {error}") from None
    return game


def _this_deal_first(deal: Deal, later_deal: Callable[[int], Deal], number: int) -> Deal:
    return later_deal(number) if number else deal


def _gifts(view: View, after_exchange: list[list[int]]) -> tuple[Cards, Cards]:
    """The cards passed and returned. If the opponents exchanged, suppose that high cards went for low."""
    bidder = view.blind_nil_seat
    if bidder is None or not view.exchanged or partnership_of(bidder) == view.partnership:
        return bytes(view.passed), bytes(view.returned)
    highest, lowest = _by_rank(after_exchange[partner_of(bidder)])[-2:], _by_rank(after_exchange[bidder])[:2]
    return in_order(highest), in_order(lowest)


def _by_rank(cards: Sequence[int]) -> list[int]:
    return sorted(cards, key=lambda card: (CARD_BY_NUMBER[card].rank, card))


def _as_dealt(bidder: int | None, hands: list[list[int]], passed: Cards, returned: Cards) -> Deal:
    if bidder is not None:
        for gift, taker in (returned, bidder), (passed, partner_of(bidder)):
            for card in gift:
                if card not in hands[taker]:
                    raise _disagreement(f"{SEAT_NAMES[taker]} got {spelled([card])} in the exchange")
                hands[taker].remove(card)
                hands[partner_of(taker)].append(card)
    return tuple([in_order(hands[seat]) for seat in SEATS])


def _make_moves(hand: Hand, view: View, passed: Cards, returned: Cards) -> None:
    while hand.question is not PLAY and (hand.question is not view.question or hand.seat != view.seat):
        if (bid := view.bids[hand.seat]) is not None and hand.question is Question.BID:
            hand.bid(bid)
        elif hand.question is Question.BLIND_NIL:
            hand.make(hand.seat == view.blind_nil_seat)
        else:
            hand.make(passed if hand.question is Question.PASS_CARDS else returned)
    for _, card in view.played:
        hand.play(card)


def _disagreement(cause: str) -> ValueError:
    return ValueError(f"the hands disagree with the view: {cause}; view.sample_hands() gives some that agree")
