"""A bot's options: named values that it declares in `bot.toml`, and reads from its environment."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from arena.user_messages.errors import InputError, suggestion

OptionValue: TypeAlias = bool | int | float | str
Options: TypeAlias = Mapping[str, OptionValue]

MAX_OPTIONS = 200
MAX_TEXT = 1000
IMAGE_LABEL = "spades-arena.options"
"""The label in which an image declares its options, as a JSON object."""

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def checked_options(declared: object) -> dict[str, OptionValue]:
    """The options as they were declared. Raises `ValueError` for one that a bot could not be given."""
    if not isinstance(declared, dict):
        raise ValueError("it should be a heading, [options], with lines such as `depth = 3` below it")
    if len(declared) > MAX_OPTIONS:
        raise ValueError(f"a bot may have at most {MAX_OPTIONS} options")
    names_by_variable: dict[str, str] = {}
    for name, value in declared.items():
        if not _NAME.fullmatch(name):
            raise ValueError(
                f"{name!r:.70} is not a name; use up to 64 letters, digits and _, a letter first"
            )
        if (twin := names_by_variable.setdefault(name.upper(), name)) != name:
            raise ValueError(f"'{name}' and '{twin}' differ only in case; rename one")
        if not _is_value(value):
            raise ValueError(
                f"'{name}' must be a finite number, true, false, or a line of up to {MAX_TEXT:,} characters"
            )
    return declared


def _is_value(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_TEXT and value.isprintable()
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def options_of_image(labels: Mapping[str, str] | None, shown_as: str) -> dict[str, OptionValue]:
    try:
        return checked_options(json.loads((labels or {}).get(IMAGE_LABEL, "{}")))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"the label {IMAGE_LABEL} of {shown_as} is not a JSON object of options: {error}"
        ) from None


def written(value: OptionValue) -> str:
    """A value as a bot is given it, and as it is typed after `=`."""
    return value if isinstance(value, str) else json.dumps(value)


def environment(options: Options) -> dict[str, str]:
    return {f"ARENA_OPTION_{name.upper()}": written(value) for name, value in options.items()}


def read_settings(declared: Options, typed: Sequence[str], bot: str) -> dict[str, OptionValue]:
    """The values that flags such as `depth=4` give. Each must be of the same kind as its option's default."""
    values = {}
    for setting in typed:
        name, text = named_option(declared, setting, bot)
        values[name] = read_value(name, text, declared[name])
    return values


def named_option(declared: Options, setting: str, bot: str) -> tuple[str, str]:
    """Split `NAME=TEXT` into the option's name, as it was declared, and the text."""
    typed, equals, text = setting.partition("=")
    if not equals:
        raise InputError(f"write the option '{setting}' as NAME=VALUE")
    if not declared:
        raise InputError(
            f"{bot} has no options; declare '{typed.strip()}' and its default under [options] in its "
            "bot.toml. If that file has a `command`, name the bot by its folder"
        )
    names = {name.lower(): name for name in declared}
    if (name := names.get(typed.strip().lower())) is None:
        raise InputError(f"{bot} has no option '{typed.strip()}'; {suggestion(typed, declared)}")
    return name, text


def read_value(name: str, text: str, default: OptionValue) -> OptionValue:
    kind = type(default)
    try:
        value = {"true": True, "false": False}[text.strip().lower()] if kind is bool else kind(text)
        if _is_value(value):
            return value
    except (KeyError, ValueError):
        pass
    fix = f"; to allow fractions, write its default as {default}.0" if kind is int and "." in text else ""
    raise InputError(f"the option '{name}' takes {_KINDS[kind]}, not {text!r:.60}{fix}")
