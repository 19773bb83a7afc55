"""What `--rules`, `--target`, `--max-hands` and `--rule` together ask for."""

from collections.abc import Sequence
from typing import Any

from arena.rules.ruleset import PRESETS, Rules
from arena.rules.typed_rules import NONE, typed_value
from arena.user_messages.errors import InputError


def chosen_rules(
    preset: str | None, target: int | None, max_hands: int | None, typed: Sequence[str] | None
) -> Rules:
    """The rules of a game outside a league."""
    keys = _keys(preset, target, max_hands, typed)
    try:
        return PRESETS[keys.pop("preset", "classic")].adjusted(**keys)
    except ValueError as error:
        raise InputError(str(error)) from None


def rule_changes(
    preset: str | None, target: int | None, max_hands: int | None, typed: Sequence[str] | None
) -> dict[str, object]:
    """The keys to set in `league.toml`."""
    keys = _keys(preset, target, max_hands, typed)
    return {f"rules.{key}": NONE if value is None else value for key, value in keys.items()}


def _keys(
    preset: str | None, target: int | None, max_hands: int | None, typed: Sequence[str] | None
) -> dict[str, Any]:
    own_options = {"preset": preset, "target": target, "max_hands": max_hands}
    keys: dict[str, Any] = {key: value for key, value in own_options.items() if value is not None}
    for key, value in map(_key_and_value, typed or ()):
        if keys.setdefault(key, value) != value:
            raise InputError(f"--rule: {key} is given twice, with different values; keep one")
    return keys


def _key_and_value(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--rule: write {text!r:.60} as KEY=VALUE, such as bag_limit=5")
    # People copy a line from league.toml, with its spaces and quotes, or spell a key like an option.
    key, value = key.strip().replace("-", "_"), value.strip().strip("\"'")
    if key == "preset":
        if value not in PRESETS:
            raise InputError(f"--rule: preset cannot be {value!r:.60}; choose from {', '.join(PRESETS)}")
        return key, value
    try:
        return key, typed_value(key, value)
    except ValueError as error:
        raise InputError(f"--rule: {error}") from None
