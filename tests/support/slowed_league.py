"""A small league that can be slowed, watched and compared with one that was never interrupted."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.command import Arena
from tests.support.real_bots import marked
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually

DAWDLE = "time.sleep(float(os.environ.get('DAWDLE', 0)))"


def found_league(root, names=("ada", "bob")):
    arena = Arena(root / "league")
    arena("init", "--no-reference-bots")
    for place, name in enumerate(names):
        arena(
            "submit",
            stdio_bot(root / name, bid=2 + place, pick=-(place % 2), before_reply=DAWDLE),
            "--trusted",
        )
    return arena


@contextmanager
def copy_of(original, folder):
    """All that its commands start is marked, and their sockets are in a folder of their own."""
    shutil.copytree(original.folder, folder, dirs_exist_ok=True)
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        arena = Arena(folder, TEST_MARK=str(folder), TMPDIR=sockets)
        try:
            yield arena
        finally:
            for process in marked(folder):
                process.kill()


def stored(arena):
    with closing(sqlite3.connect(arena.folder / ".arena/league.db", timeout=60)) as database:
        return database.execute("SELECT count(*) FROM game").fetchone()[0]


def start_slowly(arena, *command, dawdle=0.005, afresh=True):
    """A run that plays one board at a time, with a pause at each turn."""
    slow = Arena(arena.folder, **arena.env | {"DAWDLE": str(dawdle)})
    return slow.start(*command, "--tables", 1, afresh=afresh, start_new_session=True)


def await_progress(arena, run):
    before = stored(arena)
    eventually(lambda: run.poll() is not None or stored(arena) > before)
    assert run.poll() is None, run.communicate()


def workers(arena):
    def command(process):
        with suppress(psutil.NoSuchProcess):
            return process.cmdline()
        return []

    return [process for process in marked(arena.folder) if "arena.execution.worker" in command(process)]


def outcome(arena):
    return arena("export").stdout, arena.json("leaderboard")["standings"]


def leftovers(arena):
    return [*marked(arena.folder), *Path(arena.env["TMPDIR"]).glob("arena-*")]
