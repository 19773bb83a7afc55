"""`arena play --web`, and the processes of the bots at people's tables."""

import json
import re
from collections import defaultdict
from contextlib import closing

import psutil
import pytest

from tests.support.command import Arena
from tests.support.people import TWO_HANDS, Person, is_asked, own_table
from tests.support.server import Visitor
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually


def spy(tmp_path):
    """A bot, and a function that gives each of its processes' deals: a table, a seat and the cards."""
    log = tmp_path / "dealt.jsonl"
    note = f"""if "bid" in turn: print(json.dumps([os.getpid(), turn["table"], view["seat"], view["hand"]]),
        file=open({str(log)!r}, "a"), flush=True)"""

    def dealt():
        by_process = defaultdict(list)
        for process, *hand in map(json.loads, log.read_text().splitlines()):
            by_process[process].append(hand)
        return by_process

    return stdio_bot(tmp_path / "spy", before_move=note, revision=2), dealt


def visit(url):
    return closing(Visitor(base_url=url, timeout=240, trust_env=False, verify=False))


def have_ended(processes):
    return not any(
        psutil.pid_exists(each) and psutil.Process(each).status() != "zombie" for each in processes
    )


@pytest.mark.slow
def test_a_game_goes_on_after_a_kill_to_its_review_and_no_process_is_dealt_one_deal_twice(tmp_path):
    arena, (bot, dealt) = Arena(tmp_path / "empty", XDG_CACHE_HOME=str(tmp_path)), spy(tmp_path)
    options = bot, "--seed", "7", "--record", "games.jsonl"
    with own_table(arena, *options, "--port", 0) as (process, url), visit(url) as visitor:
        assert visitor.get("/play", headers={"Host": "spades.example.org"}).status_code == 403
        person = Person(visitor, **TWO_HANDS)
        before = person.play(until=is_asked("play"))
        Person(visitor, **TWO_HANDS, seat="East").play(until=is_asked("play"))
        assert [len(hands) for hands in dealt().values()] == [1] * 6
        process.kill()
        eventually(lambda: have_ended(dealt()))

        with own_table(arena, *options, "--port", url.rpartition(":")[2]):
            after = person.get("position").json()
            assert after == before | {"positions": before["positions"][-1:]}
            person.play()
            review = person.post("review").headers["location"]
            eventually(lambda: visitor.get(review).status_code != 202)
            script = re.search(r'src="(reviewed-games[^"]*)"', visitor.get(review).text)[1]
            assert '"decisions"' in visitor.get(review.replace("index.html", script)).text
    assert have_ended(dealt())
    assert [each.name for each in arena.folder.iterdir()] == ["games.jsonl"]
    assert (arena.folder / "games.jsonl").read_text().count('"blind_nil_seat":2') == 1


def test_options_of_the_terminal_and_of_the_browser_are_not_mixed(arena):
    assert "leave out --timer" in arena.error("play", "--web", "--timer", 5)
    assert "add --web" in arena.error("play", "--port", 8001)
