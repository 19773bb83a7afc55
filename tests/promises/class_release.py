"""What the tests keep of release d93c7e3: a served class, and the commands whose answers it recorded."""

import json
import shutil
from pathlib import Path

from tests.promises.release import sha256
from tests.support.command import Arena

CLASS_RELEASE = Path(__file__).parent / "releases" / "d93c7e3"
PASSWORD = "correct horse battery"
WAITING = "cy"
"""The entrant whose first upload is in the queue. It is a new entry, so its deals are not promised."""
READING = ("roster", "bots", "leaderboard", "leaderboard --round week1", "verify", "verify --round week1")


def recorded_of_class(name):
    return json.loads((CLASS_RELEASE / f"{name}.json").read_text(encoding="utf-8"))


def copy_of_class(folder):
    """The `arena` command in a copy of the released class."""
    league = shutil.copytree(CLASS_RELEASE / "league", folder / "league")
    (league / "dot-arena").rename(league / ".arena")
    return Arena(league)


def read_class(arena):
    answers = {command: arena.json(*command.split()) for command in READING}
    return answers | {"export": sha256(arena("export").stdout)}


def play_on(arena):
    """The number and the SHA-256 of the stored entries' games, once each match has three boards."""
    arena("run-league", "--boards", 3, "--jobs", 1)
    games = [line for line in arena("export").stdout.splitlines() if f'"{WAITING}@' not in line]
    return {"games": len(games), "sha256": sha256("\n".join(games))}
