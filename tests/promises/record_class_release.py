"""Make the fixtures in `releases/d93c7e3/` with that release's own commands and server.

    git worktree add ../released d93c7e3 && make -C ../released install
    ../released/.venv/bin/python -P tests/promises/record_class_release.py

A test that fails is a broken promise, and never a reason to change a fixture.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from filelock import FileLock

import arena  # noqa: F401 (imported first, so that it is the release's)

sys.path.append(str(Path(__file__).parents[2]))

from tests.promises.class_release import CLASS_RELEASE, PASSWORD, WAITING, copy_of_class, play_on, read_class
from tests.promises.release import RELEASE
from tests.support.command import Arena
from tests.support.server import served

BOTS = RELEASE / "bots"
SETTINGS = """\
name = "autumn"
boards = 2
reference_bots = false
gauntlet = ["greedy"]
deadline = 2099-01-01T00:00:00Z

[rules]
preset = "low-club"
nil_bonus = 60
max_hands = 2

[clock]
move_ms = 5000

[server]
approve_sign_ups = false
"""
ROSTER = f"""\
id,name,email,bot
007,"Lovelace, Ada",ada@example.edu,ada
s1042,李雷,,
s1043,Cy Young,,{WAITING}
s1044,Dee Late,,dee
s1045,Fay Barred,,fay
"""


def save(name, value):
    (CLASS_RELEASE / f"{name}.json").write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def make_class(run):
    """ada has two versions, s1042 forfeits, dee is late, fay is disqualified, and eve is off the roster."""
    # clumsy passes its check only while a nil is not worth 60.
    (run.folder / "league.toml").write_text(SETTINGS.replace("nil_bonus = 60", ""))
    (roster := run.folder.with_name("roster.csv")).write_text(ROSTER, encoding="utf-8")
    run("roster", roster)
    bots = shutil.copytree(BOTS, run.folder.with_name("bots"))
    run("submit", bots / "ada-1.py", "--name", "007", "--trusted", "--submitted-at", "2026-09-01T12:00")
    run("submit", bots / "clumsy", "--name", "s1042", "--trusted", "--submitted-at", "2026-09-01T12:00")
    run("submit", bots / "tiny", "--name", "dee", "--trusted", "--submitted-at", "2099-01-02T00:00", status=1)
    run("retire", "s1045", "--disqualify")
    (run.folder / "league.toml").write_text(SETTINGS)
    run("run-league", "--round", "week1", "--seed", "autumn", "--jobs", 1)
    run("void", "s1042", "--reason", "the machine was overloaded")

    with served(run, "--trusted", "--jobs", 1) as server:
        organiser, ada, waiting = server.entrant("prof", True), server.entrant("007"), server.entrant(WAITING)
        code, eve = organiser.secret("/organiser/join-code", open="yes"), server.stranger()
        assert eve.fill("/join", code=code, name="eve", password=PASSWORD).status_code == 303
        eve.headers["Authorization"] = f"Bearer {eve.secret('/me/token')}"
        assert ada.submit((bots / "ada-2.py").read_bytes(), "bot.py")["bot"] == "ada@2"
        assert eve.submit((bots / "ada-1.py").read_bytes(), "bot.py")["bot"] == "eve@1"
        server.finished("ada@2", "eve@1", "greedy@1", "s1042@1")
        # With one job, the queue waits for whoever holds this lock.
        with FileLock(run.folder / ".arena" / "ladder.lock"):
            assert waiting.upload(bots / "tiny").status_code == 202
            server.stop()
    save("tokens", {"prof": organiser.token, "ada": ada.token, WAITING: waiting.token})


def keep(folder):
    """Copy the league, less what is derived from it, and with its sources' folder called `/class`."""
    with closing(sqlite3.connect(folder / ".arena" / "league.db", isolation_level=None)) as database:
        database.execute("UPDATE submission SET source = replace(source, ?, '/class')", [str(folder.parent)])
        database.execute("VACUUM")
    derived = ("__pycache__", "*.lock", ".gitignore", "serving", "static", "*.html", "*.js", "*.md", "*.csv")
    kept = shutil.copytree(folder, CLASS_RELEASE / "league", ignore=shutil.ignore_patterns(*derived))
    (kept / ".arena").rename(kept / "dot-arena")


def main(scratch):
    shutil.rmtree(CLASS_RELEASE, ignore_errors=True)
    CLASS_RELEASE.mkdir()
    make_class(run := Arena(scratch / "autumn"))
    keep(run.folder)
    copy = copy_of_class(scratch / "copy")
    save("reading", read_class(copy))
    save("grades", copy.json("grades")["grades"])
    save("playing-on", play_on(copy))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
