"""What the bidder knows about a hand."""

from arena.sdk import Suit, View

SIDE_SUITS = (Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS)
HONOURS = {"ace": 14, "king": 13, "queen": 12}


def features(view: View) -> dict[str, int]:
    ranks = {suit: [card.rank for card in view.hand if card.suit is suit] for suit in Suit}
    return {
        "constant": 1,
        "spades": len(ranks[Suit.SPADES]) - 3,
        "shortness": sum(max(0, 2 - len(ranks[suit])) for suit in SIDE_SUITS),
        **{f"spade {name}": ranks[Suit.SPADES].count(rank) for name, rank in HONOURS.items()},
        **{
            f"side {name}s": sum(rank in ranks[suit] for suit in SIDE_SUITS) for name, rank in HONOURS.items()
        },
    }


def expected_tricks(weights: dict[str, float], hand: dict[str, int]) -> float:
    return sum(weights[name] * value for name, value in hand.items())
