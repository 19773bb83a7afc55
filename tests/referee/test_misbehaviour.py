"""Each way in which a bot can go wrong, and what it costs."""

import time

import pytest

from arena.bots.running.output import FAULT_BYTES, KEPT_BYTES
from arena.bots.sources.manifest import local_program
from tests.support.real_bots import (
    HOLDS_TOP_SPADES,
    ask_for_a_bid,
    faults,
    launching,
    marked,
    once,
    play,
)
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually

SAY = "print(json.dumps({'reply': reply}), flush=True)"


@pytest.mark.parametrize(
    ("misdeed", "kind", "reason"),
    [
        ("sys.exit(7)", "crash", "exited with status 7"),
        ("os.kill(os.getpid(), 9)", "crash", "was killed by signal 9"),
        pytest.param("os.close(1); time.sleep(600)", "crash", "closed its stream", marks=pytest.mark.slow),
        ("answers[0] = {'table': answers[0]['table'], 'error': {'text': 'no model'}}", "crash", "no model"),
        ("answers[0]['bid'] = 14", "illegal", "bid 14"),
        ("answers[0]['bid'] = -1", "illegal", "bid -1"),
        ("del answers[0]['bid']", "protocol", "with no move"),
        ("answers[0] = {'table': answers[0]['table'], 'card': 'CARD_AS'}", "protocol", "`bid` was due"),
        ("answers.clear()", "protocol", "gave 0 answers to 1 turn"),
        ("answers *= 2", "protocol", "gave 2 answers to 1 turn"),
        ("answers[0]['table'] ^= 1", "protocol", "another table"),
        ("reply['request_id'] = 9", "protocol", "replied to request 9"),
        (SAY, "protocol", "replied to request 1 when request 2 was open"),
        ("print('thinking...', flush=True)", "protocol", "log to standard error"),
        ("print('{\"hello\": {}}', flush=True)", "protocol", "other than a Reply"),
        ("print('x' * 5_000_000, flush=True)", "protocol", "over the limit of 4 MiB"),
        ("while True: print('\\n' * 1000)", "protocol", "more than 100 blank lines"),
    ],
)
def test_one_misdeed_forfeits_one_game_and_says_why(tmp_path, misdeed, kind, reason):
    bot = stdio_bot(tmp_path / "bot", before_reply=once(tmp_path / "done", misdeed))
    games, _ = play(bot, tmp_path, boards=2, tables=1)
    (fault,) = faults(games)
    assert fault.kind == kind
    assert reason in fault.reason
    (forfeit,) = (game for game in games if game.fault)
    assert forfeit.winner == 1 - fault.seat % 2


def test_a_card_that_does_not_follow_suit_is_explained(tmp_path):
    revoke = """
        if "play" in turn and view["current_trick"] and len(turn["play"]["legal"]) < len(view["hand"]):
            return {"card": next(card for card in view["hand"] if card not in turn["play"]["legal"])}
    """
    games, _ = play(stdio_bot(tmp_path / "bot", before_move=revoke), tmp_path)
    assert [fault.kind for fault in faults(games)] == ["illegal", "illegal"]
    assert all("must follow (legal: " in fault.reason for fault in faults(games))


@pytest.mark.slow
@pytest.mark.parametrize("tables", [1, 256])
def test_a_crash_on_a_rare_position_loses_only_those_games_at_any_number_of_tables(tmp_path, tables):
    bot = stdio_bot(tmp_path / "bot", before_move=f"if {HOLDS_TOP_SPADES}: os._exit(1)")
    games, _ = play(bot, tmp_path, boards=30, tables=tables)
    sound_games, _ = play(stdio_bot(tmp_path / "sound"), tmp_path, boards=30)

    def is_guilty(game):
        return any(hand[-2:] == bytes([51, 52]) for hand in game.hands[0].deal[game.leg :: 2])

    guilty = [game.id for game in sound_games if is_guilty(game)]
    assert 3 <= len(guilty) < 20
    assert [game.id for game in games if game.fault] == guilty
    assert [game for game in games if not game.fault] == [game for game in sound_games if not is_guilty(game)]


@pytest.mark.slow
def test_a_bot_that_dies_only_on_batches_is_soon_given_single_turns(tmp_path):
    starts = tmp_path / "starts"
    bot = stdio_bot(
        tmp_path / "bot",
        at_start=f"open({str(starts)!r}, 'a').write('.')",
        before_reply="if len(answers) > 1: os._exit(1)",
    )
    games, _ = play(bot, tmp_path, boards=12)
    assert faults(games) == []
    assert len(starts.read_text()) == 4 + 3


def test_a_bot_that_always_dies_is_cut_off_after_ten_deaths(tmp_path):
    deaths = tmp_path / "deaths"
    bot = stdio_bot(tmp_path / "bot", before_move=f"open({str(deaths)!r}, 'a').write('.'); sys.exit(1)")
    games, _ = play(bot, tmp_path, boards=50)
    assert len(faults(games)) == 100
    assert len(deaths.read_text()) == 10
    assert "cut off after ten failures" in games[-1].fault.reason


def test_a_bot_that_cannot_start_forfeits_with_its_last_words(tmp_path):
    games, _ = play(stdio_bot(tmp_path / "bot", at_start="import no_such_module"), tmp_path, boards=3)
    assert [fault.kind for fault in faults(games)] == ["no-start"] * 6
    assert "No module named 'no_such_module'" in games[-1].fault.output


@pytest.mark.slow
def test_fifty_megabytes_of_log_neither_block_a_bot_nor_are_kept(tmp_path):
    flood = (
        "for _ in range(50): sys.stderr.write('x' * 2**20)\nsys.stderr.write('the end')\nsys.stderr.flush()"
    )
    games, output = play(stdio_bot(tmp_path / "bot", before_reply=once(tmp_path / "done", flood)), tmp_path)
    assert faults(games) == []
    assert output.endswith("xxthe end")
    assert len(output) == KEPT_BYTES


def test_a_fault_keeps_only_the_end_of_the_log(tmp_path):
    bot = stdio_bot(tmp_path / "bot", before_move="sys.exit('x' * 100_000 + 'the end')")
    games, _ = play(bot, tmp_path)
    assert games[0].fault.output.endswith("the end\n")
    assert len(games[0].fault.output) == FAULT_BYTES


def test_no_child_of_a_bot_outlives_the_match(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_MARK", str(tmp_path))
    children = tmp_path / "children"
    spawn = f"""
        import subprocess
        for detached in (False, True):
            child = subprocess.Popen(["sleep", "600"], start_new_session=detached)
            print(child.pid, file=open({str(children)!r}, "a"))
    """
    games, _ = play(stdio_bot(tmp_path / "bot", at_start=spawn), tmp_path)
    assert faults(games) == []
    assert len(children.read_text().split()) == 8
    assert marked(tmp_path) == []


@pytest.mark.slow
def test_a_flood_of_log_between_turns_is_read_slowly(tmp_path):
    written = tmp_path / "written"
    flood = f"""
        import threading
        def flood():
            for _ in range(10):
                open({str(written)!r}, "a").write(".")
                os.write(2, bytes(2**20))
        start_flood = threading.Timer(0.5, flood)
    """
    bot = stdio_bot(
        tmp_path / "bot", at_start=flood, before_reply="if request['id'] == 1: start_flood.start()"
    )
    with launching() as launch:
        talk = launch(local_program(bot))
        ask_for_a_bid(talk)
        started = time.monotonic()
        eventually(lambda: written.exists() and len(written.read_text()) > 6)
        assert time.monotonic() - started > 1.5
        assert ask_for_a_bid(talk) == 3
