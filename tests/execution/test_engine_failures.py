"""A league of containers, when the arena or the engine is ended under it."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from arena.bots.running.cleanup import Owner
from arena.user_messages.errors import MachineError
from tests.support.containers import BASE_IMAGE, contained, containers, image, run
from tests.support.real_bots import ask_for_a_bid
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

BOARDS = 40
RUN = ("run-league", "--boards", BOARDS, "--max-hands", 1, "--seed", "night", "--jobs", 1)


def league_with_a_container(root):
    """The league, not yet played, and what it comes to when nothing goes wrong."""
    arena = found_league(root, ["ada"])
    bot = stdio_bot(root / "boxed")
    (bot / "Dockerfile").write_text(f'FROM {BASE_IMAGE}\nCOPY bot.py /\nCMD ["python3", "/bot.py"]')
    arena("submit", bot, "--dockerfile")
    with copy_of(arena, root / "calm") as calm:
        calm(*RUN)
        return arena, outcome(calm)


def its_containers(engine, league):
    return containers(engine, f"spades-arena.league={Owner.of_league(league.folder).league}")


def test_containers_go_at_ctrl_c_and_after_kill_9_at_the_next_run(engine, tmp_path):
    unplayed, undisturbed = league_with_a_container(tmp_path)
    with copy_of(unplayed, tmp_path / "killed") as league:
        playing = start_slowly(league, *RUN, dawdle=0.02)
        await_progress(league, playing)
        playing.send_signal(signal.SIGINT)
        assert playing.wait(60) == 130
        eventually(lambda: leftovers(league) == its_containers(engine, league) == [])

        playing = start_slowly(league, *RUN, dawdle=0.02)
        await_progress(league, playing)
        playing.send_signal(signal.SIGSTOP)
        for process in [*workers(league), playing]:
            process.kill()
        playing.wait()
        assert len(its_containers(engine, league)) == 4
        league(*RUN)
        assert leftovers(league) == its_containers(engine, league) == []
        assert outcome(league) == undisturbed


class Daemon:
    """A Docker of the test's own, in a network namespace of its own, so that it can be killed."""

    def __init__(self, folder):
        self.folder = folder
        self.address = f"unix://{folder}/socket"

    def start(self):
        flags = ["--iptables=false", "--ip-forward=false", "--ip-masq=false", "--bridge=none"]
        flags += [
            f"--data-root={self.folder}/data",
            f"--exec-root={self.folder}/run",
            f"--host={self.address}",
        ]
        # Docker takes a killed process for a live one until it is reaped, and then does not start.
        for stale in ("pid", "run/containerd/containerd.pid"):
            (self.folder / stale).unlink(missing_ok=True)
        with (self.folder / "log").open("a") as log:
            command = ["unshare", "--net", "dockerd", *flags, f"--pidfile={self.folder}/pid"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        ask = ["docker", f"--host={self.address}", "version"]
        eventually(lambda: subprocess.run(ask, capture_output=True, check=False).returncode == 0)

    def end(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.wait(120)


@pytest.fixture(scope="module")
def daemon():
    if os.geteuid() or not shutil.which("dockerd"):
        pytest.skip("a Docker daemon of the test's own needs dockerd and root")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        run("docker", "save", f"--output={folder}/base.tar", image("docker"), BASE_IMAGE)
        daemon = Daemon(Path(folder))
        daemon.start()
        try:
            patch.setenv("DOCKER_HOST", daemon.address)
            patch.setenv("ARENA_ENGINE", "docker")
            run("docker", "load", f"--input={folder}/base.tar")
            yield daemon
        finally:
            daemon.end()
            for line in reversed(Path("/proc/mounts").read_text().splitlines()):
                if (mount := line.split()[1]).startswith(f"{folder}/"):
                    subprocess.run(["umount", "--lazy", mount], check=True)


@pytest.mark.containers
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_restart_of_docker_between_a_bots_turns_is_not_its_crash(daemon, tmp_path, how):
    with contained("docker", tmp_path) as start:
        talk = start()
        daemon.end(how)
        daemon.start()
        with pytest.raises(MachineError, match="stopped or restarted"):
            ask_for_a_bid(talk)


@pytest.mark.containers
def test_a_league_outlives_dockers_death_and_the_loss_of_its_images(daemon, tmp_path):
    unplayed, undisturbed = league_with_a_container(tmp_path)
    with copy_of(unplayed, tmp_path / "disturbed") as league:
        playing = start_slowly(league, *RUN, dawdle=0.02)
        await_progress(league, playing)
        daemon.end(signal.SIGKILL)
        try:
            stderr = playing.communicate(timeout=300)[1]
        finally:
            daemon.start()
        assert playing.returncode == 3
        assert "docker has stopped answering, and no bot is charged" in stderr
        assert 0 < stored(league) < 2 * BOARDS

        digest = next(row["digest"] for row in undisturbed[1] if row["name"] == "boxed")
        run("docker", "rmi", "--force", "--no-prune", digest)
        league(*RUN)
        assert leftovers(league) == its_containers("docker", league) == []
        assert outcome(league) == undisturbed
