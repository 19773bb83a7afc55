"""The arena as a user gets it: outside the checkout, in an environment of its own."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support.command import REPOSITORY


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    files = [
        file
        for top in ("arena", "reference_bots", "docker", "proto")
        for file in (REPOSITORY / top).rglob("__init__.py")
    ]
    found = {
        ".".join(file.parent.relative_to(REPOSITORY).parts) for file in files if "kits" not in file.parts
    }
    assert {name if name.startswith("arena") else f"arena.{name}" for name in found} == set(listed)


def test_help_imports_nothing_slow():
    code = "import sys, arena.cli.main; print(*sys.modules)"
    assert not {"grpc", "sqlmodel", "pydantic", "rich", "jinja2"} & set(
        run(sys.executable, "-c", code).split()
    )


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_arena_runs_a_league_in_an_empty_folder(tmp_path, source, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Only what is imported gets compiled.
    clone, empty, programs = tmp_path / "clone", tmp_path / "empty", tmp_path / "venv" / "bin"
    run("git", "clone", "--quiet", REPOSITORY, clone)
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    python = "--python", programs / "python"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", tmp_path / "dist", clone)
        run(sys.executable, "-m", "pip", *python, "install", "--no-compile", *tmp_path.glob("dist/*.whl"))
    else:
        run(sys.executable, "-m", "uv", "pip", "install", *python, f"git+{clone.as_uri()}")
    shutil.rmtree(clone)
    empty.mkdir()
    shutil.copy(REPOSITORY / "docker" / "example-bot" / "bot.py", empty)

    def arena(*arguments):
        return run(programs / "arena", *arguments, cwd=empty)

    arena("submit", "bot.py", "--name", "lowball", "--trusted")
    table = json.loads(arena("run-league", "--boards", 1, "--max-hands", 1, "--jobs", 1, "--format", "json"))
    assert {each["name"]: (each["games"], each["faults"]) for each in table["standings"]} == dict.fromkeys(
        ["lowball", "random", "greedy", "careful", "tactician"], (8, 0)
    )
    assert (empty / "leaderboards" / "local" / "index.html").is_file()

    package = next(programs.parent.glob("lib/*/site-packages/arena"))
    tracked = run(
        "git", "ls-files", "arena", "reference_bots", "docker/runtimes", "proto/spades", cwd=REPOSITORY
    )
    assert [name for name in tracked.split() if not (package / name.removeprefix("arena/")).is_file()] == []
