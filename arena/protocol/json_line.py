"""A message as the stdio transport writes it."""

import json

from google.protobuf import json_format

from arena.protocol.wire import pb


def json_line(message: pb.RefereeMessage | pb.BotMessage) -> bytes:
    """One line of JSON, with empty lists, zeros and `false` written out, so that a bot needs no defaults."""
    document = json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"
