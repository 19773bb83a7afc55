"""The stdio transport: the same messages as protobuf JSON, one to a line."""

import contextlib
import io
import queue
import threading
from typing import IO

from google.protobuf import json_format

from arena.bots.transport.link import OVERSIZED, GarbledError, HungUpError
from arena.protocol.json_line import json_line
from arena.protocol.revisions import refusal
from arena.protocol.wire import MAX_MESSAGE_BYTES, pb

# A stray blank line is forgiven. A flood of them would keep the referee busy at no cost to the bot.
_MAX_BLANK_LINES = 100


class StdioLink:
    """Talks to one bot process, with a thread for each pipe so that a stuck bot cannot block the referee."""

    def __init__(self, to_bot: IO[bytes], from_bot: IO[bytes], welcome: bytes) -> None:
        self._welcome: bytes | None = welcome
        self._closed = threading.Event()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=1)
        threading.Thread(target=self._write, args=(to_bot,), daemon=True).start()
        threading.Thread(target=self._read, args=(from_bot,), daemon=True).start()

    def send(self, message: bytes) -> None:
        self._outbox.put(json_line(pb.RefereeMessage.FromString(message)))

    def receive(self, seconds: float) -> pb.BotMessage | None:
        try:
            line = self._inbox.get(timeout=seconds)
        except queue.Empty:
            return None
        message = _parse(line)
        if self._welcome is not None:
            if not message.HasField("hello"):
                raise GarbledError('did not begin with a Hello: print {"hello": {}} first')
            if reason := refusal(message.hello, self._welcome):
                raise GarbledError(reason)
            self.send(self._welcome)
            self._welcome = None
        return message

    def close(self) -> None:
        self._outbox.put(None)
        self._closed.set()
        with contextlib.suppress(queue.Empty):
            self._inbox.get_nowait()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), io.BufferedWriter(pipe) as lines:
            for line in iter(self._outbox.get, None):
                lines.write(line)
                lines.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        blanks = 0
        with io.BufferedReader(pipe, 64 * 1024) as lines:  # type: ignore[type-var]
            while not self._closed.is_set():
                line = lines.readline(MAX_MESSAGE_BYTES + 1)
                blanks = blanks + 1 if line.isspace() else 0
                if not 0 < blanks <= _MAX_BLANK_LINES:
                    self._inbox.put(line)
                if not line:
                    return


def _parse(line: bytes) -> pb.BotMessage:
    if not line:
        raise HungUpError
    if len(line) > MAX_MESSAGE_BYTES:
        raise GarbledError(OVERSIZED)
    if line.isspace():
        raise GarbledError(f"printed more than {_MAX_BLANK_LINES} blank lines in a row")
    text = line.decode(errors="replace")
    try:
        # Strictly: ignoring unknown fields would drop a misspelt card in silence.
        return json_format.Parse(text, pb.BotMessage())
    except json_format.ParseError as error:
        cause = str(error).partition("\n")[0][:300]
        raise GarbledError(
            f"printed {text.strip()[:80]!r}, which is not a BotMessage ({cause}); "
            "log to standard error instead"
        ) from None
