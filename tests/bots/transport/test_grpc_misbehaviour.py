"""Bots that misuse their stream. Each is written straight on grpcio, as a stranger's would be."""

import textwrap
import time

import pytest

from arena.bots.sources.manifest import local_program
from arena.referee.player import PlayerFailedError
from tests.support.real_bots import ask_for_a_bid, launching
from tests.support.small_bots import sdk_bot

RAW_BOT = """\
import os, queue, time, grpc
from arena.protocol.wire import pb

channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], options=[("grpc.enable_http_proxy", 0)])

def dial(first, method="Play", timeout=None):
    outbox = queue.SimpleQueue()
    outbox.put(first)
    call = channel.stream_stream("/spades.v1.RefereeService/" + method, None, pb.RefereeMessage.FromString)
    return outbox.put, call(iter(outbox.get, None), timeout)

def hello(token=os.environ["ARENA_TOKEN"]):
    return pb.BotMessage(hello=pb.Hello(token=token)).SerializeToString()

def bid(message, tricks=3):
    answer = pb.Answer(table=message.request.turns[0].table, bid=tricks)
    return pb.BotMessage(reply=pb.Reply(request_id=message.request.id, answers=[answer])).SerializeToString()

"""
JOIN = "send, stream = dial(hello()); next(stream)\n"


def raw_bot(tmp_path, code):
    (tmp_path / "raw.py").write_text(f"{RAW_BOT}{code}\ntime.sleep(600)\n")
    return local_program(tmp_path / "raw.py")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "kind", "reason"),
    [
        ("kept = dial(hello('guess'))", "no-start", "sent a wrong token"),
        ("kept = dial(b'\\xff\\xff')", "no-start", "did not open its stream with a Hello"),
        (JOIN + "next(stream); send(b'\\xff\\xff')", "protocol", "not a BotMessage"),
        (JOIN + "next(stream); send(bytes(5 * 2**20))", "protocol", "over the limit of 4 MiB"),
        (JOIN + "next(stream); send(bytes(20 * 2**20))", "crash", "closed its stream"),
        (JOIN + "asked = next(stream); send(bid(asked)); send(bid(asked))", "protocol", "to request 1 when"),
        (JOIN + "next(stream); os._exit(5)", "crash", "exited with status 5"),
    ],
    ids=["token", "no hello", "garbage", "oversized", "huge", "doubled", "exit"],
)
def test_a_misuse_of_the_stream_is_named(tmp_path, code, kind, reason):
    def play(launch):
        talk = launch(raw_bot(tmp_path, code))
        ask_for_a_bid(talk)
        ask_for_a_bid(talk)

    with launching() as launch, pytest.raises(PlayerFailedError, match=reason) as raised:
        play(launch)
    assert raised.value.failure.kind == kind


def test_a_token_is_good_for_one_stream_and_the_first_plays_on(tmp_path):
    again = """
        asked = next(stream)
        try:
            next(dial(hello())[1])
        except grpc.RpcError as error:
            send(bid(asked, 5 if error.code() == grpc.StatusCode.ALREADY_EXISTS else 0))
    """
    with launching() as launch:
        assert ask_for_a_bid(launch(raw_bot(tmp_path, JOIN + textwrap.dedent(again)))) == 5


@pytest.mark.parametrize("method", ["Play", "Other"])
def test_a_flood_of_streams_on_anothers_turn_is_shut_out_and_charged_to_the_flooder(tmp_path, method):
    shut_out = tmp_path / "shut out"
    # A stream that is on its way as the referee closes may get no answer, so each has a time limit.
    flood = f"""
        for _ in range(300):
            try:
                next(dial(hello(), {method!r}, timeout=2)[1])
            except grpc.RpcError as error:
                if error.code() == grpc.StatusCode.UNAVAILABLE:
                    open({str(shut_out)!r}, "w").close()
                    break
    """
    wait = f"while not os.path.exists({str(shut_out)!r}): time.sleep(0.05)"
    with launching() as launch:
        flooder = launch(raw_bot(tmp_path, JOIN + textwrap.dedent(flood)))
        assert ask_for_a_bid(launch(local_program(sdk_bot(tmp_path / "honest.py", before_bid=wait)))) == 3
        with pytest.raises(PlayerFailedError, match="opened more than 16 streams"):
            ask_for_a_bid(flooder)


@pytest.mark.slow
def test_a_bot_may_send_keepalive_pings_while_it_waits(tmp_path):
    pinging = """\
        options = {"enable_http_proxy": 0, "keepalive_time_ms": 200, "http2.max_pings_without_data": 0}
        options = [("grpc." + name, value) for name, value in options.items()]
        channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"], options=options)
        send, stream = dial(hello()); next(stream); send(bid(next(stream), 5))"""
    with launching() as launch:
        talk = launch(raw_bot(tmp_path, textwrap.dedent(pinging)))
        time.sleep(5)
        assert ask_for_a_bid(talk) == 5
