"""A real Dask scheduler and workers, on loopback."""

import contextlib
import json
import shutil
import subprocess
import sys

import psutil
import pytest

from tests.support.command import Arena
from tests.support.small_bots import sdk_bot, stdio_bot
from tests.support.waiting import eventually

pytestmark = [pytest.mark.cluster, pytest.mark.xdist_group("league")]

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextlib.contextmanager
def dask(folder, *arguments):
    folder.mkdir()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOOPBACK], cwd=folder, stderr=log
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def cluster(folder, workers):
    with contextlib.ExitStack() as stack:
        details = folder / "scheduler.json"
        stack.enter_context(
            dask(folder / "scheduler", "scheduler", "--port", "0", "--scheduler-file", details)
        )
        eventually(lambda: details.exists() and details.read_text().strip().endswith("}"))
        address = json.loads(details.read_text())["address"]
        flags = "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", "."
        started = [stack.enter_context(dask(folder / f"worker{number}", *flags)) for number in range(workers)]
        eventually(
            lambda: (
                (folder / "scheduler" / "log").read_text().count("Starting worker compute stream") == workers
            )
        )
        yield address, started


def test_a_cluster_that_loses_a_worker_exports_the_same_bytes(league, tmp_path):
    # It waits while the gate is there, so the worker is sure to be killed part-way.
    gate, waiting = tmp_path / "gate", tmp_path / "waiting"
    waiting.mkdir()
    hold = f"""
        while request["id"] == 150 and os.path.exists({str(gate)!r}):
            open(os.path.join({str(waiting)!r}, str(os.getpid())), "w").close()
            time.sleep(0.05)
    """
    league("submit", stdio_bot(tmp_path / "ada", before_reply=hold), "--trusted")
    league("retire", "dee")
    local = Arena(shutil.copytree(league.folder, tmp_path / "local"))
    terms = "--boards", 30, "--tables", 4, "--move-ms", 600_000
    local("run-league", *terms, "--jobs", 1)

    gate.touch()
    with cluster(tmp_path, workers=2) as (address, workers):
        run = league.start("run-league", *terms, "--cluster", address)
        doomed = psutil.Process(workers[0].pid)
        eventually(
            lambda: (
                {int(file.name) for file in waiting.iterdir()}
                & {bot.pid for bot in doomed.children(recursive=True)}
            )
        )
        its_processes = doomed.children(recursive=True)
        doomed.kill()
        eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in its_processes))
        gate.unlink()
        _, said = run.communicate(timeout=600)

    assert run.returncode == 0, said
    assert said.count("Sending ada@2 to a worker") == 2
    assert league("export").stdout == local("export").stdout
    assert len(league.games()) == 180
    secret = league.json("reveal")["secret"]
    for file in (path for folder in tmp_path.glob("worker*") for path in folder.rglob("*") if path.is_file()):
        assert secret.encode() not in file.read_bytes()


@pytest.mark.containers
def test_a_worker_is_sent_an_image_that_its_engine_lacks(arena, tmp_path, monkeypatch):
    arena.env["ARENA_ENGINE"] = "podman"
    monkeypatch.setenv("ARENA_ENGINE", "docker")
    arena("init", "--no-reference-bots", "--max-hands", "1")
    arena("submit", sdk_bot(tmp_path / "boxed.py", at_start=f"# {tmp_path}"))
    arena("submit", "greedy")
    with cluster(tmp_path, workers=1) as (address, _):
        assert "Sending boxed@1" in arena("run-league", "--boards", 1, "--cluster", address).stderr
        assert "Sending" not in arena("run-league", "--boards", 2, "--cluster", address).stderr
    assert [game["fault"] for game in arena.games()] == [None] * 4


@pytest.mark.parametrize(
    "address", ["tcp://127.0.0.1:port", "127.0.0.1", "tcp://127.0.0.1:99999", "http://127.0.0.1:1"]
)
def test_a_bad_address_is_named(league, address):
    done = league("run-league", "--cluster", address, status=2)
    assert f"'{address}' is not a Dask address" in done.stderr


def test_a_tls_address_with_no_certificates_says_where_they_go(league):
    done = league("run-league", "--cluster", "tls://127.0.0.1:1", status=2)
    assert "distributed.comm.tls" in done.stderr
