"""`make install` with a Python that is too old, and with a `.venv` that cannot be used."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.command import REPOSITORY

# Runs `-c` for real, as the version that it is given. Its `venv` and `pip` only leave traces.
STAND_IN = """\
#!{real_python} -IS
import pathlib, shutil, sys, types

sys.version_info, has_pip = {version}, {has_pip}
sys.modules["pip"] = types.ModuleType("pip") if has_pip else None
match sys.argv[1:]:
    case ["-c", code]:
        exec(code)
    case ["-m", "venv", *options, folder]:
        if "--clear" in options:
            shutil.rmtree(folder, ignore_errors=True)
        python = pathlib.Path(folder, "bin", "python")
        python.parent.mkdir(parents=True, exist_ok=True)
        if not python.exists():
            shutil.copy(__file__, python)
    case ["-m", "pip", "install", *_]:
        assert has_pip
        pathlib.Path("installed-with").write_text("%d.%d" % sys.version_info)
"""


def write_python(file, version, has_pip=True):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(STAND_IN.format(real_python=sys.executable, version=version, has_pip=has_pip))
    file.chmod(0o755)


@pytest.fixture
def clone(tmp_path):
    """A folder with the Makefile, in which `python3` is 3.9 and `python3.12` is 3.12."""
    for name in ("Makefile", "pyproject.toml", "requirements.lock"):
        shutil.copy(REPOSITORY / name, tmp_path)
    write_python(tmp_path / "bin" / "python3", (3, 9))
    write_python(tmp_path / "bin" / "python3.12", (3, 12))
    return tmp_path


def make(clone, *arguments):
    # Only PATH is passed on, since an outer `make test PYTHON=...` hands its variables down.
    env = {"PATH": f"{clone / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        ["make", *arguments], cwd=clone, env=env, capture_output=True, text=True, check=False
    )


def test_an_old_python_is_refused_with_advice_that_works(clone):
    refused = make(clone, "install")
    assert refused.returncode == 2
    assert refused.stderr.splitlines()[0] == (
        "error: Spades Arena needs Python 3.11 or later, and this is Python 3.9. "
        "Name a newer one, for example: make install PYTHON=python3.12"
    )
    assert not (clone / ".venv").exists()

    assert make(clone, "install", "PYTHON=python3.12").returncode == 0
    assert (clone / "installed-with").read_text() == "3.12"


@pytest.mark.parametrize(("version", "has_pip"), [((3, 10), True), ((3, 11), False)], ids=["old", "no pip"])
def test_a_venv_that_cannot_be_used_is_made_again(clone, version, has_pip):
    write_python(clone / ".venv" / "bin" / "python", version, has_pip)
    assert make(clone, "install", "PYTHON=python3.12").returncode == 0
    assert (clone / "installed-with").read_text() == "3.12"


def test_a_venv_that_works_is_kept_even_if_python3_is_old(clone):
    write_python(clone / ".venv" / "bin" / "python", (3, 11))
    assert make(clone, "install").returncode == 0
    assert (clone / "installed-with").read_text() == "3.11"


def test_the_makefile_asks_for_the_version_that_the_package_needs(clone):
    needed = tomllib.loads((clone / "pyproject.toml").read_text())["project"]["requires-python"]
    assert needed == ">=" + re.search(r"needs Python (\S+) or later", make(clone, "install").stderr)[1]


def test_the_lock_file_pins_every_dependency_within_its_range():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    locked = list(map(Requirement, (REPOSITORY / "requirements.lock").read_text().splitlines()))
    for wanted in map(
        Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())
    ):
        pins = [
            pin.version
            for each in locked
            if each.name == canonicalize_name(wanted.name)
            for pin in each.specifier
        ]
        if wanted.name != project["name"]:
            assert pins, f"{wanted} is not pinned: run `make lock`"
            assert all(pin in wanted.specifier for pin in pins), f"{wanted} has moved on: run `make lock`"
