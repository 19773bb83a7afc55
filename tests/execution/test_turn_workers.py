"""The workers of the bots at people's tables keep to their memory, and do not outstay their games."""

import secrets

import psutil
import pytest

from arena.bots.program import ImageProgram
from arena.bots.running.cleanup import Owner
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import local_program
from arena.execution.turn_workers import Dealing, SeatTurn, TurnWorkers
from arena.execution.units import Terms
from arena.matches.human_game import one_off_table, seating
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC
from tests.support.containers import containers, image
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually

FIRST_BID = SeatTurn(
    3, 2, Question.BID, one_off_table(CLASSIC, seating(2, "a", "a"), "seed", [1, 2, 3, 4]).turns.turn()
)


def asker(workers, tmp_path, **code):
    """A function that asks a bot of any name for a bid, and one that counts the bots' live processes."""
    started = tmp_path / "started"
    at_start = f"print(os.getpid(), file=open({str(started)!r}, 'a'), flush=True)"
    program = local_program(stdio_bot(tmp_path / "bot", at_start=at_start, **code), None)

    def ask(label, game="first"):
        return workers.ask(Dealing(game, seed=game), label, Terms(CLASSIC), lambda: program, FIRST_BID)

    def running():
        processes = [
            psutil.Process(int(pid)) for pid in started.read_text().split() if psutil.pid_exists(int(pid))
        ]
        return sum(each.status() != "zombie" for each in processes)

    return ask, running


@pytest.mark.slow
def test_over_the_memory_the_bot_that_has_waited_longest_is_stopped_until_it_is_asked_again(tmp_path):
    with TurnWorkers(Owner.one_off(), memory_mb=1, idle_seconds=600) as workers:
        ask, running = asker(workers, tmp_path)
        assert [ask(label).bid for label in "abca"] == [3] * 4
        assert running() == 2
    assert running() == 0


@pytest.mark.slow
@pytest.mark.parametrize(("max_tables", "processes"), [(256, 1), (1, 2)])
def test_tables_share_a_process_unless_its_bot_takes_one_game_at_a_time(tmp_path, max_tables, processes):
    with TurnWorkers(Owner.one_off(), memory_mb=1000, idle_seconds=600) as workers:
        ask, running = asker(workers, tmp_path, max_tables=max_tables)
        assert [ask("a", game).bid for game in ("first", "second", "first")] == [3] * 3
        assert running() == processes


@pytest.mark.slow
def test_a_bot_that_crashes_is_started_again_and_one_that_is_idle_is_stopped(tmp_path):
    (flag := tmp_path / "crash").touch()
    with TurnWorkers(Owner.one_off(), memory_mb=1000, idle_seconds=2) as workers:
        ask, running = asker(workers, tmp_path, before_move=f"if os.path.exists({str(flag)!r}): sys.exit(1)")
        assert ask("a").kind == "crash"
        flag.unlink()
        assert ask("a").bid == 3
        eventually(lambda: not running())


def test_an_image_answers_from_a_container_which_goes_when_the_server_stops(one_engine, tmp_path):
    source, label = (stdio_bot(tmp_path / "bot") / "bot.py").read_bytes(), f"test={secrets.token_hex(8)}"
    terms = Terms(CLASSIC, sandbox=Sandbox(engine_flags=[f"--env=BOT={source.hex()}", f"--label={label}"]))
    program = ImageProgram(image(one_engine), "stdio")
    with TurnWorkers(Owner.one_off(), memory_mb=1000, idle_seconds=600) as workers:
        assert workers.ask(Dealing("game", "seed"), "a", terms, lambda: program, FIRST_BID).bid == 3
        assert len(containers(one_engine, label)) == 1
    assert containers(one_engine, label) == []
