"""The weakest reference bot: it plays any legal card."""

from arena.sdk import Bot, Card, View, run


class Random(Bot):
    def bid(self, view: View) -> int:
        # With bids up to 13 nearly every contract would fail, and no game would reach the target.
        return view.nearest_legal_bid(view.rng.randint(1, 4))

    def play(self, view: View) -> Card:
        return view.rng.choice(view.legal)


if __name__ == "__main__":
    run(Random)
