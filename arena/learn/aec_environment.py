"""PettingZoo's environment: four agents, who take turns."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.learn.actions import ACTION_COUNT
from arena.learn.card_sets import Array
from arena.learn.episode import NOT_STARTED, Episode, feature_space
from arena.learn.features import ENCODING_VERSION
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS

_AGENTS = [f"player_{seat}" for seat in SEATS]


class AECEnvironment(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": f"spades_v{ENCODING_VERSION}",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }
    render_mode = "ansi"

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.rules, self.possible_agents = rules, list(_AGENTS)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in _AGENTS}
        self.observation_spaces = {agent: _observation_space() for agent in _AGENTS}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episode, self.agents = Episode(self.rules, self._rng), list(_AGENTS)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self._next_turn()

    def observe(self, agent: str) -> dict[str, Array]:
        seat = _AGENTS.index(agent)
        return {"observation": self._episode.features(seat), "action_mask": self._episode.mask(seat)}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError(NOT_STARTED)
        if self._episode.over:
            self._was_dead_step(action)
            return
        self._episode.act(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._next_turn()

    def render(self) -> str:
        game = self._episode.game
        return f"The game is over, at {game.scores}." if self._episode.over else repr(game.view())

    def close(self) -> None:
        """There is nothing to release."""

    def _next_turn(self) -> None:
        episode = self._episode
        episode.look()
        gain = episode.take_reward()
        self.agent_selection: str = _AGENTS[episode.seat]
        self.rewards = dict(zip(_AGENTS, (gain, -gain) * 2, strict=True))
        self.terminations = dict.fromkeys(_AGENTS, episode.over)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos = {agent: episode.info() for agent in _AGENTS}
        self._accumulate_rewards()


def _observation_space() -> spaces.Dict:
    mask = spaces.Box(0, 1, (ACTION_COUNT,), np.int8)
    return spaces.Dict({"observation": feature_space(), "action_mask": mask})
