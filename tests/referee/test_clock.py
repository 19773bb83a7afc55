import json
import os
import signal
import time

import pytest

from arena.referee.clock import Clock
from tests.support.real_bots import BRISK, faults, once, play
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually


def test_a_late_answer_is_one_timeout_and_is_not_taken_for_the_next(tmp_path):
    late = once(tmp_path / "done", "time.sleep(3)\nanswers[0]['bid'] = 13")
    games, _ = play(stdio_bot(tmp_path / "bot", before_reply=late), tmp_path, boards=3, clock=BRISK)
    (fault,) = faults(games)
    assert fault.kind == "timeout"
    assert fault.reason == "did not answer within 2,020 ms (20 ms a turn, and 2,000 ms left in its reserve)"
    assert {bid for game in games if not game.fault for bid in game.hands[0].bids} == {3}


@pytest.mark.slow
def test_a_stall_in_a_batch_loses_only_the_game_that_caused_it(tmp_path):
    cursed = str(tmp_path / "cursed")
    stall = f"""
        if len(answers) > 1 and not os.path.exists({cursed!r}):
            open({cursed!r}, "w").write(str(answers[-1]["table"]))
        if os.path.exists({cursed!r}) and int(open({cursed!r}).read()) in [each["table"] for each in answers]:
            time.sleep(600)
    """
    games, _ = play(stdio_bot(tmp_path / "bot", before_reply=stall), tmp_path, boards=6, clock=BRISK)
    assert [fault.kind for fault in faults(games)] == ["timeout"]


@pytest.mark.slow
def test_a_bot_that_warms_up_slowly_loses_one_game_to_one_stall(tmp_path):
    stall = once(tmp_path / "done", "time.sleep(600)").replace("if ", "if request['id'] == 2 and ", 1)
    bot = stdio_bot(tmp_path / "bot", before_reply=f"if request['id'] == 1: time.sleep(1)\n{stall}")
    games, _ = play(bot, tmp_path, boards=2, tables=1, clock=Clock(move_ms=20, reserve_ms=3000))
    assert [fault.kind for fault in faults(games)] == ["timeout"]


@pytest.mark.slow
def test_a_bot_that_is_a_little_slow_every_turn_runs_out_of_reserve_in_every_game(tmp_path):
    bot = stdio_bot(tmp_path / "bot", before_reply="time.sleep(0.12)")
    games, _ = play(bot, tmp_path, clock=Clock(move_ms=20, reserve_ms=500))
    assert [fault.kind for fault in faults(games)] == ["timeout"] * 2
    assert all(len(game.hands[0].plays) > 4 for game in games)


@pytest.mark.slow
def test_a_bot_that_never_answers_is_allowed_less_than_two_reserves_in_all(tmp_path):
    games, _ = play(
        stdio_bot(tmp_path / "bot", before_move="time.sleep(600)"), tmp_path, boards=100, clock=BRISK
    )
    assert [fault.kind for fault in faults(games)] == ["timeout"] * 200
    waits = [fault.reason.split()[4] for fault in faults(games) if "cut off" not in fault.reason]
    assert len(waits) == 10
    assert sum(int(wait.replace(",", "")) for wait in waits) < 2 * BRISK.reserve_ms


@pytest.mark.slow
def test_a_bot_that_never_connects_costs_two_start_up_limits(tmp_path):
    starts = tmp_path / "starts"
    bot = stdio_bot(tmp_path / "bot", at_start=f"open({str(starts)!r}, 'a').write('.'); time.sleep(600)")
    games, _ = play(bot, tmp_path, boards=100, clock=Clock(start_ms=2500))
    assert [fault.kind for fault in faults(games)] == ["no-start"] * 200
    assert starts.read_text() == ".."


@pytest.mark.slow
def test_eight_seconds_to_start_is_no_fault(tmp_path):
    bot = stdio_bot(tmp_path / "bot", at_start=once(tmp_path / "done", "time.sleep(8)"))
    games, _ = play(bot, tmp_path, clock=Clock())
    assert faults(games) == []


@pytest.mark.slow
def test_a_referee_paused_for_longer_than_the_clock_charges_no_bot(arena, tmp_path):
    referee = tmp_path / "referee"
    pause = f"os.kill(os.getppid(), {signal.SIGSTOP})\nopen({str(referee)!r}, 'w').write(str(os.getppid()))"
    bot = stdio_bot(tmp_path / "bot", before_reply=once(tmp_path / "done", pause))
    options = ("--boards", 1, "--jobs", 1, "--max-hands", 1, "--reserve-ms", 1500, "--format", "json")
    match = arena.start("match", bot, stdio_bot(tmp_path / "other"), *options)
    pid = int(eventually(lambda: referee.exists() and referee.read_text()))
    time.sleep(3)
    os.kill(pid, signal.SIGCONT)
    result = json.loads(match.communicate(timeout=120)[0])
    assert (result["games"], result["forfeits"]) == (2, [])
