"""A bot started by hand, over loopback TCP. Its stream is driven from here, to see each status."""

import contextlib
import json
import queue
import re
import socket
import subprocess
import sys
import time

import grpc
import pytest

from arena.protocol.wire import pb
from tests.support.small_bots import sdk_bot, stdio_bot

ONE_BOARD = ("--boards", 1, "--max-hands", 1, "--seed", "attached", "--format", "json")


class Waiting:
    """A command that is waiting for a bot."""

    def __init__(self, process, stack):
        self.process, self.stack = process, stack
        self.read_invitation()

    def read_invitation(self):
        invitations = (
            re.search(r"ARENA_ADDRESS=(\S+) ARENA_TOKEN=(\S+)", line) for line in self.process.stderr
        )
        self.address, self.token = next(filter(None, invitations)).groups()

    def dial(self, first):
        """A function that sends, and the stream. `first` is a message, bytes, or `None` for silence."""
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        channel = self.stack.enter_context(grpc.insecure_channel(self.address, options=options))
        outbox = queue.SimpleQueue()
        self.stack.callback(outbox.put, None)

        def send(message):
            outbox.put(message if isinstance(message, bytes) else message.SerializeToString())

        if first is not None:
            send(first)
        play = channel.stream_stream("/spades.v1.RefereeService/Play", None, pb.RefereeMessage.FromString)
        return send, play(iter(outbox.get, None), timeout=300)

    def hello(self, token=None):
        return self.dial(pb.BotMessage(hello=pb.Hello(token=token or self.token)))

    def run(self, script):
        variables = {"ARENA_ADDRESS": self.address, "ARENA_TOKEN": self.token}
        return subprocess.run(
            [sys.executable, script], env=variables, capture_output=True, text=True, timeout=300
        )

    def result(self):
        output = self.process.stdout.read()
        assert self.process.wait() == 0
        return output


@pytest.fixture
def waiting(arena):
    stdio_bot(arena.folder / "small")
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(arena.start(*arguments))
            stack.callback(process.terminate)
            return Waiting(process, stack)

        yield start


def reply_to(request):
    answers = [
        pb.Answer(table=turn.table, **({"card": turn.play.legal[-1]} if turn.play.legal else {"bid": 3}))
        for turn in request.turns
    ]
    return pb.BotMessage(reply=pb.Reply(request_id=request.id, answers=answers))


def test_refusals_have_their_statuses_and_the_right_bot_then_plays_every_seat(waiting):
    referee = waiting("match", "attach", "./small", "--no-clock", *ONE_BOARD)
    assert referee.address.startswith("127.0.0.1:")
    assert referee.hello("a guess")[1].code() is grpc.StatusCode.UNAUTHENTICATED
    assert referee.dial(pb.BotMessage(reply=pb.Reply()))[1].code() is grpc.StatusCode.INVALID_ARGUMENT
    assert referee.dial(b"\xff\xff")[1].code() is grpc.StatusCode.INVALID_ARGUMENT

    send, stream = referee.hello()
    assert next(stream).welcome.rules.max_hands == 1
    first = next(stream).request
    assert referee.hello()[1].code() is grpc.StatusCode.ALREADY_EXISTS

    seats = {first.turns[0].view.seat}
    send(reply_to(first))
    for message in stream:
        seats |= {turn.view.seat for turn in message.request.turns}
        send(reply_to(message.request))
    assert stream.code() is grpc.StatusCode.OK
    assert seats == {0, 1, 2, 3}
    result = json.loads(referee.result())
    assert (result["bots"][0], result["win_rate"], result["forfeits"]) == ("attach", 0.5, [])


@pytest.mark.slow
def test_a_fifth_open_stream_is_refused(waiting):
    referee = waiting("match", "attach", "./small", *ONE_BOARD)
    ended = queue.SimpleQueue()
    streams = [referee.dial(None)[1] for _ in range(5)]
    for stream in streams:
        stream.add_done_callback(ended.put)
    assert ended.get(timeout=120).code() is grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.slow
def test_a_message_over_four_mebibytes_is_refused(waiting):
    referee = waiting("match", "attach", "./small", "--no-clock", *ONE_BOARD)
    send, stream = referee.hello()
    next(stream), next(stream)
    send(bytes(4 * 2**20 + 1))
    assert stream.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.slow
def test_with_no_clock_a_bot_is_given_no_limit_and_may_stop_to_think(waiting):
    referee = waiting(
        "match", "attach", "./small", "--no-clock", "--move-ms", 1, "--reserve-ms", 0, *ONE_BOARD
    )
    send, stream = referee.hello()
    assert not next(stream).welcome.HasField("clock")
    for message in stream:
        assert not message.request.HasField("time_left_ms")
        time.sleep(0.5 if message.request.id == 1 else 0)
        send(reply_to(message.request))
    assert json.loads(referee.result())["forfeits"] == []


@pytest.mark.slow
def test_a_bot_that_stops_is_waited_for_again_at_the_chosen_address(waiting, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    referee = waiting("match", "attach", "./small", "--listen", address, "--no-clock", *ONE_BOARD)
    assert referee.run(sdk_bot(tmp_path / "quits.py", before_bid="os._exit(1)")).returncode == 1
    referee.read_invitation()
    assert referee.address == address
    assert referee.run(sdk_bot(tmp_path / "bot.py")).returncode == 0
    assert [forfeit["kind"] for forfeit in json.loads(referee.result())["forfeits"]] == ["crash"]


@pytest.mark.slow
def test_check_waits_for_a_bot_once_for_each_rule_set(waiting, tmp_path):
    referee, bot = waiting("check", "attach", "--no-clock"), sdk_bot(tmp_path / "bot.py")
    assert referee.run(bot).returncode == 0
    referee.read_invitation()
    assert referee.run(bot).returncode == 0
    assert "attach passed" in referee.result()


@pytest.mark.slow
def test_an_address_in_use_is_named(arena):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert f"cannot listen on {address}" in arena.error("check", "attach", "--listen", address, status=3)


@pytest.mark.slow
def test_an_attached_bot_cannot_enter_a_league(arena):
    assert "cannot be submitted" in arena.error("submit", "attach", "--name", "ada")
