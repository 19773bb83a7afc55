"""The gRPC transport: a server of its own for each bot process."""

import asyncio
import contextlib
import hmac
import os
from pathlib import Path
from typing import Any

# The core library would write a bot's malformed traffic to the organiser's terminal.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
# Bots are started with exec, so its fork handlers would only cost time.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import grpc
from google.protobuf.message import DecodeError

from arena.bots.transport.link import OVERSIZED, GarbledError, HungUpError
from arena.protocol.revisions import refusal
from arena.protocol.wire import MAX_MESSAGE_BYTES, METHOD, SERVICE, pb
from arena.user_messages.errors import MachineError

_OPTIONS = [
    # Or two referees could share a port in silence.
    ("grpc.so_reuseport", 0),
    # Above the protocol's limit, so that a message a little too large is named rather than dropped.
    ("grpc.max_receive_message_length", 4 * MAX_MESSAGE_BYTES),
    ("grpc.max_concurrent_streams", 4),
    ("grpc.max_allowed_incoming_connections", 8),
    ("grpc.http2.bdp_probe", 0),
    # A bot may wait long for a slow opponent. By default its keepalive pings would be refused as too many.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 50),
]

# Refusing a stream costs the referee more than opening it costs the bot, and it happens on others' turns.
_MAX_STREAMS = 16

_Context = grpc.aio.ServicerContext[bytes, bytes]


class GrpcLink(grpc.GenericRpcHandler):
    """A gRPC server for one bot process. Its event loop runs only during a wait, so it needs no thread.

    `listen` is a socket file or a TCP address. With a server to each process, whatever arrives is known
    to come from that process. If `patient`, a refused stream leaves the server waiting for another.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        listen: Path | str,
        token: str,
        welcome: bytes,
        patient: bool = False,
    ) -> None:
        self._loop = loop
        self._listen = listen
        self._token = token
        self._welcome = welcome
        self._patient = patient
        self._connected = False
        self._receiving = False
        self._streams = 0
        self._stopping: asyncio.Task[None] | None = None
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._inbox: bytes | None = None
        self._error: Exception | None = None
        self._server, self.address = loop.run_until_complete(self._serve())

    def send(self, message: bytes) -> None:
        self._outbox.put_nowait(message)

    def receive(self, seconds: float) -> pb.BotMessage | None:
        if self._inbox is None and self._error is None:
            alarm = self._loop.call_later(seconds, self._wake)
            self._receiving = True
            try:
                self._loop.run_forever()
            finally:
                self._receiving = False
                alarm.cancel()
        message, self._inbox = self._inbox, None
        if message is not None:
            return _parse(message)
        if self._error:
            raise self._error
        return None

    def close(self) -> None:
        self._outbox.put_nowait(None)
        self._loop.run_until_complete(self._server.stop(grace=0.1))
        if isinstance(self._listen, Path):
            self._listen.unlink(missing_ok=True)

    def service(
        self, handler_call_details: grpc.HandlerCallDetails
    ) -> "grpc.RpcMethodHandler[Any, Any] | None":
        """Choose the handler of a new stream. gRPC calls this for every stream, whatever its method."""
        self._streams += 1
        if self._streams > _MAX_STREAMS and not self._patient and not self._stopping:
            self._error = GarbledError(f"opened more than {_MAX_STREAMS} streams, where one is needed")
            self._stopping = self._loop.create_task(self._server.stop(grace=None))
        if handler_call_details.method == f"/{SERVICE}/{METHOD}":
            return grpc.stream_stream_rpc_method_handler(self._play)
        return None

    def _wake(self) -> None:
        if self._receiving:
            self._receiving = False
            self._loop.stop()

    async def _serve(self) -> tuple[grpc.aio.Server, str]:
        server = grpc.aio.server(handlers=[self], options=_OPTIONS, maximum_concurrent_rpcs=4)
        address = f"unix:{self._listen}" if isinstance(self._listen, Path) else self._listen
        try:
            port = server.add_insecure_port(address)
        except RuntimeError:
            raise MachineError(f"the referee cannot listen on {address}: is it in use?") from None
        await server.start()
        if isinstance(self._listen, Path):
            # A container's user is not ours. The folder around the socket keeps everyone else out.
            self._listen.chmod(0o666)
            return server, address
        return server, f"{address.rpartition(':')[0]}:{port}"

    async def _play(self, _: object, context: _Context) -> None:
        self._inbox = await self._admit(context)
        try:
            await context.write(self._welcome)
            self._wake()
            while (request := await self._outbox.get()) is not None:
                await context.write(request)
                reply = await context.read()
                if not isinstance(reply, bytes):
                    break
                self._inbox = reply
                self._wake()
                if len(reply) > MAX_MESSAGE_BYTES:
                    await context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, f"the bot {OVERSIZED}")
        except grpc.aio.InternalError:
            pass  # A write to a bot that has gone.
        finally:
            self._error = self._error or HungUpError()
            self._wake()

    async def _admit(self, context: _Context) -> bytes:
        first = await context.read()
        message = pb.BotMessage()
        if isinstance(first, bytes):
            with contextlib.suppress(GarbledError):
                message = _parse(first)
        if not message.HasField("hello"):
            await self._refuse(
                context, grpc.StatusCode.INVALID_ARGUMENT, "did not open its stream with a Hello"
            )
        if not hmac.compare_digest(message.hello.token.encode(), self._token.encode()):
            await self._refuse(
                context, grpc.StatusCode.UNAUTHENTICATED, "sent a wrong token: use ARENA_TOKEN"
            )
        if self._connected:
            await context.abort(grpc.StatusCode.ALREADY_EXISTS, "this token has been used")
        if reason := refusal(message.hello, self._welcome):
            await self._refuse(context, grpc.StatusCode.FAILED_PRECONDITION, reason)
        self._connected = True
        return message.SerializeToString()

    async def _refuse(self, context: _Context, code: grpc.StatusCode, reason: str) -> None:
        try:
            await context.abort(code, f"the bot {reason}")
        finally:
            if not self._connected and not self._patient:
                self._error = GarbledError(reason)
                self._wake()


def _parse(message: bytes) -> pb.BotMessage:
    if len(message) > MAX_MESSAGE_BYTES:
        raise GarbledError(OVERSIZED)
    try:
        return pb.BotMessage.FromString(message)
    except DecodeError:
        raise GarbledError("sent bytes that are not a BotMessage") from None
