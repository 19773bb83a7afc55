import os

import pytest

from arena.bots.program import ImageProgram, LocalProgram
from arena.execution.cores import all_cores, own_cores
from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_setaffinity") or all_cores() < 2, reason="needs Linux and two cores"
)


def cores_of_bots(tmp_path, jobs):
    """Of a match that may use two cores: those two, and the set that each bot process may use."""
    seen = tmp_path / "seen"
    seen.mkdir()
    note = f"open(f'{seen}/{{os.getpid()}}', 'w').write(' '.join(map(str, sorted(os.sched_getaffinity(0)))))"
    bot = stdio_bot(tmp_path / "bot", at_start=note)
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, two := sorted(allowed)[:2])
    try:
        Arena(tmp_path)("match", bot, bot, "--boards", 2, "--max-hands", 1, "--jobs", jobs)
    finally:
        os.sched_setaffinity(0, allowed)
    return two, sorted(list(map(int, file.read_text().split())) for file in seen.iterdir())


def test_with_a_job_for_each_core_a_jobs_bots_keep_to_one(tmp_path):
    (first, second), bots = cores_of_bots(tmp_path, jobs=2)
    assert bots == [[first]] * 4 + [[second]] * 4


@pytest.mark.slow
def test_with_cores_to_spare_a_bot_may_use_them_all(tmp_path):
    both, bots = cores_of_bots(tmp_path, jobs=1)
    assert bots == [both] * 8


def test_no_job_keeps_to_a_core_when_a_container_plays():
    local = LocalProgram(("bot",))
    assert len(own_cores(all_cores(), [local])) == all_cores()
    assert own_cores(all_cores(), [local, ImageProgram("sha256:0")]) == []
