"""The standard environments. Their libraries are in the extra `learn`, and are imported only on use."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeAlias

from arena.rules.ruleset import CLASSIC, Rules
from arena.sdk.bot import BatchBot, Bot
from arena.sdk.self_play import named_rules

if TYPE_CHECKING:
    from arena.learn.aec_environment import AECEnvironment
    from arena.learn.gym_environment import GymEnvironment

Player: TypeAlias = Bot | BatchBot | Callable[[], Bot | BatchBot] | str
"""A bot, its class, or the name of a reference bot in Python."""


def pettingzoo_env(rules: Rules | str = CLASSIC) -> "AECEnvironment":
    """A game for four agents, `player_0` (North) to `player_3`, who take turns."""
    _require("pettingzoo")
    from arena.learn.aec_environment import AECEnvironment

    return AECEnvironment(named_rules(rules))


def gymnasium_env(
    rules: Rules | str = CLASSIC, opponent: Player = "tactician", partner: Player | None = "tactician"
) -> "GymEnvironment":
    """A game in which the agent is North. With `partner=None` it plays South's turns too."""
    _require("gymnasium")
    from arena.learn.gym_environment import GymEnvironment

    return GymEnvironment(named_rules(rules), opponent, partner)


def _require(library: str) -> None:
    if find_spec(library) is None:
        raise ModuleNotFoundError(
            f"{library}_env() needs {library}, which is in the arena's extra `learn`; "
            f"install it with `pip install {library}`",
            name=library,
        )
