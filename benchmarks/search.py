"""What each step of a search costs, in CPU time, over the turns of a game between four `tactician`s."""

import timeit
from collections import defaultdict
from copy import copy
from functools import partial
from statistics import fmean
from time import process_time

from arena.reference_bots.tactician import Tactician

from arena.sdk import SelfPlay, View

BOTS = [Tactician()] * 4


def seconds_by_step(view: View) -> dict[str, float]:
    hands = view.sample_hands(view.rng)
    game = SelfPlay.from_view(view, hands)
    steps = {
        "a view's first sample_hands, with copying the view": lambda: copy(view).sample_hands(view.rng),
        "a later sample_hands": partial(view.sample_hands, view.rng),
        "from_view": partial(SelfPlay.from_view, view, hands),
        "copy": game.copy,
        "play_out, until the hand's end": lambda: game.copy().play_out(BOTS, until="hand"),
    }
    return {name: timeit.timeit(step, timer=process_time, number=5) / 5 for name, step in steps.items()}


if __name__ == "__main__":
    real, costs = SelfPlay("benchmark"), defaultdict(list)
    while not real.over:
        for name, seconds in seconds_by_step(turn := real.view()).items():
            costs[name].append(seconds)
        real.make(getattr(BOTS[0], turn.question)(turn))
    for name, each in costs.items():
        print(f"{fmean(each) * 1e6:6.0f} µs  {name}")
