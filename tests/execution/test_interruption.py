import contextlib
import os
import random
import signal
import subprocess
import time

import psutil
import pytest

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.records.reading import game_from_line
from arena.store.games import add_boards
from tests.support.real_bots import marked
from tests.support.slowed_league import (
    await_progress,
    copy_of,
    found_league,
    leftovers,
    outcome,
    start_slowly,
    stored,
    workers,
)
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually

BOARDS = 60
RUN = ("run-league", "--boards", BOARDS, "--max-hands", 1, "--seed", "night", "--jobs", 1)


@pytest.fixture(scope="module")
def unplayed(tmp_path_factory):
    return found_league(tmp_path_factory.mktemp("unplayed"))


@pytest.fixture(scope="module")
def undisturbed(unplayed, tmp_path_factory):
    with copy_of(unplayed, tmp_path_factory.mktemp("undisturbed")) as arena:
        arena(*RUN)
        return outcome(arena)


@pytest.fixture
def league(unplayed, tmp_path):
    with copy_of(unplayed, tmp_path / "league") as arena:
        yield arena


@pytest.mark.slow
def test_a_running_league_can_be_read_refuses_a_second_run_and_stops_at_ctrl_c(league, undisturbed):
    run = start_slowly(league, *RUN, dawdle=0.02)
    with subprocess.Popen(
        ["cat"], stdin=subprocess.PIPE, env=os.environ | {"ARENA_OWNER": "other-1"}
    ) as other:
        await_progress(league, run)
        assert "already running" in league.error(*RUN)
        assert 0 < league.json("leaderboard")["standings"][0]["games"] < 2 * BOARDS
        assert len(leftovers(league)) >= 10
        finished = stored(league)

        os.killpg(run.pid, signal.SIGINT)
        stderr = run.communicate(timeout=60)[1]
        assert run.returncode == 130
        assert "`arena run-league` goes on from there" in stderr
        assert "Traceback" not in stderr
        assert leftovers(league) == []
        assert other.poll() is None
    assert finished <= stored(league) < 2 * BOARDS
    league(*RUN)
    assert outcome(league) == undisturbed


@pytest.mark.slow
def test_a_killed_workers_games_are_played_again_and_no_bot_is_charged(league, undisturbed):
    run = start_slowly(league, *RUN, dawdle=0.001)
    await_progress(league, run)
    (worker,) = workers(league)
    worker.kill()
    assert stored(league) < 2 * BOARDS
    run.communicate(timeout=300)
    assert run.returncode == 0
    assert outcome(league) == undisturbed
    assert leftovers(league) == []


@pytest.mark.slow
def test_when_the_coordinator_is_killed_its_workers_clear_up(league):
    run = start_slowly(league, *RUN)
    await_progress(league, run)
    run.kill()
    run.communicate()
    eventually(lambda: leftovers(league) == [])


@pytest.mark.slow
def test_the_next_run_removes_what_a_killed_league_left(league, undisturbed):
    run = start_slowly(league, *RUN)
    await_progress(league, run)
    for process in reversed([psutil.Process(run.pid), *workers(league)]):
        process.suspend()
    for process in marked(league.folder):
        if "bot.py" in process.cmdline():
            process.suspend()  # Or it would see its input close, and exit.
        else:
            process.kill()
    run.wait()
    assert len(leftovers(league)) >= 9
    league(*RUN)
    run.communicate()
    assert leftovers(league) == []
    assert outcome(league) == undisturbed


@pytest.mark.slow
def test_a_board_that_is_delivered_twice_counts_once(league, undisturbed):
    league(*RUN)
    board = tuple(map(game_from_line, undisturbed[0].splitlines()[:2]))
    with open_league(Folder(league.folder)) as opened, opened.database.writing() as session:
        add_boards(session, [board, board])
    assert outcome(league) == undisturbed


@pytest.mark.slow
def test_a_seed_gives_the_same_deals_with_other_bots_and_more_workers(arena, tmp_path):
    def deals(jobs, bid):
        bots = (stdio_bot(tmp_path / f"{name}{bid}", bid=bid) for name in "ab")
        options = ("--boards", 4, "--max-hands", 2, "--seed", "s", "--jobs", jobs)
        arena("match", *bots, *options, "--record", "games")
        games = map(game_from_line, (arena.folder / "games").read_text().splitlines())
        return [hand.deal for game in games for hand in game.hands]

    first = deals(jobs=1, bid=3)
    assert len(set(first)) == 8
    assert deals(jobs=2, bid=5) == first


@pytest.mark.slow
def test_eight_workers_and_a_reader_lose_nothing_whatever_order_they_finish_in(tmp_path):
    unplayed = found_league(tmp_path, ("ada", "bob", "cat"))
    with copy_of(unplayed, tmp_path / "one") as one, copy_of(unplayed, tmp_path / "eight") as eight:
        one(*RUN)
        run = start_slowly(eight, *RUN, "--jobs", 8, dawdle=0.02)
        await_progress(eight, run)
        assert len(workers(eight)) == 8
        readings = []
        while run.poll() is None:
            readings.append(sum(row["games"] for row in eight.json("leaderboard")["standings"]))
            time.sleep(0.2)
        assert run.communicate()[1].count("locked") == run.returncode == 0
        assert readings == sorted(readings)
        assert outcome(eight) == outcome(one)


@pytest.mark.slow
def test_a_league_killed_at_twenty_random_moments_exports_the_same_bytes(tmp_path):
    unplayed = found_league(tmp_path)
    unplayed("submit", "greedy")
    command = (*RUN, "--boards", 210)
    chance = random.Random(20)
    with copy_of(unplayed, tmp_path / "calm") as calm, copy_of(unplayed, tmp_path / "killed") as killed:
        calm(*command)
        for kill in range(20):
            run = start_slowly(killed, *command, "--jobs", 1 + kill % 4 // 3, dawdle=0.003, afresh=False)
            if chance.random() < 0.6:
                await_progress(killed, run)
            time.sleep(chance.uniform(0, 1.5))
            assert run.poll() is None, run.communicate()
            victims = [psutil.Process(run.pid), *(workers(killed) if kill % 2 else [])]
            for process in chance.sample(victims, len(victims)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            run.wait()
            run.stdout.close()
            run.stderr.close()
        assert 0 < stored(killed) < stored(calm)
        killed(*command)
        assert outcome(killed) == outcome(calm)
        assert leftovers(killed) == []


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_the_next_goes_on(unplayed, undisturbed, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], check=False).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        with copy_of(unplayed, disk / "league") as league:
            run = start_slowly(league, *RUN)
            await_progress(league, run)
            with pytest.raises(OSError, match="No space"):
                (disk / "ballast").write_bytes(bytes(4 * 2**20))
            last_line = run.communicate(timeout=300)[1].splitlines()[-1]
            assert run.returncode == 3
            assert "free some space and run again" in last_line
            assert leftovers(league) == []
            (disk / "ballast").unlink()
            assert 0 < stored(league) < 2 * BOARDS
            league(*RUN)
            assert outcome(league) == undisturbed
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)
