"""TrueSkill's model, fitted to all of a ladder's results at once, so that their order does not matter.

The prior, β and the draw margin are those of `skill.py`. Newton's method finds the likeliest skills, and the
curvature there gives their uncertainty. Importing this module imports numpy, which only a ladder needs.

Sources: Dangauthier, Herbrich, Minka and Graepel, "TrueSkill Through Time" (NIPS 2007), here with no drift;
DerSimonian and Laird, "Meta-Analysis in Clinical Trials" (1986), for the variance between matches.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.ratings.intervals import Z
from arena.ratings.skill import ENVIRONMENT, WIDEST_GAP, Contest, Skill
from arena.records.line_up import LineUp

Scores: TypeAlias = Mapping[tuple[str, str], tuple[int, int, int]]
"""For each two bots that have met, the games that the first won, drew and lost."""

_Floats: TypeAlias = NDArray[np.float64]

# Skills are fitted in units of one game's noise, so a lead of t wins a share Φ(t) of games.
_TWINS = Contest.of(LineUp(("a", "a"), ("b", "b")))
_UNIT = math.sqrt(_TWINS.noise)
_MARGIN = _TWINS.draw_margin / _UNIT
_PRIOR_PRECISION = (_UNIT / ENVIRONMENT.sigma) ** 2

_MOST_STEPS = 100
_SMALLEST_STEP = 1e-11
_STEP_ACCURACY = 1e-3
_BOTS_AT_A_TIME = 64
"""Comparing a large field's bots all at once would take ten arrays the size of its covariance."""


class FieldPlace(NamedTuple):
    """What the fit says of one bot, among the others of a field."""

    skill: Skill
    win_rate: float
    """The share of games that it would win if it played every other bot of the field equally."""
    interval: tuple[float, float]
    is_clearly_above: NDArray[np.bool_]
    """For each bot of the field, whether the 95% interval of this one's lead over it is above zero."""
    clearly_below: int
    """How many bots are clearly above this one."""


