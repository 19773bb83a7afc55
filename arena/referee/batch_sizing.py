"""Sizing a bot's batches: how long each kind of turn takes, and so which turns can share a request."""

import math
import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from arena.referee.clock import Clock
from arena.rules.hand import Hand, Question

TurnKind: TypeAlias = int | Question
"""For a card, the number of its trick, from 0. For any other turn, its question."""

MOST_TURNS_TIMED = 32
"""A request with more turns than this does not show how long any one of them took."""

_LAST_TRICK = 12
_TURNS_REMEMBERED = 500
_RECENT_TURNS = 16
_LEAST_SECONDS = 1e-6
# Turns in a batch cost no reserve, so a bot gains at most about this share of the time for a move.
_QUICK_SHARE = 0.05
# A batch is sized to take this share of the time that any one of its turns would be allowed alone.
_BATCH_SHARE = 0.2
_PAIRS_TO_TRY = 2
_CLEAR_SAVING = 0.7


def turn_kind(hand: Hand) -> TurnKind:
    return hand.trick_number if hand.legal else hand.question


class BatchSizer:
    """Measures one bot's turns, over all of its processes, and groups its next turns into requests.

    A slow turn is asked alone, so that it is charged to its own game. Quick turns share a request. A bot
    whose time goes on each request, and not on each turn, as a neural network's does, has quick turns too.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._a_turn: dict[TurnKind, float] = {}
        self._turns_seen: Counter[TurnKind] = Counter()
        self._recent: defaultdict[TurnKind, deque[float]] = defaultdict(lambda: deque(maxlen=_RECENT_TURNS))
        self._quickest_request = self._quickest_batched_turn = math.inf
        self._pairs_to_try = _PAIRS_TO_TRY
        self._overdraft = 0.0

    @property
    def seconds_a_hand(self) -> float:
        """One seat's time for a turn of each kind that has been measured."""
        return sum(self._a_turn.values())

    @property
    def has_timed_a_hand(self) -> bool:
        return _LAST_TRICK - 1 in self._a_turn

    @property
    def seconds_a_request(self) -> float:
        """The time that a request costs however few its turns, once a batch has shown that there is any."""
        saves_time = self._quickest_batched_turn < _CLEAR_SAVING * self._quickest_request
        keeps_up = self._overdraft <= self._clock.reserve_seconds
        return self._quickest_request if saves_time and keeps_up else 0.0

    def fits_one_request(self, kinds: Sequence[TurnKind]) -> bool:
        if not self._clock.running:
            return True
        slowest = max(self._a_turn.get(kind, math.inf) for kind in set(kinds))
        return slowest <= self._quick_seconds() and slowest * len(kinds) <= self._batch_seconds()

    def requests(self, kinds: Sequence[TurnKind], turns: Sequence[int]) -> Iterator[list[int]]:
        """Group turns, given as indexes of `kinds`, into requests. Call `learn` after each request."""
        batch: list[int] = []
        spare: list[int] = []
        seconds = 0.0
        for turn in turns:
            a_turn = self._a_turn.get(kinds[turn], math.inf)
            if a_turn <= self._quick_seconds():
                if batch and seconds + a_turn > self._batch_seconds():
                    yield batch
                    batch, seconds = [], 0.0
                batch.append(turn)
                seconds += a_turn
            elif not self._may_be_all_request(a_turn):
                yield [turn]
            elif spare:
                self._pairs_to_try -= 1
                yield [spare.pop(), turn]
            else:
                spare.append(turn)
        yield from filter(None, (batch, spare))

    def learn(self, kinds: Sequence[TurnKind], seconds: float, elapsed: float) -> None:
        """Update the estimates from a request. The bot was charged `seconds`, of `elapsed` in all."""
        if seconds < _CLEAR_SAVING * self._quickest_request:
            self._pairs_to_try = _PAIRS_TO_TRY
        self._quickest_request = min(self._quickest_request, seconds)
        if len(kinds) > 1:
            self._quickest_batched_turn = min(self._quickest_batched_turn, seconds / len(kinds))
            self._overdraft = max(0.0, self._overdraft + seconds - len(kinds) * self._clock.move_seconds)
        if len(kinds) <= MOST_TURNS_TIMED:
            for kind in set(kinds):
                self._recent[kind].append(elapsed / len(kinds))

        # The kinds in a batch share its time in the proportions that were expected of them.
        counts = Counter(kinds)
        expected = {kind: self._a_turn.get(kind, _LEAST_SECONDS) for kind in counts}
        surprise = (seconds - self.seconds_a_request) / sum(
            expected[kind] * count for kind, count in counts.items()
        )
        # Turns that were thought quick and were not: the bot has reached a slow part of its games.
        has_slowed = (
            len(kinds) > 1 and seconds - self.seconds_a_request > 2 * len(kinds) * self._quick_seconds()
        )
        for kind, count in counts.items():
            self._turns_seen[kind] = (
                min(self._turns_seen[kind], 0 if has_slowed else _TURNS_REMEMBERED) + count
            )
            mean = expected[kind] * (1 + (surprise - 1) * count / self._turns_seen[kind])
            self._a_turn[kind] = max(_LEAST_SECONDS, mean)

    def seconds_as_if_asked(self, kind: TurnKind) -> float:
        """The time of a recent turn like this one, chosen at random, for a forced move to take."""
        if kind == _LAST_TRICK or not self._clock.running:  # Every seat knows that the last cards are forced.
            return 0.0
        nearest = sorted(range(_LAST_TRICK), key=lambda trick: abs(trick - kind)) if type(kind) is int else []
        recent = next(filter(None, map(self._recent.get, (kind, *nearest))), None)
        return secrets.choice(recent) if recent else 0.0

    def _quick_seconds(self) -> float:
        move = self._clock.move_seconds
        return max(_QUICK_SHARE * move, min(self.seconds_a_request, move / 2))

    def _batch_seconds(self) -> float:
        return _BATCH_SHARE * (self._clock.move_seconds + self._clock.reserve_seconds)

    def _may_be_all_request(self, a_turn: float) -> bool:
        """Whether to try two such slow turns together, to see if they take no longer than one."""
        untried = self._pairs_to_try > 0 and not self.seconds_a_request and len(self._a_turn) > 1
        return untried and a_turn < 2 * min(self._quickest_request, self._batch_seconds())
