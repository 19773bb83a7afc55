"""A gRPC bot with no SDK. It carries the released protocol, as a compiled bot does."""

import os
import queue
from pathlib import Path

import grpc
from google.protobuf import descriptor_pool, message_factory

protocol = descriptor_pool.DescriptorPool().AddSerializedFile(Path("spades.descriptor").read_bytes())
BotMessage, RefereeMessage = (
    message_factory.GetMessageClass(protocol.message_types_by_name[name])
    for name in ("BotMessage", "RefereeMessage")
)


def move(turn):
    view = turn.view
    seen = turn.seed + view.seat + sum([*view.hand, *view.played, *view.bids, *view.tricks_won, *view.scores])
    match turn.WhichOneof("question"):
        case "play":
            return {"card": turn.play.legal[seen % len(turn.play.legal)]}
        case "bid":
            return {"bid": seen % 8}
        case "blind_nil":
            return {"blind_nil": True}
        case "pass_cards" | "return_cards":
            return {"cards": {"cards": view.hand[-2:]}}


outgoing = queue.SimpleQueue()
outgoing.put(BotMessage(hello={"token": os.environ["ARENA_TOKEN"], "revision": 1, "max_tables": 16}))
with grpc.insecure_channel(os.environ["ARENA_ADDRESS"], [("grpc.enable_http_proxy", 0)]) as channel:
    play = channel.stream_stream(
        "/spades.v1.RefereeService/Play", BotMessage.SerializeToString, RefereeMessage.FromString
    )
    for message in play(iter(outgoing.get, None)):
        if message.HasField("request"):
            answers = [{"table": turn.table, **move(turn)} for turn in message.request.turns]
            outgoing.put(BotMessage(reply={"request_id": message.request.id, "answers": answers}))
    outgoing.put(None)
