"""Gymnasium's environment: one agent, at a table of bots."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from arena.learn.actions import ACTION_COUNT
from arena.learn.card_sets import Array
from arena.learn.environments import Player
from arena.learn.episode import NOT_STARTED, Episode, feature_space
from arena.learn.features import ENCODING_VERSION
from arena.rules.ruleset import Rules
from arena.sdk.bot import BatchBot, Bot

_IN_PYTHON = ("random", "greedy", "careful", "tactician", "learner")


class GymEnvironment(gymnasium.Env[Array, Any]):
    def __init__(self, rules: Rules, opponent: Player, partner: Player | None) -> None:
        self.rules, self.observation_space = rules, feature_space()
        self.action_space = gymnasium.spaces.Discrete(ACTION_COUNT)
        arguments = {"rules": rules, "opponent": opponent, "partner": partner}
        self.spec = EnvSpec(f"Spades-v{ENCODING_VERSION}", "arena.learn:gymnasium_env", kwargs=arguments)
        self._makers = dict.fromkeys((1, 3), _maker(opponent))
        if partner is not None:
            self._makers[2] = _maker(partner)
        self._episode: Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._bots = {seat: make() for seat, make in self._makers.items()}
        self._episode = Episode(self.rules, self.np_random)
        return self._next_turn(self._episode)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if (episode := self._episode) is None or episode.over:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        episode.act(action)
        features, info = self._next_turn(episode)
        return features, episode.take_reward(), episode.over, False, info

    def action_masks(self) -> Array:
        """The legal actions, as booleans. Stable-Baselines3's `MaskablePPO` calls this."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded(NOT_STARTED)
        return self._episode.mask(self._episode.seat).astype(bool)

    def _next_turn(self, episode: Episode) -> tuple[Array, dict[str, Any]]:
        """Let the bots play until it is the agent's turn."""
        game = episode.game
        while not episode.over and (view := game.view()).seat in self._bots:
            bot = self._bots[view.seat]
            game.make(
                bot.decide([view])[0] if isinstance(bot, BatchBot) else getattr(bot, view.question)(view)
            )
        episode.look()
        return episode.features(episode.seat), episode.info() | {"action_mask": episode.mask(episode.seat)}


def _maker(player: Player) -> Callable[[], Bot | BatchBot]:
    """As in a match, a `Bot` is made for each seat of each game, and a `BatchBot` once."""
    if isinstance(player, Bot | BatchBot):
        return lambda: player
    if isinstance(player, str):
        if player not in _IN_PYTHON:
            raise ValueError(f"{player!r} is no reference bot in Python; choose from {', '.join(_IN_PYTHON)}")
        return _maker(getattr(import_module(f"arena.reference_bots.{player}"), player.capitalize()))
    first = player() if callable(player) else None
    if not isinstance(first, Bot | BatchBot):
        raise TypeError(f"give a Bot or a BatchBot, its class, or a reference bot's name, not {player!r:.60}")
    return _maker(first) if isinstance(first, BatchBot) else player
