"""Make the fixtures in `releases/0.1.0/` with that release's own code.

    git worktree add ../released 3849c32 && make -C ../released install
    ../released/.venv/bin/python -P tests/promises/record_release.py

`bots/` and `settings/` were written for the release, and this script makes the rest. Run it to record more
about the release. A test that fails is a broken promise, and never a reason to change a fixture.
"""

import json
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import arena

# Last on the path, so that `arena` stays the release's.
sys.path.append(str(Path(__file__).parents[2]))

from tests.promises import interface
from tests.promises.release import RELEASE, SEEDED_LEAGUES, SESSIONS, play_seeded_league, run_session
from tests.support.command import Arena

# These are where the release keeps them, which need not be where they are today.
Manifest = resolve_name("arena.bots.folder:Manifest")
Settings = resolve_name("arena.league.settings:Settings")
PROTOCOL = resolve_name("arena.protocol.wire:pb.DESCRIPTOR")

# The release's page on strong bots names these in its prose, with no import statement.
NAMED_IN_PROSE = [
    "arena.reference_bots.careful.Careful.bid",
    "arena.reference_bots.tactician.Tactician",
    "arena.reference_bots.tactician.Tactician.bid",
    "arena.reference_bots.tactician.bidding.nil_chance",
]


def save(name, value):
    (RELEASE / f"{name}.json").write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def read_toml(name):
    return tomllib.loads((RELEASE / name).read_text())


def require_every_key(model, table):
    assert set(model.model_fields) == set(table), model
    for key, field in model.model_fields.items():
        if hasattr(field.annotation, "model_fields"):
            require_every_key(field.annotation, table[key])


def make_no_start_league(folder):
    """Two reference bots that cannot reach the referee, and the games that they play when they can."""
    kept, with_a_comma = RELEASE / "no-start-league", Path("/tmp/a,b")
    for each in (kept, with_a_comma):
        each.mkdir(exist_ok=True)
    harmed = Arena(folder / "harmed")
    harmed("init", "--no-reference-bots", "--max-hands", 2)
    for bot in ("careful", "greedy"):
        harmed("submit", bot)
    unharmed = Arena(shutil.copytree(harmed.folder, folder / "unharmed"))
    for run in (Arena(harmed.folder, TMPDIR=str(with_a_comma)), unharmed):
        run("run-league", "--seed", "promises", "--boards", 2, "--jobs", 1)
    for name in ("league.toml", ".arena/league.db", "leaderboards/local/leaderboard.json"):
        shutil.copy(harmed.folder / name, kept)
    (kept / "unharmed.jsonl").write_text(unharmed("export").stdout)
    with_a_comma.rmdir()


def make_league(folder):
    """Two reference bots, of which one is retired; ada, in two versions; and clumsy, who forfeits."""
    run, bots = Arena(folder), RELEASE / "bots"
    run("init", "--no-reference-bots")
    for source in ("greedy", "random"):
        run("submit", source)
    run("submit", bots / "clumsy", "--trusted")
    shutil.copy(RELEASE / "settings" / "spring.toml", folder / "league.toml")
    run("submit", bots / "ada-1.py", "--name", "ada", "--trusted")
    run("run-league", "--seed", "spring", "--jobs", 1)
    run("retire", "random")
    run("submit", bots / "ada-2.py", "--name", "ada", "--trusted")
    run("run-league", "--jobs", 1)

    shutil.rmtree(RELEASE / "league", ignore_errors=True)
    kept = shutil.copytree(folder, RELEASE / "league", ignore=shutil.ignore_patterns("__pycache__"))
    for path in sorted(kept.rglob(".*"), reverse=True):
        path.rename(path.with_name(path.name.replace(".", "dot-", 1)))


def main(scratch):
    require_every_key(Settings, read_toml("settings/teams.toml") | read_toml("settings/spring.toml"))
    require_every_key(Manifest, read_toml("bots/thrifty/bot.toml"))
    (RELEASE / "bots" / "wire" / "spades.descriptor").write_bytes(PROTOCOL.serialized_pb)

    save("commands", interface.commands())
    save("sdk", interface.sdk())
    shown = sorted([*interface.names_shown(Path(arena.__file__).parents[1]), *NAMED_IN_PROSE])
    assert list(interface.imports(shown)) == shown
    save("imports", interface.imports(shown))

    make_no_start_league(scratch / "no-start")
    make_league(scratch / "spring")
    for name in SESSIONS:
        save(name, run_session(name, scratch / name))
    save("seeded-leagues", {name: play_seeded_league(name, scratch / name) for name in SEEDED_LEAGUES})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
