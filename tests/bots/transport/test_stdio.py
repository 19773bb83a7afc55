"""What the stdio transport forgives, and what it says about the rest."""

import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.matches.check import check_bot
from arena.referee.clock import Clock
from arena.rules.ruleset import CLASSIC
from tests.support.small_bots import stdio_bot


def problem(tmp_path, clock=Clock(), **code):  # noqa: B008 (a Clock is frozen)
    program = local_program(stdio_bot(tmp_path / "small", **code))
    return check_bot(program, {"classic": CLASSIC}, clock, Sandbox()).problem


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        {"before_reply": "print()"},
        {"at_start": "sys.stdout.reconfigure(newline='\\r\\n')"},
        {"before_reply": "reply['requestId'] = reply.pop('request_id'); answers.reverse()"},
    ],
    ids=["blank lines", "Windows line ends", "camel case and any order"],
)
def test_harmless_variations_are_accepted(tmp_path, code):
    assert problem(tmp_path, **code) is None


@pytest.mark.parametrize(
    ("code", "kind", "reason"),
    [
        ({"at_start": "print('loading')"}, "no-start", "log to standard error instead"),
        ({"at_start": "print('{}')"}, "no-start", "did not begin with a Hello"),
        ({"before_reply": "print('[]')"}, "protocol", "other than a Reply"),
        ({"before_reply": "print(7)"}, "protocol", "not a BotMessage"),
        ({"before_reply": "print('null')"}, "protocol", "not a BotMessage"),
        ({"before_reply": "print('[' * 100_000)"}, "protocol", "not a BotMessage"),
        ({"before_reply": "sys.stdout.buffer.write(b'\\xff\\n')"}, "protocol", "not a BotMessage"),
        ({"before_reply": "print('\\n' * 200)"}, "protocol", "blank lines"),
        ({"before_move": "if 'play' in turn: return {'card': 'AS'}"}, "protocol", "AS"),
        ({"before_move": "if 'bid' in turn: return {'bid': 2.5}"}, "protocol", "2.5"),
        ({"before_move": "if 'bid' in turn: return {'bid': None}"}, "protocol", "no move"),
        ({"before_reply": "print('x' * 5 * 2**20)"}, "protocol", "4 MiB"),
    ],
)
def test_a_line_that_is_no_message_is_a_fault_that_says_why(tmp_path, code, kind, reason):
    failure = problem(tmp_path, **code).failure
    assert failure.kind == kind
    assert reason in failure.reason


def test_a_reply_with_no_line_end_runs_out_of_time(tmp_path):
    stall = "sys.stdout.write(json.dumps({'reply': reply})); continue"
    assert problem(tmp_path, Clock(move_ms=50, reserve_ms=0), before_reply=stall).failure.kind == "timeout"
