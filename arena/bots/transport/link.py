"""What the two transports have in common."""

from typing import Protocol

from arena.protocol.wire import MAX_MESSAGE_BYTES, pb

OVERSIZED = f"sent a message over the limit of {MAX_MESSAGE_BYTES // 2**20} MiB"


class HungUpError(Exception):
    """The bot has closed its end of the stream."""


class GarbledError(Exception):
    """The bot sent what the protocol does not allow. The text follows the word "it"."""


class Link(Protocol):
    """The stream to one bot process. It answers a good `Hello` with the `Welcome` by itself."""

    def send(self, message: bytes) -> None:
        """Queue a serialised `RefereeMessage`. Never blocks."""

    def receive(self, seconds: float) -> pb.BotMessage | None:
        """The next message, or `None` if none came in time. The first is the `Hello`."""

    def close(self) -> None: ...
