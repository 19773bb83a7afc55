"""Which cards may be played to a trick, and which card wins it."""

from arena.rules.cards import DECK, NOT_IN_SUIT, Cards, Suit, only, without

_SPADES = Suit.SPADES


def legal_leads(held: Cards, spades_broken: bool) -> Cards:
    return held if spades_broken else without(held, _SPADES) or held


def legal_follows(held: Cards, suit_led: Suit) -> Cards:
    return held.strip(NOT_IN_SUIT[suit_led]) or held  # `only`, without the cost of a call.


def legal_in_lowest_club_trick(held: Cards) -> Cards:
    return only(held, Suit.CLUBS)[:1] or without(held, _SPADES) or held


def _strengths(suit_led: Suit, trumps: Suit) -> tuple[int, ...]:
    """Each card's strength, by its number. Trumps beat the suit led, and other cards are worth nothing."""
    return (
        0,
        *(card.rank + 13 if card.suit is trumps else card.rank * (card.suit is suit_led) for card in DECK),
    )


STRENGTHS = [_strengths(suit, Suit.SPADES) for suit in Suit]
"""Each card's strength, by the suit led and then by card number. The strongest card wins the trick."""
STRENGTHS_IN_LOWEST_CLUB_TRICK = _strengths(Suit.CLUBS, Suit.CLUBS)
