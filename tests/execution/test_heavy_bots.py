"""Slow and large bots, as real processes under the real command."""

import contextlib
import json
import re
import shutil
import signal
import time
from collections import Counter
from itertools import pairwise
from operator import itemgetter

import psutil
import pytest

from tests.support.command import Arena
from tests.support.real_bots import marked
from tests.support.slowed_league import await_progress, stored
from tests.support.small_bots import stdio_bot, thinker
from tests.support.waiting import eventually

ONE_HAND = ("--max-hands", 1, "--seed", "heavy")
# The default clock, ten times as fast.
TENTH = ("--move-ms", 10, "--reserve-ms", 500)


def league_of(folder, bot, names):
    """A league in which one bot's folder is entered under each name."""
    arena = Arena(folder, TEST_MARK=str(folder))
    arena("init", "--no-reference-bots")
    for name in names:
        arena("submit", bot, "--trusted", "--name", name)
    return arena


def games_of(arena, *match):
    arena("match", *match, *ONE_HAND, "--jobs", 1, "--record", "games")
    return [json.loads(line) for line in (arena.folder / "games").read_text().splitlines()]


def sizes(arena):
    """The megabytes of each bot process that the arena's commands have running."""
    found = []
    for process in marked(arena.folder):
        with contextlib.suppress(psutil.Error):
            if "bot.py" in process.cmdline():
                found.append(process.memory_info().rss / 2**20)
    return found


@pytest.mark.slow
def test_a_slow_bidder_forfeits_none_of_many_games_played_at_once(arena, tmp_path):
    bots = thinker(tmp_path / "slow", bid_ms=40), thinker(tmp_path / "quick")
    games = games_of(arena, *bots, "--boards", 100, *TENTH)
    assert [game["fault"] for game in games] == [None] * 200


@pytest.mark.slow
def test_the_opponents_tables_decide_nothing_for_a_bot_that_is_slow_on_each_request(arena, tmp_path):
    slow = thinker(tmp_path / "slow", request_ms=12)
    batched, singly = (
        games_of(arena, slow, thinker(tmp_path / "other", max_tables=tables), "--boards", 40, *TENTH)
        for tables in (1024, 1)
    )
    assert batched == singly
    assert [game["fault"] for game in singly] == [None] * 80


@pytest.mark.slow
def test_a_league_of_slow_bots_stores_boards_long_before_it_ends(tmp_path):
    arena = league_of(tmp_path / "league", thinker(tmp_path / "bot", play_ms=8, from_trick=8), "ab")
    with arena.start("run-league", "--boards", 5000, *ONE_HAND, "--jobs", 2) as run:
        await_progress(arena, run)
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert 0 < stored(arena) < 2500


@pytest.mark.slow
def test_large_bots_keep_within_the_memory_and_play_the_same_games(tmp_path):
    arena = league_of(tmp_path / "league", thinker(tmp_path / "bot", megabytes=40, request_ms=3), "abc")
    roomy = Arena(shutil.copytree(arena.folder, tmp_path / "roomy"))
    command = "run-league", "--boards", 1, *ONE_HAND, "--jobs", 2

    refusal = arena(*command, "--memory-mb", 100, status=2).stderr
    assert re.search(r"one game needs (1[6-9]|2\d)\d MB, for 4 processes.*give a larger --memory-mb", refusal)
    assert stored(arena) == 0

    told, peak = arena.json(*command, "--memory-mb", 300, "--dry-run"), 0
    with arena.start(*command, "--memory-mb", 300) as run:
        while run.poll() is None:
            peak = max(peak, sum(sizes(arena)))
            time.sleep(0.1)
    assert run.returncode == 0
    assert 4 * 40 < peak <= 300
    assert 4 * 40 < told["estimated_memory_mb"] <= 300
    roomy(*command)
    assert arena.games() == roomy.games()


@pytest.mark.slow
def test_a_match_of_bots_that_were_never_weighed_is_refused_if_one_game_cannot_fit(arena, tmp_path):
    bot = thinker(tmp_path / "bot", megabytes=60)
    refused = arena("match", bot, thinker(tmp_path / "small"), "--memory-mb", 100, *ONE_HAND, status=2)
    assert "one game needs" in refused.stderr
    assert refused.stdout == ""


@pytest.mark.slow
def test_bots_that_outgrow_their_memory_in_play_are_given_fewer_processes_and_lose_nothing(tmp_path):
    grow = "if os.environ.get('GROW') and request['id'] == 5: model = b'x' * (60 * 2**20)\ntime.sleep(0.01)"
    arena = league_of(tmp_path / "league", stdio_bot(tmp_path / "bot", before_reply=grow), "ab")
    arena.env["GROW"] = "yes"
    flags = "--boards", 1000, *ONE_HAND, "--jobs", 2, "--memory-mb", 400, "--tables", 1
    with arena.start("run-league", *flags) as run:
        eventually(lambda: [size > 60 for size in sizes(arena)] == [True] * 4)
        processes = len(sizes(arena))
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert processes <= 4
    arena("run-league", *flags, "--boards", 2)
    assert {game["fault"] for game in arena.games()} == {None}


@pytest.mark.slow
def test_a_league_that_is_stopped_part_way_has_a_nearly_even_table(tmp_path):
    names = [f"bot{number}" for number in range(7)]
    for name in names:
        thinker(tmp_path / "class" / name, request_ms=2)
    arena = Arena(tmp_path / "league")
    arena("init", "--no-reference-bots")
    arena("submit", "--each", tmp_path / "class", "--trusted")
    with arena.start("run-league", "--boards", 8, *ONE_HAND, "--jobs", 1, "--tables", 1) as run:
        eventually(lambda: 4 * stored(arena) >= 21 * 16)
        run.kill()
        run.communicate()
    games = Counter(bot for game in arena.games() for bot in set(game["players"]))
    assert len(games) == 7
    assert games.total() < 2 * 21 * 16
    assert 2 * min(games.values()) >= max(games.values())


@pytest.mark.slow
def test_a_dry_run_counts_the_time_that_bots_take_to_start(tmp_path):
    arena = league_of(tmp_path / "league", thinker(tmp_path / "bot", start_ms=1500), "abc")
    told = arena.json("run-league", "--boards", 2, *ONE_HAND, "--jobs", 1, "--dry-run")
    assert told["estimated_seconds"] > 12 * 1.5  # Each bot has four processes.


@pytest.mark.slow
def test_a_forced_card_leaves_a_gap_between_requests_as_a_chosen_one_does(arena, tmp_path):
    seen = str(tmp_path / "seen")
    note = f"print(json.dumps([os.getppid(), time.monotonic(), view]), file=open({seen!r}, 'a'))"
    watcher = stdio_bot(tmp_path / "watcher", max_tables=1, before_move=note)
    arena("match", watcher, thinker(tmp_path / "slow", play_ms=20), "--boards", 3, *ONE_HAND, "--jobs", 2)

    asked = sorted(map(json.loads, (tmp_path / "seen").read_text().splitlines()), key=itemgetter(0, 1))
    gaps = [
        (at - before) / cards
        for (_, before, earlier), (_, at, view) in pairwise(asked)
        if (known := len(earlier["played"])) >= 8
        and view["played"][:known] == earlier["played"]
        and (cards := sum((seat - view["seat"]) % 2 for seat in view["played_by"][known:]))
    ]
    assert len(gaps) > 50
    assert min(gaps) >= 0.02
