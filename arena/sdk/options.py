"""Reading the options that `bot.toml` declares."""

import os
from typing import TypeVar

_Value = TypeVar("_Value", bool, int, float, str)


def option(name: str, default: _Value) -> _Value:
    """The value that the arena gave this option, as the same type as `default`.

    `default` is used when the bot runs outside the arena, or `bot.toml` does not declare the option.
    """
    text = os.environ.get(f"ARENA_OPTION_{name.upper()}")
    if text is None:
        return default
    try:
        return {"true": True, "false": False}[text] if isinstance(default, bool) else type(default)(text)
    except (KeyError, ValueError):
        raise ValueError(
            f"the option '{name}' is {text!r}, which is no {type(default).__name__}; "
            "give option() a default of the same kind as the one in bot.toml"
        ) from None
