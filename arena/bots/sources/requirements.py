"""Installing a bot's `requirements.txt` with uv, for a bot that runs with no sandbox."""

import hashlib
import importlib.metadata
import re
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from arena.bots.sources.build_runner import run_build
from arena.bots.sources.requirements_file import REQUIREMENTS, lines_for_this_machine, plain_requirement
from arena.files.writing import user_cache
from arena.user_messages.errors import InputError

SDK_NEEDS = ("grpcio>=1.76", "protobuf>=6.31.1")


def is_met(requirement: Requirement, installed: Mapping[str, str]) -> bool:
    versions = {canonicalize_name(name): version for name, version in installed.items()}
    version = versions.get(canonicalize_name(requirement.name))
    return bool(version and not requirement.extras and requirement.specifier.contains(version, True))


def pins(lock: str) -> list[str]:
    return re.findall(r"^[\w.-]+==[^\s;\\]+", lock, re.MULTILINE)


def uv_command(*arguments: str) -> list[str]:
    """The command for `uv pip`. An arena that `uv tool` or pipx installed has no pip of its own."""
    general = ["--quiet", "--color=never", "--no-python-downloads", f"--python={sys.executable}"]
    return [find_uv_bin(), "pip", *arguments, *general]


def own_packages(folder: Path, shown_as: str) -> Path | None:
    """The folder of packages for an author's own bot, or `None` if the arena's Python has them all."""
    if not (lines := lines_for_this_machine(folder)):
        return None
    installed = {each.name: each.version for each in importlib.metadata.distributions()}
    if all((each := plain_requirement(line)) and is_met(each, installed) for line in lines):
        return None
    return installed_packages("\n".join(lines), folder, shown_as)


def resolve_locally(folder: Path, shown_as: str) -> str:
    """The exact versions that a trusted bot's requirements mean today, as a requirements file."""
    lines = lines_for_this_machine(folder)
    arguments = ["compile", "-", "--no-header", "--no-annotate", "--emit-index-url", "--emit-find-links"]
    return _run_uv(arguments, "\n".join(lines), folder, shown_as) if lines else ""


def installed_packages(requirements: str, folder: Path, shown_as: str) -> Path:
    """A folder in the user's cache with these requirements installed. Bots with the same ones share it."""
    from filelock import FileLock  # It is slow to import, and most bots never need it.

    is_portable = all(map(plain_requirement, requirements.splitlines()))
    key = [requirements, sys.version, sysconfig.get_platform(), "" if is_portable else folder.resolve()]
    target = user_cache() / "packages" / hashlib.sha256(ascii(key).encode()).hexdigest()[:24]
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                shutil.rmtree(draft := target.with_suffix(".draft"), ignore_errors=True)
                draft.mkdir()
                install = ["install", "--requirements=-", f"--target={draft}"]
                _run_uv(install, requirements, folder, shown_as)
                draft.rename(target)
    return target


def _run_uv(arguments: Sequence[str], requirements: str, folder: Path, shown_as: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        wanted, needs, lock = (Path(scratch, name) for name in ("wanted.txt", "sdk.txt", "lock.txt"))
        wanted.write_text(requirements, encoding="utf-8")
        needs.write_text("\n".join(SDK_NEEDS), encoding="utf-8")
        lock.touch()
        output = [f"--output-file={lock}"] if arguments[0] == "compile" else []
        command = uv_command(*arguments, *output, f"--constraints={needs}")
        with wanted.open("rb") as stdin:  # So that uv reads a relative path in it from the bot's folder.
            done = run_build(command, f"the packages of {shown_as}", folder, stdin=stdin)
        if done.returncode:
            raise InputError(f"cannot install the packages in the {REQUIREMENTS} of {shown_as}", done.stdout)
        return lock.read_text(encoding="utf-8")
