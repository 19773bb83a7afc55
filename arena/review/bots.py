"""The review of one bot, over many games.

A bot that loses every game gives away about the same chance in each, however badly it plays, and once a game
is decided no move costs anything. So each hand's loss is scaled to what it would be in a game's first hand,
and a hand of a game that is as good as over counts as only part of a hand. GNU Backgammon scales its errors
in the same way, to a money game's.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, TypeAlias, get_args

from arena.matches.by_hands.first_difference import DECISIONS, Decision
from arena.ratings.intervals import Z
from arena.records.record import GameRecord
from arena.review.games import JudgedMove, Progress, mistakes_among, seats_of
from arena.review.judges import Judges
from arena.review.stakes import relative_stake
from arena.review.turns import Turn, turns_of
from arena.review.verdicts import DEFAULT_SEED, QUICK_LOOK, effort_in_a_game
from arena.rules.hand import Question
from arena.rules.scoring import NIL
from arena.rules.seats import SEATS
from arena.sdk.view import View

Situation: TypeAlias = Literal["bidding", "own-nil", "partners-nil", "opponents-nil", "no-nil"]
"""Whose nil was still alive when a card was played. `bidding` is all that comes before the first card."""

DEFAULT_GAMES, MOST_GAMES = 20, 10_000
_WORST_KEPT, _WORST_CHECKED = 10, 20
_GAMES_AT_A_TIME = 50
# A loss is scaled up by no more than this. A hand with less at stake counts as that much less of a hand.
_MOST_SCALING = 4
_LEAST_STAKE = 0.08


@dataclass(frozen=True, slots=True)
class LossRate:
    loss_per_hand: float
    interval: tuple[float, float]
    decisions: int


@dataclass(frozen=True, slots=True)
class BotReview:
    bot: str
    seed: str
    games: int
    hands: int
    """The hands that had something at stake. Only those were judged."""
    total: LossRate
    kinds: Mapping[Decision, LossRate]
    situations: Mapping[Situation, LossRate]
    worst: Sequence[JudgedMove]


@dataclass
class _HandLosses:
    weight: float
    """How much of one partnership's hand this counts as."""
    by_part: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """Each loss is here twice: under its kind, and under its situation."""


def review_bot(
    bot: str,
    games: Sequence[GameRecord],
    seed: str = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = lambda _: None,
) -> BotReview:
    hands: list[_HandLosses] = []
    counts: Counter[str] = Counter()
    suspects: list[JudgedMove] = []
    with closing(Judges(jobs, seed)) as judges:
        for start in range(0, len(games), _GAMES_AT_A_TIME):
            moves = list(_looked_at(judges, bot, games[start : start + _GAMES_AT_A_TIME], progress))
            for _, of_a_hand in groupby(moves, key=lambda each: (id(each.game), each.turn.hand_number)):
                hands.append(_losses(bot, list(of_a_hand), counts))
            suspects = heapq.nlargest(_WORST_CHECKED, [*suspects, *moves], key=_likely_loss)
        # The largest of many noisy prices are too high, so these get the verdicts of a game's own review.
        verdicts = judges.verdicts([each.turn for each in suspects], effort_in_a_game)
        checked = [
            JudgedMove(each.game, each.turn, new) for each, new in zip(suspects, verdicts, strict=True)
        ]

    def rate(*parts: str) -> LossRate:
        return _rate(hands, parts, sum(counts[part] for part in parts))

    kinds = {kind: rate(kind) for kind in DECISIONS}
    situations = {situation: rate(situation) for situation in get_args(Situation)}
    worst = mistakes_among(checked)[:_WORST_KEPT]
    return BotReview(bot, seed, len(games), len(hands), rate(*DECISIONS), kinds, situations, worst)


def situation_of(view: View) -> Situation:
    alive = [seat for seat in SEATS if view.bids[seat] == NIL and not view.tricks_won[seat]]
    if view.question is not Question.PLAY:
        return "bidding"
    if view.seat in alive:
        return "own-nil"
    return "partners-nil" if view.partner in alive else "opponents-nil" if alive else "no-nil"


def _looked_at(
    judges: Judges, bot: str, games: Sequence[GameRecord], progress: Progress
) -> Iterator[JudgedMove]:
    turns = [(game, turn) for game in games for turn in turns_of(game, seats_of(bot, game)) if _counts(turn)]
    verdicts = judges.verdicts([turn for _, turn in turns], lambda _: QUICK_LOOK)
    for (game, turn), verdict in zip(turns, verdicts, strict=True):
        progress(len(games) / len(turns))
        yield JudgedMove(game, turn, verdict)


def _counts(turn: Turn) -> bool:
    return turn.move is None or relative_stake(turn.view) >= _LEAST_STAKE


def _likely_loss(move: JudgedMove) -> float:
    return move.verdict.gain - move.verdict.error


def _losses(bot: str, moves: Sequence[JudgedMove], counts: Counter[str]) -> _HandLosses:
    stake = max(_LEAST_STAKE, relative_stake(moves[0].turn.view))
    share = min(1.0, _MOST_SCALING * stake)
    hand = _HandLosses(share * len(seats_of(bot, moves[0].game)) / 2)
    for each in moves:
        # Neither the kind nor the sum may depend on the sign of a price, or noise would be counted as loss.
        for part in each.turn.kind(each.verdict.rival), situation_of(each.turn.view):
            hand.by_part[part] += each.verdict.gain * (1 if each.turn.move is None else share / stake)
            counts[part] += 1
    return hand


def _rate(hands: Sequence[_HandLosses], parts: Sequence[str], decisions: int) -> LossRate:
    """The loss in these parts, with the interval of a ratio of two sums over the hands."""
    weight = sum(hand.weight for hand in hands) or 1.0
    # No true loss is below 0. A whole is the sum of its parts as they are shown.
    rate = sum(max(0.0, sum(hand.by_part[part] for hand in hands)) for part in parts) / weight
    misses = [sum(hand.by_part[part] for part in parts) - rate * hand.weight for hand in hands]
    if len(hands) < 2:
        return LossRate(rate, (0.0, max(1.0, rate)), decisions)
    error = math.sqrt(sum(miss * miss for miss in misses) * len(hands) / (len(hands) - 1)) / weight
    # The first term of Student's t beyond the normal curve, which matters for a few hands.
    margin = (Z + (Z**3 + Z) / (4 * (len(hands) - 1))) * error
    return LossRate(rate, (max(0.0, rate - margin), rate + margin), decisions)
