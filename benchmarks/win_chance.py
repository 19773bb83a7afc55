"""How well `arena.sdk.win_chance` foretells the games of `learner` against itself."""

import sys

import numpy as np
from arena.reference_bots.learner import choose

from arena.learn import Tables
from arena.sdk import CLASSIC, LOW_CLUB, Rules, win_chance


def positions(rules: Rules, count: int) -> list[tuple[list[int], list[int], float]]:
    """The scores and bags before each hand but the first, in each table's first game, with its result."""
    tables, playing, results, seen = Tables(count, rules), np.ones(count, bool), np.full(count, 0.5), []
    while playing.any():
        features, mask = tables.observe()
        actions = mask.argmax(axis=1)
        actions[playing] = choose(features[playing], mask[playing])
        rewards, hand_ended, game_ended = tables.step(actions)
        results += rewards[:, 0] * playing
        playing &= ~game_ended
        rows = np.flatnonzero(playing & hand_ended)
        seen += zip(tables.scores[rows].tolist(), tables.bags[rows].tolist(), rows, strict=True)
    return [(scores, bags, results[table]) for scores, bags, table in seen]


if __name__ == "__main__":
    for name, rules in ("classic", CLASSIC), ("low-club", LOW_CLUB):
        seen = positions(rules, int(sys.argv[1]) if sys.argv[1:] else 4000)
        said, won = np.array([(win_chance(rules, scores, bags), result) for scores, bags, result in seen]).T
        said, won = np.concatenate([said, 1 - said]), np.concatenate([won, 1 - won])
        tenths = [np.minimum(10 * said, 9).astype(int) == tenth for tenth in range(5, 10)]
        print(name, ", ".join(f"said {said[rows].mean():.1%} won {won[rows].mean():.1%}" for rows in tenths))
