"""The generated messages, as `pb`, and the constants that both ends of the stream share."""

from arena.protocol.limits import MAX_TABLES
from arena.protocol.spades.v1 import spades_pb2 as pb

__all__ = ["MAX_MESSAGE_BYTES", "MAX_TABLES", "METHOD", "REVISION", "SERVICE", "pb"]

SERVICE = "spades.v1.RefereeService"
METHOD = "Play"
REVISION = 2
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
