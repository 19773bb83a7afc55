"""Playing a nil, covering a partner's, and attacking an opponent's."""

from arena.sdk import Card

from ..greedy import SPADES
from .contract_play import cheapest, lead_to_lose
from .exchange import most_dangerous
from .position import Position


def play_nil(position: Position) -> Card:
    view, losers = position.view, position.losers
    if view.winning is None:
        return lead_to_lose(position)
    if not losers:
        return position.winners[0 if position.to_play else -1]
    if losers[-1].suit in (view.suit_led, SPADES):
        return losers[-1]
    return most_dangerous(sorted(losers))


def cover(position: Position) -> Card | None:
    """A card that shelters the partner's nil, or `None` if this trick is no threat to it."""
    view, count, winners = position.view, position.count, position.winners
    if view.winning is None:

        def shelter(card: Card) -> tuple[float, int]:
            # Best is a suit in which the partner can discard; next, the card with fewest above it.
            if count.is_void(position.partner, card.suit):
                return 0.5, -card.rank
            return -count.above(card) - 0.5 * (card.suit is SPADES), -card.rank

        return max(position.cards, key=shelter)
    if not winners or view.suit_led is None:
        return None
    ruffing = winners[0].suit is not view.suit_led
    if view.winning.seat == position.partner:
        return winners[0]
    if position.partner not in position.to_play or count.is_void(position.partner, view.suit_led):
        return None
    if count.above(view.winning.card) <= 1:
        return None
    return winners[0 if ruffing else -1]


def attack(position: Position, bidder: int) -> Card | None:
    """A card that may leave the nil bidder with the trick, or `None` if it is safe in this one."""
    view, count = position.view, position.count
    if view.winning is None:
        leads = [
            card for card in position.cards if not count.is_void(bidder, card.suit) and count.above(card)
        ]
        return min(leads, key=lambda card: count.below(card) / count.out(card.suit), default=None)
    if view.winning.seat == bidder:
        # Forced to overtake, spend the highest card, and keep the low ones for the next try.
        return position.losers[-1] if position.losers else position.winners[-1]
    if view.suit_led is None or bidder not in position.to_play or count.is_void(bidder, view.suit_led):
        return None
    if view.winning.card.suit is not view.suit_led or count.above(view.winning.card) <= 2:
        return None
    return cheapest(position)
