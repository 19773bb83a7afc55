"""A bot that burns CPU between its turns."""

import json
import time
from pathlib import Path

import pytest

from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.sandbox.cgroup import Cgroup
from arena.bots.sandbox.cpu_guard import WITH_FREEZER, WITH_PAUSE, CpuGuard
from arena.bots.sandbox.engine import find_engine
from tests.support.containers import contained, containers, run
from tests.support.real_bots import ask_for_a_bid
from tests.support.waiting import eventually

BURN = """
    if os.fork() == 0:
        while True:
            pass
"""


def cgroup_of(engine, label):
    (found,) = json.loads(run(engine, "container", "inspect", *containers(engine, label)))
    return Cgroup.of_container(found["Id"], found["State"]["Pid"]), found["Config"]["Labels"]


def is_frozen(cgroup):
    return cgroup.freezer.read_text().strip() in ("FROZEN", "1")


@pytest.mark.parametrize("can_freeze", [True, False], ids=["freezer", "pause"])
def test_a_burner_is_frozen_between_its_turns_and_woken_for_them(engine, tmp_path, monkeypatch, can_freeze):
    if not can_freeze:
        monkeypatch.setattr(Cgroup, "can_freeze", False)
    with contained(engine, tmp_path, at_start=BURN) as start:
        talk = start()
        cgroup, _ = cgroup_of(engine, start.label)
        eventually(lambda: is_frozen(cgroup))
        before = cgroup.cpu_seconds()
        time.sleep(4)
        assert cgroup.cpu_seconds() - before < 0.8
        eventually(lambda: is_frozen(cgroup))
        assert [ask_for_a_bid(talk) for _ in range(3)] == [3, 3, 3]


def test_a_frozen_container_is_removed_with_the_other_leftovers(engine, tmp_path):
    with contained(engine, tmp_path, at_start=BURN) as start:
        talk = start()
        cgroup, labels = cgroup_of(engine, start.label)
        eventually(lambda: is_frozen(cgroup))
        talk.player.process._containers.watch.close()  # As if the referee had been killed.
        remove_leftovers(Owner(labels["spades-arena.league"]), find_engine())
        assert containers(engine, start.label) == []
        assert not cgroup.usage.exists()


class Metered:
    """A guard on a container whose use of CPU, and the time of day, are set by the test."""

    def __init__(self, monkeypatch, allowance):
        self.now, self.used, self.frozen = 0.0, 0.0, False
        monkeypatch.setattr("arena.bots.sandbox.cpu_guard.monotonic", lambda: self.now)
        self.guard = CpuGuard(lambda: self.used, lambda frozen: setattr(self, "frozen", frozen), allowance, 1)

    def live(self, seconds, share):
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.used += 0 if self.frozen else share / 10
            self.guard.look()


def test_thinking_on_turn_is_never_held_against_a_bot(monkeypatch):
    bot = Metered(monkeypatch, WITH_FREEZER)
    bot.guard.begin_turn()
    bot.live(60, share=1)
    bot.guard.end_turn()
    bot.live(60, share=0.005)
    assert not bot.frozen


def test_idling_on_turn_earns_no_cpu_between_turns(monkeypatch):
    bot = Metered(monkeypatch, WITH_FREEZER)
    bot.guard.begin_turn()
    bot.live(60, share=0)
    bot.guard.end_turn()
    bot.live(100, share=1)
    assert bot.used == pytest.approx(1.1, abs=0.1)


def test_a_bot_that_has_finished_compiling_is_let_go(monkeypatch):
    bot = Metered(monkeypatch, WITH_PAUSE)
    bot.live(1, share=1)
    assert not bot.frozen
    bot.live(0.1, share=1)
    assert bot.frozen
    bot.live(2, share=0)
    assert not bot.frozen


def test_a_version_2_group_is_read_and_frozen(tmp_path):
    (group := tmp_path / "system.slice/docker-abc123.scope").mkdir(parents=True)
    (group / "cpu.stat").write_text("usage_usec 2500000\nuser_usec 2000000\nsystem_usec 500000\n")
    cgroup = Cgroup.from_membership("0::/system.slice/docker-abc123.scope\n", "abc123", tmp_path)
    cgroup.set_frozen(True)
    assert (cgroup.cpu_seconds(), (group / "cgroup.freeze").read_text()) == (2.5, "1")


def test_a_group_that_is_not_the_containers_is_never_touched():
    assert Cgroup.from_membership("0::/user.slice/session-2.scope\n", "abc123", Path("/")) is None
