"""A bot that costs next to nothing. Its games run to about thirty hands."""

from arena.sdk import Bot, Card, View, run


class Trivial(Bot):
    def bid(self, view: View) -> int:
        return 3

    def play(self, view: View) -> Card:
        return view.legal[0]


if __name__ == "__main__":
    run(Trivial)
