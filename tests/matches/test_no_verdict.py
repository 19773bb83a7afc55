"""`match` and `compare` when they are interrupted, and when games are not played."""

import json
import re
import signal
import time

import pytest

from arena.matches.interruption import uninterrupted
from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

SHORT = ("--max-hands", 1, "--seed", "s", "--jobs", 1)
BY_HANDS, AGAINST = ("--by", "hands"), ("--against", "./third")
slow = pytest.mark.slow
WAYS = [
    pytest.param("match", (), id="match"),
    pytest.param("compare", (), id="compare"),
    pytest.param("match", BY_HANDS, id="match by hands", marks=slow),
    pytest.param("compare", BY_HANDS, id="compare by hands", marks=slow),
    pytest.param("compare", AGAINST, id="against", marks=slow),
    pytest.param("compare", AGAINST + BY_HANDS, id="against by hands", marks=slow),
]


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("no-verdict")
    stdio_bot(folder / "sound", bid=2)
    stdio_bot(folder / "third", bid=3)
    for name in "broken", "absent":
        stdio_bot(folder / name, at_start="sys.exit('no model file')")
    stdio_bot(folder / "dying", before_move="os._exit(1)")
    stdio_bot(
        folder / "stuck",
        before_move=f"open({str(folder / 'stuck.txt')!r}, 'w').write('yes'); time.sleep(600)",
    )
    return Arena(folder, TMPDIR=str(tmp_path_factory.mktemp("tmp")))


def sized(command, boards):
    return "--boards" if command == "match" else "--max-boards", boards


def endless(command, way, other="./third"):
    return command, "./sound", other, *way, *SHORT, *(() if command == "match" else ("--high", "50.001"))


def interrupted(arena, question, *more, once="games.jsonl", by=signal.SIGINT, is_read=True):
    """What the command prints if it is interrupted once this file has some text."""
    (file := arena.folder / once).unlink(missing_ok=True)
    options = *sized(question[0], 100_000), "--record", "games.jsonl", "--tables", 4, "--no-clock"
    with arena.start(*question, *options, *more, afresh=not is_read) as process:
        while not (file.exists() and file.stat().st_size):
            assert process.poll() is None, process.communicate()
            time.sleep(0.02)
        if not is_read:
            process.stdout.close()
        process.send_signal(by)
        printed, notes = process.communicate()
    assert (process.returncode, "Traceback" in notes, "Broken" in notes) == (130, False, False), notes
    return printed


@slow
@pytest.mark.parametrize(("command", "way"), WAYS)
def test_an_interruption_gives_the_figures_of_the_boards_that_it_recorded(arena, command, way):
    question = endless(command, way)
    result = json.loads(interrupted(arena, question, "--format", "json"))
    assert (result["interrupted"], result.get("verdict", "undecided")) == (True, "undecided")
    boards = {json.loads(line)["board"] for line in (arena.folder / "games.jsonl").read_text().splitlines()}
    assert boards == set(range(result["boards"])) != set()

    options = *sized(command, len(boards)), "--record", "games.jsonl"
    finished = arena.json(*question, *options, status=int(command == "compare"))
    assert result | {"interrupted": False} == finished


@slow
@pytest.mark.parametrize(("command", "way"), WAYS)
def test_an_interruption_prints_its_figures_and_no_verdict(arena, command, way):
    lines = interrupted(arena, endless(command, way), by=signal.SIGTERM).splitlines()
    assert any("95% interval" in line for line in lines)
    assert re.fullmatch(r"Interrupted after (1 board|[\d,]+ boards)\. There is no verdict\.", lines[-1])


@slow
@pytest.mark.parametrize(("command", "way"), WAYS)
def test_an_interruption_before_any_board_has_no_win_rate(arena, command, way):
    question = endless(command, way, "./stuck")
    result = json.loads(interrupted(arena, question, "--format", "json", once="stuck.txt"))
    assert (result["interrupted"], result["boards"], result["win_rate"]) == (True, 0, None)


def test_an_interruption_before_any_board_says_so(arena):
    printed = interrupted(arena, endless("compare", BY_HANDS, "./stuck"), once="stuck.txt")
    assert printed == "Interrupted before the first board was over, so there is no result.\n"


@slow
@pytest.mark.parametrize("way", [(), BY_HANDS], ids=["a line", "a table"])
def test_the_status_is_that_of_an_interruption_even_if_that_has_ended_the_reader(arena, way):
    interrupted(arena, endless("match", way), is_read=False)


def test_ctrl_c_waits_for_a_board_to_be_counted_unless_it_is_pressed_twice():
    def count(presses):
        with uninterrupted():
            for _ in range(presses):
                signal.raise_signal(signal.SIGINT)
            counted.append(presses)

    counted, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    for presses in 1, 2:
        with pytest.raises(KeyboardInterrupt):
            count(presses)
    assert counted == [1]
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@slow
@pytest.mark.parametrize(("command", "way"), WAYS)
def test_if_neither_bot_can_start_nothing_was_played(arena, command, way):
    question = command, "./broken", "./absent", *way, *SHORT, *sized(command, 60)
    done = arena(*question, status=1)
    assert done.stdout == (
        "Nothing was played: ./broken could not start and ./absent could not start. There is no verdict.\n"
    )
    assert "no model file" in done.stderr
    result = arena.json(*question, status=1)
    assert [result.get(key) for key in ("win_rate", "interval", "difference")] == [None] * 3
    assert result.get("verdict", "undecided") == "undecided"
    assert result["games_not_played"] == result["boards"] * (1 if "hands" in way else 2)


@slow
@pytest.mark.parametrize(("command", "way"), WAYS)
def test_if_one_bot_cannot_start_the_other_is_not_called_stronger_and_compare_fails(arena, command, way):
    question = *way, *SHORT, *(sized(command, 60) if command == "match" else ("--high", 70))
    result = arena.json(command, "./broken", "./sound", *question, status=int(command == "compare"))
    assert (result.get("verdict", "undecided"), result["wins"]) == ("undecided", 0)
    assert result["games_not_played"] == result["games"] > 0

    done = arena(command, "./sound", "./broken", *question, status=int(command == "compare"))
    last = done.stdout.splitlines()[-1]
    not_played, _, games = last.split()[:3]
    assert int(games) == int(not_played) * (2 if way == AGAINST else 1)
    assert last.endswith(
        "games were forfeited and not played: ./broken could not start. There is no verdict."
    )


@slow
@pytest.mark.parametrize(
    "way", [("--against", "./broken"), ("--against", "./broken", *BY_HANDS), ("--partner", "./broken")]
)
def test_nothing_is_played_if_the_bot_that_both_sides_need_cannot_start(arena, way):
    said = arena("compare", "./sound", "./third", *way, *SHORT, "--high", 70, status=1).stdout
    assert said == "Nothing was played: ./broken could not start. There is no verdict.\n"


@slow
def test_only_the_games_after_a_bot_is_cut_off_were_not_played(arena):
    last = arena("match", "./sound", "./dying", *SHORT, "--boards", 8, "--tables", 1).stdout.splitlines()[-1]
    assert last == (
        "6 of 16 games were forfeited and not played: ./dying kept failing and was cut off. "
        "There is no verdict."
    )
