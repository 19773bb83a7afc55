"""A rule as a person types it and reads it: `bag_limit=5`."""

from collections.abc import Mapping

from arena.rules.ruleset import ALLOWED_BY_RULE, Between, no_such_rule

NONE = "none"
"""Switches off a rule that is optional, such as `losing_score`. TOML has no value that means this."""


def written_value(value: object) -> str:
    return NONE if value is None else str(value).lower()


def written_rules(values: Mapping[str, object]) -> str:
    """Some rules as `--rule` takes them, such as `bag_limit=5, bidding=whiz`."""
    return ", ".join(f"{name}={written_value(value)}" for name, value in values.items())


def typed_value(name: str, text: str) -> object:
    """The value that the text gives this rule. Raises `ValueError`, with the choices, if there is none."""
    if name not in ALLOWED_BY_RULE:
        raise no_such_rule(name)
    allowed = ALLOWED_BY_RULE[name]
    if isinstance(allowed, Between):
        if allowed.optional and text.lower() == NONE:
            return None
        try:
            if int(text) in allowed:
                return int(text)
        except ValueError:
            pass
        choices = f"give {allowed}, or {NONE}" if allowed.optional else f"give {allowed}"
    else:
        by_word = {written_value(choice): choice for choice in allowed}
        if text.lower() in by_word:
            return by_word[text.lower()]
        choices = f"choose from {', '.join(by_word)}"
    raise ValueError(f"{name} cannot be {text!r:.60}; {choices}")
