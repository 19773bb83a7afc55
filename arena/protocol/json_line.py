"""A message as the stdio transport writes it."""

import json
from typing import Any

from google.protobuf import json_format

from arena.protocol.wire import REVISION, pb
from arena.rules.ruleset import ORIGINAL_RULES


def json_line(message: pb.RefereeMessage | pb.BotMessage, revision: int = REVISION) -> bytes:
    """With empty lists, zeros and `false` written out, so that a bot needs no defaults."""
    document = json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    if revision < 2:
        _keep_to_revision_1(document)
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def _keep_to_revision_1(document: dict[str, Any]) -> None:
    """A bot should ignore a key that it does not know, but many JSON readers refuse one."""
    if welcome := document.get("welcome"):
        welcome["rules"] = {name: value for name, value in welcome["rules"].items() if name in ORIGINAL_RULES}
    for turn in document.get("request", {}).get("turns", ()):
        if "bid" in turn:
            turn["bid"] = {}
