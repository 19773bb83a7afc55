"""An untrusted bot's Python packages, as layers over its runtime.

Only wheels are taken. Installing a wheel just unpacks it, so none of its code runs on this machine.
"""

import contextlib
import json
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement

from arena.bots.images.layers import pack_folder
from arena.bots.images.limited_build import LimitedBuild
from arena.bots.images.shared_files import SharedFiles
from arena.bots.images.stored_image import hash_of
from arena.bots.sandbox.engine import last_line
from arena.bots.sources.build_runner import BuildLimits, run_build
from arena.bots.sources.requirements import (
    REQUIREMENTS,
    SDK_NEEDS,
    is_met,
    plain_requirements,
    require_allowed,
    uv_command,
)
from arena.user_messages.errors import InputError, MachineError

FOLDER = "packages"

_DESCRIBE = """
import importlib.metadata, json, platform
installed = {each.name: each.version for each in importlib.metadata.distributions()}
print(json.dumps([platform.python_version(), platform.machine(), platform.libc_ver(), installed]))
"""
# A bot cannot write to its image, so what is not compiled now is compiled again at every start.
_COMPILE = "python3 -I -m compileall -qq --invalidation-mode unchecked-hash .; find . -name '*.py' -delete"
# The versions of glibc, 2.N, that uv has a target for.
_GLIBC_TARGETS = (17, 28, *range(31, 41))
_NO_SUCH_COMMAND = 127
"""The status of `docker run` and `podman run` when the image lacks the command."""
# Only at the start of a line, since uv also quotes the entrant's own words.
_INDEX_IS_DOWN = re.compile(
    r"^\W*(\w[\w ]*: )?(error sending request|HTTP status (server error|client error \(429))", re.MULTILINE
)


@dataclass(frozen=True, slots=True)
class Packages:
    lock: str = ""
    """A requirements file with the exact version and the hashes of every package."""
    layers: Sequence[str] = ()


def install_packages(folder: Path, build: LimitedBuild, files: SharedFiles) -> Packages:
    """Resolve a bot's `requirements.txt` for its runtime, and install it unless `files` has that set."""
    if not (wanted := plain_requirements(folder, build.shown_as)):
        return Packages()
    target, installed = _describe(build)
    if not (wanted := [each for each in wanted if not is_met(each, installed)]):
        return Packages()
    require_allowed(wanted, build.sandbox.packages, build.shown_as)
    files.draft.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=files.draft) as name:
        scratch = Path(name)
        lock = _resolve(wanted, target, scratch, build)
        key = hash_of([lock, target])
        if (layers := files.recall(key)) is None:
            install = ["install", "--no-deps", "--require-hashes", "--target=installed", "-r", "lock.txt"]
            _uv([*install, *target], scratch, build)
            layers = _layers(scratch / "installed", build, files)
            files.remember(key, layers)
    return Packages(lock, layers)


def _describe(build: LimitedBuild) -> tuple[list[str], dict[str, str]]:
    """The flags that make uv choose wheels for the runtime's Python, and the packages that it has."""
    flags = ["--rm", *build.sandbox.flags(build.engine), "--entrypoint=python3"]
    done = build.engine.attempt("run", *flags, build.image, "-c", _DESCRIBE)
    if done.returncode == _NO_SUCH_COMMAND:
        raise InputError(f"{build.shown_as} has a {REQUIREMENTS}, but its runtime has no python3")
    if done.returncode:
        raise MachineError(f"`{build.engine.name} run` failed: {last_line(done.stderr)}")
    version, machine, (libc, libc_version), installed = json.loads(done.stdout)
    system = "unknown-linux-musl"
    if libc == "glibc":
        system = f"manylinux_2_{max(n for n in _GLIBC_TARGETS if n <= int(libc_version.split('.')[1]))}"
    return [f"--python-version={version}", f"--python-platform={machine}-{system}"], installed


def _resolve(wanted: Sequence[Requirement], target: Sequence[str], scratch: Path, build: LimitedBuild) -> str:
    (scratch / "wanted.txt").write_text("\n".join(map(str, wanted)), encoding="utf-8")
    (scratch / "sdk.txt").write_text("\n".join(SDK_NEEDS), encoding="utf-8")
    output = ["--generate-hashes", "--no-header", "--no-annotate", "--output-file=lock.txt"]
    _uv(["compile", "wanted.txt", "--constraints=sdk.txt", *output, *target], scratch, build)
    return (scratch / "lock.txt").read_text(encoding="utf-8")


def _uv(arguments: Sequence[str], scratch: Path, build: LimitedBuild) -> None:
    """Run uv away from the bot's files, where it would read a `uv.toml`, with a cache that is not kept."""
    command = uv_command(*arguments, "--only-binary=:all:", "--cache-dir=cache")
    doing, sandbox = f"install the packages of {build.shown_as}", build.sandbox
    done = run_build(
        command, None, scratch, limits=BuildLimits(doing, sandbox.build_seconds, sandbox.image_mb)
    )
    if done.returncode and _INDEX_IS_DOWN.search(done.stdout):
        raise MachineError(
            f"cannot {doing}, since the package index does not answer; "
            "check the network, or name another index in UV_DEFAULT_INDEX",
            done.stdout,
        )
    if done.returncode and "No space left on device" in done.stdout:
        raise MachineError(f"cannot {doing}, since the disk is full; free some space", done.stdout)
    if done.returncode:
        raise InputError(
            f"cannot {doing}; each line of {REQUIREMENTS} must name a package that has a wheel for "
            f"the sandbox's Python ({', '.join(each.partition('=')[2] for each in arguments[-2:])})",
            done.stdout,
        )


def _layers(installed: Path, build: LimitedBuild, files: SharedFiles) -> list[str]:
    with files.scratch_file() as layer, files.scratch_file() as source, files.scratch_file() as compiled:
        # Its scripts start with the path of this machine's Python.
        pack_folder(installed, FOLDER, layer, lambda file: file.parent != installed / "bin")
        layers = [files.add(layer)]
        pack_folder(installed, "bot", source, lambda file: file.suffix == ".py")
        with contextlib.suppress(InputError):  # Then the bot only starts more slowly.
            build.run(["sh", "-c", _COMPILE], {}, source, FOLDER, compiled)
            layers.append(files.add(compiled))
    return layers
