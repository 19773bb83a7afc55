"""Translates `Rules` to and from the protocol's message, which has a field of the same name for each rule.

A choice is the enum value that is named after it: `first_trick="lowest-club"` is `FIRST_TRICK_LOWEST_CLUB`.
"""

from typing import Any

from arena.protocol.wire import pb
from arena.rules.ruleset import ALLOWED_BY_RULE, ORIGINAL_RULES, Rules


def rules_to_message(rules: Rules) -> pb.Rules:
    return pb.Rules(**{name: _to_wire(name, getattr(rules, name)) for name in ALLOWED_BY_RULE})


def rules_from_message(message: pb.Rules) -> Rules:
    """Read the rules from a message. A house rule that it leaves out takes its default."""
    present = {field.name for field, _ in message.ListFields()}
    sent = [name for name in ALLOWED_BY_RULE if name in ORIGINAL_RULES or name in present]
    return Rules(**{name: _from_wire(name, getattr(message, name)) for name in sent})


def _to_wire(name: str, value: Any) -> Any:
    return f"{name}_{value}".upper().replace("-", "_") if isinstance(value, str) else value


def _from_wire(name: str, value: Any) -> Any:
    enum = pb.Rules.DESCRIPTOR.fields_by_name[name].enum_type
    # A number from a newer referee is passed on as it is, for `Rules` to refuse by name.
    if enum is None or value not in enum.values_by_number:
        return value
    return enum.values_by_number[value].name.lower().removeprefix(f"{name}_").replace("_", "-")
