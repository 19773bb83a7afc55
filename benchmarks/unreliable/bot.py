"""A copy of `careful` that sometimes bids too much, and sometimes forfeits with an illegal bid."""

from arena.reference_bots.careful import Careful

from arena.sdk import View, option, run

OVERBIDS, FAILS = option("overbids", 0), option("fails", 0)


class Unreliable(Careful):
    def bid(self, view: View) -> int:
        if FAILS and view.seed // 1000 % FAILS == 0:
            return 14
        return super().bid(view) + bool(OVERBIDS and view.seed % OVERBIDS == 0)


if __name__ == "__main__":
    run(Unreliable)
