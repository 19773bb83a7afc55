"""`arena compare`, and what `arena match` shares with it."""

import json
import os
import pty
import shlex
import signal
import time
from contextlib import suppress

import pytest

from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

# One-hand games, and a question that a dozen boards can answer.
SHORT = ("--max-hands", "1", "--seed", "s")
EASY = (*SHORT, "--high", "70%", "--jobs", "1")


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    stdio_bot(folder / "sound", bid=2)
    stdio_bot(folder / "twin", bid=2)
    stdio_bot(folder / "bold", bid=3)
    stdio_bot(folder / "reckless", bid=13)
    stdio_bot(folder / "cheat", bid=14, before_move="print('my \\x1b[2J notes', file=sys.stderr)")
    return Arena(folder, TMPDIR=str(tmp_path_factory.mktemp("tmp")))


def printed_command(text):
    return shlex.split(text[text.index("arena replay") :].partition("\n")[0])[1:]


def test_a_better_bot_is_called_better_in_one_last_sentence(arena):
    lines = arena("compare", "./sound", "./reckless", *EASY).stdout.splitlines()
    assert lines[0] == "./sound against ./reckless: 10 boards, 20 games, 20 hands"
    assert (
        lines[-1] == "./sound is better than ./reckless: it wins more than 50% of games (5% risk of error)."
    )


@pytest.mark.slow
def test_two_identical_bots_stop_at_the_default_question_and_are_told_so(arena):
    lines = arena("compare", "./sound", "./twin", *SHORT, "--jobs", "1", status=1).stdout.splitlines()
    assert lines[0].startswith("./sound against ./twin: 51 boards")
    assert lines[-1] == "./sound is not better than ./twin: they made the same move at every turn."


@pytest.mark.slow
def test_running_out_of_boards_is_undecided_and_has_the_fields_of_a_match(arena):
    compared = arena.json("compare", "./sound", "./bold", *EASY, "--max-boards", "3", status=1)
    matched = arena.json("match", "./sound", "./bold", *SHORT, "--jobs", "1", "--boards", "3")
    assert (compared["verdict"], compared["boards"], compared["rates"]) == ("undecided", 3, [0.5, 0.7])
    assert matched.items() <= compared.items()


@pytest.mark.slow
def test_the_result_does_not_depend_on_jobs_or_tables(arena):
    question = ("compare", "./bold", "./sound", *SHORT, "--low", "0.6", "--high", "70")
    alone = arena.json(*question, "--jobs", "1", "--tables", "1", status=1)
    assert alone == arena.json(*question, "--jobs", "2", "--tables", "64", status=1)
    assert (alone["verdict"], alone["rates"]) == ("not-better", [0.6, 0.7])
    assert min(alone["wins"], alone["losses"]) > 0


@pytest.mark.slow
def test_the_record_holds_the_boards_that_counted_and_the_worst_are_its_worst(arena, tmp_path):
    record = tmp_path / "games.jsonl"
    result = arena.json("compare", "./reckless", "./sound", *EASY, "--record", record, status=1)
    games = [json.loads(line) for line in record.read_text().splitlines()]
    assert len(games) == result["games"] == result["losses"]
    margins = [0] * result["boards"]
    for game in games:
        scores = game["hands"][-1]["scores"]
        margins[game["board"]] += scores[game["leg"]] - scores[1 - game["leg"]]
    worst = sorted((points, board) for board, points in enumerate(margins))[:5]
    assert [(each["points"], each["board"]) for each in result["worst_boards"]] == worst
    assert result["record"] == str(record)


@pytest.mark.slow
def test_the_worst_board_is_ready_to_replay_with_no_record(arena):
    said = arena("compare", "./reckless", "./sound", *EASY, status=1).stdout
    assert said.splitlines()[-1].startswith("./reckless is not better than ./sound")
    asked = arena.json(*printed_command(said), "--ask", "./reckless", "--turn", "5")
    assert (asked["same_seed"], asked["same_move"]) == (True, True)


@pytest.mark.slow
def test_a_report_on_the_worst_boards_says_what_they_are_and_gives_no_win_rate(arena):
    worst = arena.json("compare", "./bold", "./sound", *EASY)["record"]
    said = arena("report", "./bold", "--record", worst).stdout
    assert "worst boards" in said
    assert "95% interval" not in said
    report = arena.json("report", "./bold", "--record", worst)
    assert [report[key] for key in ("picked", "win_rate", "interval", "by_opponent")] == [
        True,
        None,
        None,
        [],
    ]


@pytest.mark.slow
def test_a_verdict_has_a_wider_interval_than_a_match_of_the_same_boards(arena):
    compared = arena.json("compare", "./bold", "./sound", *EASY)
    matched = arena.json("match", "./bold", "./sound", *SHORT, "--jobs", "1", "--boards", compared["boards"])
    assert compared["win_rate"] == matched["win_rate"]
    assert compared["interval"][1] > matched["interval"][1]


@pytest.mark.slow
def test_a_forfeit_is_explained_once_and_points_at_its_position(arena):
    said = arena("match", "./cheat", "./sound", *SHORT, "--jobs", "1", "--boards", "3").stderr
    assert said.count("it bid 14, but a bid runs from 0 (nil) to 13") == 1
    assert "./cheat has 5 more forfeits of this kind (illegal)." in said
    assert "\x1b" not in said
    assert "South (./cheat) forfeits at turn 2 (illegal)." in arena(*printed_command(said)).stdout


@pytest.mark.parametrize(("options", "most"), [((), 16), (("--tables", "40"), 40)])
@pytest.mark.slow
def test_few_tables_are_opened_unless_more_are_asked_for(arena, tmp_path, options, most):
    log = tmp_path / "sizes"
    counter = stdio_bot(
        tmp_path / "counter", bid=2, before_reply=f"open({str(log)!r}, 'a').write(f'{{len(answers)}} ')"
    )
    arena("compare", counter, "./twin", *EASY, *options, "--max-hands", "2", status=1)
    assert 1 < max(map(int, log.read_text().split())) <= most


@pytest.mark.slow
def test_a_terminal_shows_the_evidence_live_and_an_interruption_keeps_it(arena, tmp_path):
    ours, theirs = pty.openpty()
    endless = ("--high", "50.001", "--jobs", "1", "--tables", "4")
    terminal = Arena(arena.folder, TERM="xterm", COLUMNS="120")
    with terminal.start("compare", "./sound", "./twin", *SHORT, *endless, stderr=theirs) as process:
        os.close(theirs)
        shown, deadline = b"", time.monotonic() + 300
        try:
            while b"evidence" not in shown and time.monotonic() < deadline:
                shown += os.read(ours, 4096)
        finally:
            process.send_signal(signal.SIGINT)
        with suppress(OSError):  # The terminal has closed.
            while more := os.read(ours, 4096):
                shown += more
        os.close(ours)
    assert process.returncode == 130
    live, _, last = shown.partition(b"Interrupted at ")
    assert b"50.0% won; evidence" in live
    assert b"50.0% won; evidence" in last


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--high", "100"), "not a percentage"),
        (("--error", "nan"), "not a percentage"),
        (("--low", "half"), "not a percentage"),
        (("--low", "55"), "--low (55%) must be below --high (53%)"),
        (("--record", "no/such/folder"), "no/such/folder"),
    ],
)
def test_a_bad_question_is_refused_in_one_line(arena, options, words):
    assert words in arena.error("compare", "./sound", "./twin", *options)
