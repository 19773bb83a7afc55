"""The bot's end of the stream."""

import gc
import os
import queue
import sys
from collections.abc import Callable

import grpc

from arena.protocol import compact
from arena.protocol.rules_message import rules_from_message
from arena.protocol.wire import MAX_MESSAGE_BYTES, MAX_TABLES, METHOD, REVISION, SERVICE, pb
from arena.rules.ruleset import CLASSIC
from arena.sdk.answering import answerer
from arena.sdk.bot import BatchBot, Bot

_CHANNEL_OPTIONS = [
    # With the default, a proxy variable in the environment would capture loopback traffic.
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    # Any request is taken in one piece, with no pings or waits to find how much the line can carry.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", MAX_MESSAGE_BYTES),
    ("grpc.http2.max_frame_size", MAX_MESSAGE_BYTES),
]


def run(bot: Callable[[], Bot | BatchBot], *, max_tables: int = MAX_TABLES) -> None:
    """Play for the referee at `ARENA_ADDRESS` until it has no more games.

    `bot` is a `Bot` or `BatchBot` class, or a function that makes one. `max_tables` caps the games that
    this process plays at once.
    """
    address = os.environ.get("ARENA_ADDRESS")
    if not address:
        script = sys.argv[0] if os.sep in sys.argv[0] else f"./{sys.argv[0]}"
        sys.exit(
            f"ARENA_ADDRESS is not set, because the arena starts a bot. Try: arena match {script} greedy"
        )
    answer = answerer(bot)
    # What is loaded by now stays for good, so no collection need walk it again, even the one at exit.
    gc.freeze()
    hello = pb.Hello(token=os.environ.get("ARENA_TOKEN", ""), revision=REVISION, max_tables=max_tables)
    outbox: queue.SimpleQueue[pb.BotMessage | None] = queue.SimpleQueue()
    outbox.put(pb.BotMessage(hello=hello))

    with grpc.insecure_channel(address, options=_CHANNEL_OPTIONS) as channel:
        play = channel.stream_stream(
            f"/{SERVICE}/{METHOD}", pb.BotMessage.SerializeToString, compact.RefereeMessage.FromString
        )
        rules = CLASSIC
        try:
            for message in play(iter(outbox.get, None)):
                if message.HasField("request"):
                    response = pb.BotMessage()
                    response.reply.request_id = message.request.id
                    answer(message.request, rules, response.reply)
                    outbox.put(response)
                elif message.HasField("welcome"):
                    rules = rules_from_message(message.welcome.rules)
        except grpc.RpcError as error:
            sys.exit(f"The referee at {address} ended the stream with {error.code().name}: {error.details()}")
        finally:
            outbox.put(None)
