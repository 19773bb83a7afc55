"""Taking tricks, and avoiding them."""

from enum import IntEnum, auto

from arena.sdk import Card, Play, Suit

from ..greedy import SPADES
from .position import Position


class Lead(IntEnum):
    """The kinds of lead, from worst to best."""

    INTO_A_RUFF = auto()
    FROM_SHORT_SPADES = auto()
    AWAY_FROM_AN_HONOUR = auto()
    QUIET = auto()
    FORCING_OUT_THE_TOP = auto()
    FOR_PARTNER_TO_RUFF = auto()
    TOP_SIDE_CARD = auto()
    TOP_SPADE = auto()


def lead_to_win(position: Position) -> Card:
    suits = {card.suit for card in position.cards}
    return max(_best_lead(position, suit) for suit in suits)[1]


def _best_lead(position: Position, suit: Suit) -> tuple[Lead, Card]:
    count, held = position.count, position.suit(suit)
    low, high = held[0], held[-1]
    above = count.above(high)
    if suit is SPADES:
        if not above:
            return Lead.TOP_SPADE, high
        return Lead.QUIET if 2 * len(held) > count.out(SPADES) else Lead.FROM_SHORT_SPADES, low
    if count.can_ruff(position.right, suit):
        return Lead.INTO_A_RUFF, low
    if count.can_ruff(position.partner, suit):
        return Lead.FOR_PARTNER_TO_RUFF, low
    if count.can_ruff(position.left, suit):
        return Lead.INTO_A_RUFF, low
    if not above:
        return Lead.TOP_SIDE_CARD, high
    if above == 1 and len(held) > 1:
        touching = count.above(held[-2]) == 1
        return (Lead.FORCING_OUT_THE_TOP, high) if touching else (Lead.AWAY_FROM_AN_HONOUR, low)
    return Lead.QUIET, low


def follow_to_win(position: Position, winning: Play, led: Suit) -> Card:
    winners = position.winners
    partner_is_winning = winning.seat == position.partner
    if not winners or (partner_is_winning and _will_hold(position, winning.card, led)):
        return cheapest(position)
    if not position.to_play or winners[0].suit is not led:
        return winners[0]
    count = position.count
    if count.can_ruff(position.left, led):
        return position.cards[0] if partner_is_winning else winners[0]

    above = count.above(winners[-1])
    lowest_of_my_best = next(card for card in winners if count.above(card) == above)
    if not above:
        return lowest_of_my_best
    if position.partner in position.to_play:
        return winners[0]
    if partner_is_winning and count.above(winning.card) <= above + 1:
        return position.cards[0]
    return lowest_of_my_best


def _will_hold(position: Position, card: Card, led: Suit) -> bool:
    """Is the partner's card likely to keep the trick?"""
    if not position.to_play or card.suit is not led:
        return True
    count = position.count
    if count.is_void(position.left, led):
        return not count.can_ruff(position.left, led)
    return not count.above(card)


def cheapest(position: Position) -> Card:
    """The card least likely to be missed, and one that loses if there is one."""
    cards = position.losers or position.cards
    if cards[0].suit in (position.view.suit_led, SPADES):
        return cards[0]

    def worth(low: Card) -> tuple[bool, int, int]:
        held = position.suit(low.suit)
        above = position.count.above(held[-1])
        is_or_guards_a_winner = above <= 1 and len(held) == above + 1
        # Emptying a short suit makes way for a ruff.
        return is_or_guards_a_winner, len(held), low.rank

    lowest = {card.suit: card for card in reversed(cards) if card.suit is not SPADES}
    return min(lowest.values(), key=worth)


def lead_to_lose(position: Position) -> Card:
    above, below = position.count.above, position.count.below
    return min(position.cards, key=lambda card: (not above(card), below(card), -above(card)))


def follow_to_lose(position: Position) -> Card:
    if position.losers:
        return position.losers[-1]
    bound_to_win = not position.to_play or not position.count.above(position.winners[0])
    return position.winners[-1 if bound_to_win else 0]
