"""One game as both standard environments see it: features in, actions out, and `Tables`' rewards."""

import operator
from typing import SupportsIndex

import numpy as np
from gymnasium import spaces

from arena.learn.actions import ACTION_COUNT
from arena.learn.card_sets import Array
from arena.learn.features import FEATURE_COUNT
from arena.learn.views import decode, encode
from arena.rules.game import share_of_the_win
from arena.rules.ruleset import Rules
from arena.sdk.self_play import SelfPlay
from arena.sdk.win_chance import win_chance

NOT_STARTED = "the game is over, or has not begun; call reset() first"


def feature_space() -> spaces.Box:
    return spaces.Box(-2, 2, (FEATURE_COUNT,), np.float32)


class Episode:
    """An action that the mask rules out forfeits the game, as an illegal move does before the referee."""

    def __init__(self, rules: Rules, rng: np.random.Generator) -> None:
        seed, board = map(int, rng.integers(2**63, size=2))
        self.game = SelfPlay(seed, board=board % 2**31, rules=rules)
        self.forfeited_by: int | None = None
        """The seat that gave an illegal action."""
        self.seat = 0
        """The seat that is to move, or that was when the game ended."""
        self._rules, self._chance = rules, 0.5
        self._features = np.zeros((4, FEATURE_COUNT), np.float32)
        self._mask = np.zeros(ACTION_COUNT, bool)

    @property
    def over(self) -> bool:
        return self.game.over or self.forfeited_by is not None

    def look(self) -> None:
        """Encode the next turn, if there is one."""
        if not self.over:
            self._view = self.game.view()
            self.seat = self._view.seat
            (self._features[self.seat],), (self._mask,) = encode([self._view])

    def features(self, seat: int) -> Array:
        """The seat's features at its latest turn. They are all 0 before its first."""
        latest: Array = self._features[seat].copy()
        return latest

    def mask(self, seat: int) -> Array:
        """1 for each action that the seat may take now."""
        return (self._mask & (seat == self.seat and not self.over)).astype(np.int8)

    def act(self, action: SupportsIndex) -> None:
        """Answer the turn of the latest `look`."""
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < ACTION_COUNT:
            raise ValueError(f"an action is a whole number from 0 to {ACTION_COUNT - 1}, not {action!r:.60}")
        if self._mask[number]:
            self.game.make(decode([self._view], [number])[0])
        else:
            self.forfeited_by = self.seat

    def take_reward(self) -> float:
        """What North and South's chance of winning has gained since this was last called."""
        game, before = self.game, self._chance
        if self.forfeited_by is not None:
            self._chance = float(self.forfeited_by % 2)
        elif game.over:
            self._chance = share_of_the_win(game.winner)
        else:
            self._chance = win_chance(self._rules, game.scores, game.bags)
        return self._chance - before

    def info(self) -> dict[str, object]:
        game = self.game
        return {"scores": np.array(game.scores), "forfeited": self.forfeited_by is not None}
