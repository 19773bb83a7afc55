"""How well a ladder ranks made-up fields, against round robins.

The waves and the ratings are the arena's own.  python benchmarks/ladder_simulated.py [FIELDS]
"""

import math
import sys
from collections import Counter, defaultdict
from statistics import fmean, stdev

import numpy as np

from arena.league.schedule.ladder_waves import boards_by_pair, games_in_later_waves, later_wave, opening_wave
from arena.ratings.ladder_standings import fit_matches, rank_ladder
from arena.records.line_up import LineUp
from arena.records.result import GameResult

BOTS, BOARDS_EACH = 300, 299
"""So the ladder has as many games as a round robin of one board a match."""
CYCLES = {"no cycles": 0.0, "cycles": 0.2}
# By the number of games that side `a` won. It is partnership 0 in the first game, and 1 in the second.
BOARDS = [
    (GameResult(1, None), GameResult(0, None)),
    (GameResult(0, None), GameResult(0, None)),
    (GameResult(0, None), GameResult(1, None)),
]
LABELS = [f"b{number:03}@1" for number in range(BOTS)]


def chances(rng: np.random.Generator, cycle: float) -> np.ndarray:
    """Each bot's chance against each other. A style beats those up to half a turn behind it."""
    skills, styles = rng.normal(size=BOTS), rng.uniform(0, 2 * math.pi, BOTS)
    leads = skills[:, None] - skills + cycle * np.sin(styles[:, None] - styles)
    return np.vectorize(math.erfc)(-leads / math.sqrt(2)) / 2


def ranks_by(merit: np.ndarray) -> np.ndarray:
    return 1 + np.argsort(np.argsort(-merit))


def round_robin(rng: np.random.Generator, chance: np.ndarray, boards: int) -> np.ndarray:
    won = np.triu(rng.binomial(2 * boards, chance), 1)
    lost = np.triu(2 * boards - won, 1)
    return ranks_by(won.sum(axis=1) + lost.sum(axis=0) + rng.random(BOTS))


def ladder(rng: np.random.Generator, chance: np.ndarray) -> dict[LineUp, Counter]:
    secret, totals = rng.bytes(32), defaultdict(Counter)
    waves = [opening_wave([], LABELS, BOARDS_EACH, secret)]
    while True:
        meetings = waves[-1].meetings
        p = np.array([chance[int(first[1:4]), int(second[1:4])] for first, second, _ in meetings])
        shares = np.stack([(1 - p) ** 2, 2 * p * (1 - p), p**2], axis=1)
        drawn = rng.multinomial([each.boards for each in meetings], shares).tolist()
        for (first, second, _), counts in zip(meetings, drawn, strict=True):
            totals[LineUp.of_twins(first, second)].update(dict(zip(BOARDS, counts, strict=True)))
        if not games_in_later_waves(waves, LABELS, BOARDS_EACH):
            return totals
        skills = fit_matches((each, boards.items()) for each, boards in totals.items()).quick_skills()
        waves.append(later_wave(waves, LABELS, BOARDS_EACH, secret, skills, boards_by_pair(waves)))


def one_field(number: int, cycle: float) -> dict[str, float]:
    rng = np.random.default_rng([number, round(1000 * cycle)])
    chance = chances(rng, cycle)
    true_rates = (chance.sum(axis=1) - 0.5) / (BOTS - 1)
    truth = ranks_by(true_rates)
    rows = sorted(rank_ladder(LABELS, ladder(rng, chance)), key=lambda each: each.bot)
    errors = np.abs(np.array([each.rank for each in rows]) - truth)
    covered = np.array(
        [
            each.rank_interval[0] <= true <= each.rank_interval[1]
            for each, true in zip(rows, truth, strict=True)
        ]
    )
    # A round robin costs little here, so each is played ten times to steady the yardstick.
    same, fivefold = (
        np.mean([np.abs(round_robin(rng, chance, boards) - truth) for _ in range(10)], axis=0)
        for boards in (1, 5)
    )
    return {
        "games": sum(each.games_played for each in rows) / 2,
        "top ten's error, ladder": errors[truth <= 10].mean(),
        "top ten's error, round robin with 5 times the games (the target)": fivefold[truth <= 10].mean(),
        "error of all ranks, ladder": errors.mean(),
        "error of all ranks, round robin with the same games (the target is 1.1 times this)": same.mean(),
        "rank intervals that cover the truth (target 0.9)": covered.mean(),
        "the same, in the top ten": covered[truth <= 10].mean(),
        "win rate intervals that cover the truth": fmean(
            each.interval[0] <= true <= each.interval[1] for each, true in zip(rows, true_rates, strict=True)
        ),
        "right winner": errors[truth == 1][0] == 0,
        "fewest boards of any bot": min(each.outcomes.boards for each in rows),
        "largest share of one opponent (limit 0.2)": max(
            match.games / each.games_played for each in rows for match in each.by_match.values()
        ),
    }


if __name__ == "__main__":
    fields = int(sys.argv[1]) if sys.argv[1:] else 100
    for name, cycle in CYCLES.items():
        results = [one_field(number, cycle) for number in range(fields)]
        print(f"{fields} fields of {BOTS} bots, {name}. Means, with their standard errors:")
        for key in results[0]:
            values = [float(each[key]) for each in results]
            print(f"  {fmean(values):10.3f} ± {stdev(values) / math.sqrt(fields):.3f}  {key}", flush=True)
