"""What the tests keep of release 0.1.0, and the commands whose answers it recorded."""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

from tests.support.command import Arena

RELEASE = Path(__file__).parent / "releases" / "0.1.0"
STANDINGS = "leaderboards/spring/leaderboard.json"
GAME = "ec001cdb58a3-0-0"
"""The first game of ada@2 against greedy@1."""

# Each of these is a list of (command, exit status), to be run in order in one folder.
READING = [
    ("export", 0),
    ("leaderboard --format json", 0),
    ("bots --format json", 0),
    ("report ada --format json", 0),
    ("logs clumsy --format json", 0),
    ("games --format json", 0),
    ("verify --format json", 0),
]
PLAYING_ON = [
    ("submit ../bots/thrifty --trusted --format json", 0),
    ("run-league --boards 3 --jobs 1 --format json", 0),
    ("export", 0),
    ("verify --format json", 0),
]
MORE_BOARDS = [
    ("run-league --boards 3 --jobs 1 --format json", 0),
    ("export", 0),
    ("verify --format json", 0),
]
OTHER_COMMANDS = [
    ("leaderboard --crosstable --format json", 0),
    ("leaderboard --format csv", 0),
    ("leaderboard --crosstable --format csv", 0),
    ("report ada@1 --format json", 0),
    ("run-league --boards 3 --dry-run --format json", 0),
    (f"replay {GAME} --format json", 0),
    (f"replay {GAME} --turn 2 --format json", 0),
    (f"replay {GAME} --turn 2 --ask ../bots/tiny --format json", 0),
    (f"replay {GAME} --turn 2 --ask ../bots/reckless --format json", 0),
    ("check ../bots/thrifty --format json", 0),
    ("check ../bots/wire --format json", 0),
    ("check ../bots/reckless --format json", 1),
    ("submit ../bots/reckless --trusted --format json", 1),
    ("match ../bots/tiny ../bots/reckless --boards 1 --seed 1 --jobs 1 --format json", 0),
    (
        "compare ../bots/wire ../bots/tiny --max-boards 4 --max-hands 2 --seed 1 --jobs 1"
        " --record games.jsonl --format json",
        1,
    ),
    ("verify --secret " + "0" * 64 + " --format json", 1),
    ("reveal --format json", 0),
]
OLD_CLIENTS = [
    (
        "match ../bots/wire ../bots/tiny --rules low-club --boards 4 --max-hands 4 --seed 1 --jobs 1"
        " --record games.jsonl --format json",
        0,
    ),
]
SESSIONS = {
    "reading": READING,
    "playing-on": PLAYING_ON,
    "more-boards": MORE_BOARDS,
    "other-commands": OTHER_COMMANDS,
    "old-clients": OLD_CLIENTS,
}
SEEDED_LEAGUES = ("classic", "low-club", "mixed", "teams")


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text(encoding="utf-8"))


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def copy_of_league(folder):
    """The `arena` command in a copy of the released league, with the released bots in `../bots`."""
    shutil.copytree(RELEASE / "bots", folder / "bots")
    league = shutil.copytree(RELEASE / "league", folder / "league")
    # Git would ignore `.arena`, and obey the `.gitignore` in it, so they are kept under other names.
    for path in sorted(league.rglob("dot-*"), reverse=True):
        path.rename(path.with_name(path.name.replace("dot-", ".", 1)))
    return Arena(league)


def run_session(name, folder, after_submitting=lambda arena: None):
    """Each command's answer in a copy of the released league, and what the commands wrote there.

    Games, whether exported or recorded, are given as the SHA-256 of their text.
    """
    arena = copy_of_league(folder)
    answers = {}
    for command, status in SESSIONS[name]:
        printed = arena(*shlex.split(command), status=status).stdout
        if command == PLAYING_ON[0][0]:
            after_submitting(arena)
        if command == "export":
            answers[command] = sha256(printed)
        else:
            answers[command] = json.loads(printed) if command.endswith("json") else printed
    if name == "playing-on":
        answers[STANDINGS] = json.loads((arena.folder / STANDINGS).read_text(encoding="utf-8"))
    return answers | {file.name: sha256(file.read_text()) for file in arena.folder.glob("*.jsonl")}


def play_seeded_league(name, folder):
    """The SHA-256 of the export of a new league of the reference bots, under `settings/NAME.toml`."""
    arena = Arena(folder)
    shutil.copy(RELEASE / "settings" / f"{name}.toml", folder / "league.toml")
    arena("run-league", "--seed", "promises", "--boards", 3, "--jobs", 1)
    return sha256(arena("export").stdout)