class JointFit:
    def __init__(self, scores: Scores) -> None:
        pairs = sorted(pair for pair, score in scores.items() if any(score))
        self._numbers = {bot: at for at, bot in enumerate(sorted({bot for pair in pairs for bot in pair}))}
        self._first = np.array([self._numbers[first] for first, _ in pairs], dtype=np.intp)
        self._second = np.array([self._numbers[second] for _, second in pairs], dtype=np.intp)
        self._wins, self._draws, self._losses = np.array([scores[pair] for pair in pairs]).reshape(-1, 3).T
        self._skills = np.zeros(len(self._numbers))
        for _ in range(_MOST_STEPS):
            self._slopes, self._curvatures = self._derivatives()
            step = self._newton_step()
            self._skills += step
            if np.abs(step).max(initial=0) < _SMALLEST_STEP:
                break

    def quick_skills(self) -> dict[str, Skill]:
        """Each bot's skill, with the σ that it would have if its opponents' skills were known."""
        sigmas = _UNIT / np.sqrt(self._precisions(self._curvatures))
        mus = ENVIRONMENT.mu + _UNIT * self._skills
        return dict(zip(self._numbers, map(Skill, mus.tolist(), sigmas.tolist()), strict=True))

    def places(self, field: Sequence[str]) -> list[FieldPlace]:
        """The place of each of these bots, which all have games. σ is measured from the field's mean."""
        if not field:
            return []
        numbers = [self._numbers[bot] for bot in field]
        skills, covariance = self._skills[numbers], self._covariance(numbers)
        variances, is_above = covariance.diagonal(), np.empty(covariance.shape, dtype=np.bool_)
        sigmas, rates = np.sqrt(variances), np.tile([0.5, 0.0, 1.0], (len(field), 1))
        if len(field) > 1:
            sigmas = np.sqrt(variances - 2 * covariance.mean(axis=1) + covariance.mean())
        for first in range(0, len(field), _BOTS_AT_A_TIME):
            some = slice(first, first + _BOTS_AT_A_TIME)
            leads = skills[some, None] - skills
            spreads = variances[some, None] + variances - 2 * covariance[some]
            is_above[some] = leads > Z * np.sqrt(np.maximum(spreads, 1e-12))
            if len(field) > 1:
                rates[some] = _field_win_rates(first, leads, covariance)
        return [
            FieldPlace(Skill(ENVIRONMENT.mu + _UNIT * skill, _UNIT * sigma), rate, (low, high), above, below)
            for skill, sigma, (rate, low, high), above, below in zip(
                skills.tolist(),
                sigmas.tolist(),
                rates.tolist(),
                is_above,
                is_above.sum(axis=0).tolist(),
                strict=True,
            )
        ]

    def outsider_win_rate(self, bot: str, field: Sequence[str]) -> tuple[float, tuple[float, float]]:
        """The win rate against a field, with its interval, of a bot with games that is not in the field."""
        number = self._numbers[bot]
        leads = self._skills[number] - self._skills[[self._numbers[each] for each in field]]
        error = 1 / math.sqrt(self._precisions(self._evidence)[number])
        rate, low, high = (float(_below(leads + z * error).mean()) for z in (0, -Z, Z))
        return rate, (low, high)

    def _derivatives(self) -> tuple[_Floats, _Floats]:
        """Each match's log-likelihood: its slope in the first bot's lead, and minus its second derivative."""
        lead = np.clip(self._skills[self._first] - self._skills[self._second], -WIDEST_GAP, WIDEST_GAP)
        slopes, curvatures = np.zeros(len(lead)), np.zeros(len(lead))
        for sign, games in ((1, self._wins), (-1, self._losses)):
            beyond = sign * lead - _MARGIN
            surprise = _density(beyond) / _below(beyond)
            slopes += sign * games * surprise
            curvatures += games * surprise * (surprise + beyond)
        drawn = np.flatnonzero(self._draws)
        upper, lower = _MARGIN - np.abs(lead[drawn]), -_MARGIN - np.abs(lead[drawn])
        chance = _below(upper) - _below(lower)
        pull = (_density(lower) - _density(upper)) / chance
        slopes[drawn] += self._draws[drawn] * np.sign(lead[drawn]) * pull
        bend = pull**2 + (upper * _density(upper) - lower * _density(lower)) / chance
        curvatures[drawn] += self._draws[drawn] * bend
        return slopes, curvatures

    def _newton_step(self) -> _Floats:
        """Solve for the step by conjugate gradients: with every old version, a full matrix would be huge."""
        diagonal = self._precisions(self._curvatures)
        residual = self._by_bot(self._slopes, -1) - _PRIOR_PRECISION * self._skills
        step, direction = np.zeros(len(residual)), residual / diagonal
        size = first_size = (residual * direction).sum()
        while size > _STEP_ACCURACY**2 * first_size:
            moved = self._curvatures * (direction[self._first] - direction[self._second])
            change = self._by_bot(moved, -1) + _PRIOR_PRECISION * direction
            length = size / (direction * change).sum()
            step += length * direction
            residual -= length * change
            size, last_size = (residual**2 / diagonal).sum(), size
            direction = residual / diagonal + size / last_size * direction
        return step

    def _by_bot(self, by_match: _Floats, sign_for_second: int) -> _Floats:
        count = len(self._numbers)
        firsts, seconds = (np.bincount(each, by_match, count) for each in (self._first, self._second))
        return np.asarray(firsts + sign_for_second * seconds, dtype=np.float64)

    def _precisions(self, by_match: _Floats) -> _Floats:
        return np.asarray(self._by_bot(by_match, 1) + _PRIOR_PRECISION, dtype=np.float64)

    @cached_property
    def _evidence(self) -> _Floats:
        """Each match's curvature, lessened if the matches disagree by more than chance.

        They do when one style of play beats another. More games against the same bot then tell little more.
        """
        games = self._wins + self._draws + self._losses
        lead = np.clip(self._skills[self._first] - self._skills[self._second], -WIDEST_GAP, WIDEST_GAP)
        expected = games * _density(lead) ** 2 / (_below(lead) * _below(-lead))
        spare = max(0.0, 1 - (len(self._numbers) - 1) / len(games))
        excess = (self._slopes**2).sum() - spare * expected.sum()
        between = max(0.0, excess / (spare * (expected**2).sum())) if spare else 0.0
        return np.asarray(self._curvatures / (1 + between * self._curvatures), dtype=np.float64)

    def _covariance(self, numbers: Sequence[int]) -> _Floats:
        """The covariance of these bots' skills. Matches between two other bots are left out, for speed."""
        places = {number: place for place, number in enumerate(numbers)}
        evidence = self._evidence
        precision = np.diag(self._precisions(evidence)[numbers])
        of_outsiders: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for first, second, weight in zip(
            self._first.tolist(), self._second.tolist(), evidence.tolist(), strict=True
        ):
            for one, other in ((first, second), (second, first)):
                if one in places and other in places:
                    precision[places[one], places[other]] -= weight
                elif one in places:
                    of_outsiders[other][places[one]] = weight
        for met in of_outsiders.values():
            weights = np.array(list(met.values()))
            shared = np.outer(weights, weights) / (weights.sum() + _PRIOR_PRECISION)
            precision[np.ix_(list(met), list(met))] -= shared
        return np.asarray(np.linalg.inv(precision), dtype=np.float64)


def _field_win_rates(first: int, leads: _Floats, covariance: _Floats) -> _Floats:
    """A row for each bot from the `first`: its win rate against all the others, and its interval's ends."""
    own = np.eye(len(leads), len(covariance), first)
    others = 1 - own
    # The rate moves with the bot's lead over a weighted mean of the others, in which near ones count most.
    weights = others * _density(np.clip(leads, -WIDEST_GAP, WIDEST_GAP))
    contrasts = own - weights / weights.sum(axis=1, keepdims=True)
    errors = np.sqrt((contrasts @ covariance * contrasts).sum(axis=1, keepdims=True))
    wins = [(others * _below(leads + z * errors)).sum(axis=1) for z in (0, -Z, Z)]
    return np.asarray(np.array(wins).T / (len(covariance) - 1), dtype=np.float64)


def _below(x: _Floats) -> _Floats:
    """Φ, the standard normal distribution function."""
    values = map(math.erfc, (-x / math.sqrt(2)).ravel().data)  # numpy has no erfc.
    return np.fromiter(values, np.float64, x.size).reshape(x.shape) / 2


def _density(x: _Floats) -> _Floats:
    return np.asarray(np.exp(-x * x / 2) / math.sqrt(2 * math.pi), dtype=np.float64)
