from arena.sdk import Bot, Card, View, run


class Lowball(Bot):
    def bid(self, view: View) -> int:
        return max(1, sum(card.rank >= 13 for card in view.hand))

    def play(self, view: View) -> Card:
        return min(view.legal, key=lambda card: card.rank)


if __name__ == "__main__":
    run(Lowball)
