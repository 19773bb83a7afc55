import json

import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.matches.check import check_bot
from arena.rules.ruleset import PRESETS
from tests.support.real_bots import BRISK, PATIENT
from tests.support.small_bots import sdk_bot, stdio_bot, thinker

pytestmark = pytest.mark.xdist_group("check")


def check(bot, clock=PATIENT):
    return check_bot(local_program(bot), PRESETS, clock, Sandbox())


def suits(turn):
    return {card[-1] for card in turn["view"]["hand"]}


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    """The report on a bot that declines all that it can, and each turn that it was sent, by request."""
    folder = tmp_path_factory.mktemp("asked")
    note = f"print(json.dumps(request['turns']), file=open({str(folder / 'turns')!r}, 'a'))"
    decline = "if 'pass_cards' in turn: return {'cards': {}}"
    report = check(stdio_bot(folder / "bot", before_move=decline, before_reply=note))
    return report, [json.loads(line) for line in (folder / "turns").read_text().splitlines()]


@pytest.mark.parametrize("batched", [False, True], ids=["singly", "batched"])
@pytest.mark.parametrize(
    "is_of_kind",
    [
        pytest.param(lambda turn: "blind_nil" in turn, id="blind nil"),
        pytest.param(lambda turn: "pass_cards" in turn, id="pass"),
        pytest.param(lambda turn: "return_cards" in turn and len(turn["view"]["hand"]) == 15, id="return"),
        pytest.param(lambda turn: "bid" in turn and turn["view"]["earlier_bids"], id="bid in a later hand"),
        pytest.param(
            lambda turn: (
                "play" in turn
                and suits(turn) == {"S"}
                and not turn["view"]["current_trick"]
                and not turn["view"]["spades_broken"]
            ),
            id="lead with only unbroken spades",
        ),
        pytest.param(
            lambda turn: "play" in turn and "C" not in suits(turn) and len(turn["view"]["hand"]) == 13,
            id="no club at the first trick",
        ),
        pytest.param(lambda turn: "play" in turn and turn["view"]["bids"].count(0) == 3, id="against nils"),
    ],
)
def test_every_kind_of_turn_is_asked(asked, is_of_kind, batched):
    assert any(map(is_of_kind, (turn for turns in asked[1] if (len(turns) > 1) == batched for turn in turns)))


def test_a_sound_bot_passes_with_its_times(asked):
    report, requests = asked
    assert (report.problem, report.repeatable, report.max_tables) == (None, True, 256)
    assert report.questions.total() == sum(map(len, requests))
    assert report.start_seconds > 0
    assert all(time.turns and time.seconds for time in report.move_times.values())


@pytest.mark.slow
def test_a_bot_with_randomness_of_its_own_passes_but_is_not_repeatable(tmp_path):
    report = check(stdio_bot(tmp_path / "bot", pick="os.urandom(1)[0] % 2"))
    assert (report.problem, report.repeatable) == (None, False)


@pytest.mark.slow
def test_a_bot_for_one_table_is_never_sent_a_batch(tmp_path):
    assert (
        check(stdio_bot(tmp_path / "bot", max_tables=1, before_reply="assert len(answers) == 1")).problem
        is None
    )


def test_a_failure_that_shows_only_in_a_batch_is_found(tmp_path):
    problem = check(stdio_bot(tmp_path / "bot", before_reply="del answers[1:]")).problem
    assert problem.failure.reason == f"gave 1 answer to {problem.turns_in_request} turns"


@pytest.mark.slow
def test_a_failure_in_the_exchange_names_the_rules_and_the_position(tmp_path):
    bot = stdio_bot(tmp_path / "bot", before_move="if 'return_cards' in turn: return {'cards': {}}")
    problem = check(bot).problem
    assert (problem.failure.kind, problem.rules_name) == ("illegal", "low-club")
    assert (problem.exercise, problem.view.question) == ("its partner's blind nil", "return_cards")


@pytest.mark.slow
def test_a_stall_is_shown_with_its_position_and_last_output(tmp_path):
    stall = "if 'play' in turn: print('searching', file=sys.stderr); time.sleep(600)"
    problem = check(stdio_bot(tmp_path / "bot", before_move=stall), BRISK).problem
    assert (problem.failure.kind, problem.failure.output) == ("timeout", "searching\n")
    assert problem.view.question == "play"


def test_the_command_shows_the_position_the_prints_and_the_traceback(arena, tmp_path):
    fragile = (
        "if len(view.hand) == 13 and all(str(card)[1] == 'S' for card in view.hand): print('hmm'); 1 / 0"
    )
    shown = arena("check", sdk_bot(tmp_path / "bot.py", before_play=fragile), status=1).stdout
    assert "failed (crash): it failed when asked `play`: ZeroDivisionError" in shown
    assert "Under classic rules, in a request of 1 turn: leading with only spades left." in shown
    assert "hand    2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS" in shown
    assert "  | hmm\n  | Traceback" in shown
    assert shown.count("Traceback") == 1


def test_submit_runs_the_check_and_enters_no_bot_that_fails_it(arena, tmp_path):
    refused = arena("submit", stdio_bot(tmp_path / "bot", bid=14), "--trusted", status=1)
    assert "failed (illegal): it bid 14" in refused.stdout
    assert list(arena.folder.iterdir()) == []


def test_a_failure_that_comes_only_in_a_late_hand_is_found(tmp_path):
    late = "assert not ('bid' in turn and view['hands_played'] == 6)"
    problem = check(stdio_bot(tmp_path / "bot", before_move=late)).problem
    assert (problem.failure.kind, problem.view.hands_played) == ("crash", 6)


@pytest.mark.slow
@pytest.mark.parametrize("command", [("check", "--rules", "classic"), ("submit", "--trusted")])
def test_a_bot_that_is_too_slow_on_single_turns_is_warned(arena, tmp_path, command):
    (arena.folder / "league.toml").write_text("[clock]\nmove_ms = 5\n")
    clock = ("--move-ms", 5) * (command[0] == "check")
    done = arena(*command, thinker(tmp_path / "slow", request_ms=6), *clock)
    assert "cannot keep the clock when it is asked one turn at a time" in done.stderr


def test_a_quick_bot_gets_no_warning_about_the_clock(asked):
    assert asked[0].too_slow is None
