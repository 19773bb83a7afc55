"""Counts its high cards, and takes every trick that it can, even from its partner."""

from arena.sdk import Bot, Card, Suit, View, run

QUEEN, KING, ACE = 12, 13, 14
SPADES = Suit.SPADES


def strength(card: Card) -> int:
    """Orders cards by rank, with every spade above the other suits."""
    return card.rank + 13 if card.suit is SPADES else card.rank


class Greedy(Bot):
    def bid(self, view: View) -> int:
        return view.nearest_legal_bid(max(1, sum(card.rank >= QUEEN for card in view.hand)))

    def play(self, view: View) -> Card:
        best = max(view.legal, key=strength)
        return best if view.beats(best) else min(view.legal, key=strength)


if __name__ == "__main__":
    run(Greedy)
