"""A bot that costs next to nothing, yet bids well enough for its games to end."""

from arena.sdk import Bot, Card, View, run


class Trivial(Bot):
    def bid(self, view: View) -> int:
        return max(1, sum(card.rank >= 12 for card in view.hand))

    def play(self, view: View) -> Card:
        return view.legal[-1]


if __name__ == "__main__":
    run(Trivial)
