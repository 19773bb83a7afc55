"""Cards in the terminal. They read as they are typed, so that colour is never needed."""

from collections.abc import Container, Iterable
from itertools import groupby

from rich.text import Text

from arena.rules.cards import CARD_NAMES, SUIT_OF, Suit


def card_text(card: int) -> Text:
    return Text(CARD_NAMES[card], "bold red" if SUIT_OF[card] in (Suit.DIAMONDS, Suit.HEARTS) else "bold")


def hand_text(cards: Iterable[int], dimmed: Container[int] = ()) -> Text:
    """In order, with a gap between suits."""
    return Text("   ").join(
        Text(" ").join(Text(CARD_NAMES[card], "dim") if card in dimmed else card_text(card) for card in suit)
        for _, suit in groupby(sorted(cards), key=SUIT_OF.__getitem__)
    )
