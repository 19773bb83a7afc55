"""Rates bots with TrueSkill. This is the only module that uses the `trueskill` library.

Source: Herbrich, Minka and Graepel, "TrueSkill: A Bayesian Skill Rating System" (NIPS 2006).
"""

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from arena.records.line_up import LineUp

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its source has an invalid escape.
    import trueskill

# A version's skill never changes; any drift would let the last match decide the table.
TAU = 0.0
# A draw needs level scores at `max_hands`. Zero would make the rare one inflate σ.
DRAW_PROBABILITY = 0.01
ENVIRONMENT = trueskill.TrueSkill(tau=TAU, draw_probability=DRAW_PROBABILITY)

# Beyond this many standard deviations the library's arithmetic fails.
WIDEST_GAP = 20.0


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


UNRATED = Skill(ENVIRONMENT.mu, ENVIRONMENT.sigma)


class Contest(NamedTuple):
    """How a line-up's result depends on each bot's skill."""

    weights: Mapping[str, int]
    """Each bot's weight is positive on side `a` and negative on side `b`. A bot on both sides cancels out."""
    noise: float
    draw_margin: float

    @staticmethod
    def of(line_up: LineUp) -> "Contest":
        """Twins against twins are rated one against one, and other partnerships two against two."""
        size = 1 if len({*line_up.a}) == len({*line_up.b}) == 1 else 2
        weights = Counter(line_up.a[:size])
        weights.subtract(line_up.b[:size])
        margin = trueskill.calc_draw_margin(DRAW_PROBABILITY, 2 * size, ENVIRONMENT)
        return Contest(dict(weights), 2 * size * ENVIRONMENT.beta**2, margin)


class Skills:
    """TrueSkill's update for two teams, in closed form.

    The library's `rate` builds a factor graph for each game, at thirty times the cost, and mis-rates a bot
    that has two seats. The tests hold this to the same numbers wherever `rate` applies.
    """

    def __init__(self, bots: Iterable[str]) -> None:
        self._mu: dict[str, float] = dict.fromkeys(bots, ENVIRONMENT.mu)
        self._variance: dict[str, float] = dict.fromkeys(self._mu, ENVIRONMENT.sigma**2)

    def __getitem__(self, bot: str) -> Skill:
        return Skill(self._mu[bot], math.sqrt(self._variance[bot]))

    def rate(self, contest: Contest, half_points: int, excused: str | None = None) -> None:
        """Rate one game that gave side `a` these half points. The `excused` bot's rating is left as it is."""
        mu, variance = self._mu, self._variance
        lead, spread_squared = 0.0, contest.noise
        for bot, weight in contest.weights.items():
            lead += weight * mu[bot]
            spread_squared += weight * weight * variance[bot]
        spread = math.sqrt(spread_squared)
        gap, margin = max(-WIDEST_GAP, min(WIDEST_GAP, lead / spread)), contest.draw_margin / spread

        if half_points == 1:
            shift, shrink = ENVIRONMENT.v_draw(gap, margin), ENVIRONMENT.w_draw(gap, margin)
        else:
            sign = half_points - 1
            surprise = ENVIRONMENT.v_win(sign * gap, margin)
            shift, shrink = sign * surprise, surprise * (surprise + sign * gap - margin)

        for bot, weight in contest.weights.items():
            if bot != excused:
                share = weight * variance[bot]
                mu[bot] += share / spread * shift
                variance[bot] *= 1 - weight * share / spread_squared * min(shrink, 1.0)
