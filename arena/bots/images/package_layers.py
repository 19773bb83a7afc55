"""An untrusted bot's Python packages, as layers over its runtime.

Only wheels are taken. Installing a wheel just unpacks it, so none of its code runs on this machine.
"""

import contextlib
import json
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement

from arena.bots.images.layers import pack_folder
from arena.bots.images.limited_build import LimitedBuild
from arena.bots.images.package_refusals import (
    is_allowed,
    is_for_a_gpu,
    require_allowed,
    require_room_for_torch,
    unsatisfiable,
)
from arena.bots.images.shared_files import SharedFiles
from arena.bots.images.stored_image import hash_of
from arena.bots.sandbox.engine import last_line
from arena.bots.sources.build_runner import BuildLimits, run_build
from arena.bots.sources.requirements import SDK_NEEDS, is_met, uv_command
from arena.bots.sources.requirements_file import REQUIREMENTS, Line, named_packages
from arena.user_messages.errors import InputError, MachineError

FOLDER = "packages"

_NUMPY = Requirement("numpy>=2")
_NEEDS_NUMPY = re.compile(rb"\b(?:from|import) arena(?:\.reference_bots)?(?:\.| import )learn(?:er)?\b")
_DESCRIBE = """
import importlib.metadata, json, platform
installed = {each.name: each.version for each in importlib.metadata.distributions()}
print(json.dumps([platform.python_version(), platform.machine(), platform.libc_ver(), installed]))
"""
# A bot cannot write to its image, so what is not compiled now is compiled again at every start.
_COMPILE = "python3 -I -m compileall -qq --invalidation-mode unchecked-hash .; find . -name '*.py' -delete"
# The versions of glibc, 2.N, that uv has a target for.
_GLIBC_TARGETS = (17, 28, *range(31, 41))
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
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
    notes: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class _RuntimePython:
    version: str
    machine: str
    platform: str
    """The platform, as uv names it."""
    installed: Mapping[str, str]

    @property
    def flags(self) -> list[str]:
        return [f"--python-version={self.version}", f"--python-platform={self.platform}"]

    def needs(self, requirement: Requirement) -> bool:
        """Whether this Python lacks a package, and the line is not meant for another system."""
        here = {
            "python_full_version": self.version,
            "python_version": self.version.rpartition(".")[0],
            "platform_machine": self.machine,
            **_LINUX,
        }
        with contextlib.suppress(ValueError):  # Then uv judges the marker.
            if requirement.marker and not requirement.marker.evaluate(here):
                return False
        return not is_met(requirement, self.installed)


class _UnsatisfiableError(InputError):
    """uv has found no set of versions. Its reasoning is in `details`."""


def install_packages(folder: Path, build: LimitedBuild, files: SharedFiles) -> Packages:
    """Resolve a bot's `requirements.txt` for its runtime, and install it unless `files` has that set."""
    notes: list[str] = []
    wanted = named_packages(folder, build.shown_as, notes.append)
    if _lacks_numpy(folder, wanted.values()) and is_allowed(_NUMPY, build.sandbox):
        wanted[Line(0, f"{_NUMPY}, which arena.learn needs")] = _NUMPY
    if not wanted:
        return Packages(notes=notes)
    python = _describe(build)
    wanted = {line: each for line, each in wanted.items() if python.needs(each)}
    if not (wanted := _for_a_processor(wanted) if build.sandbox.torch else wanted):
        return Packages(notes=notes)
    require_allowed(wanted.values(), build.sandbox, build.shown_as)
    files.draft.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=files.draft) as name:
        scratch = Path(name)
        lock = _resolve(wanted, python, scratch, build)
        require_room_for_torch(lock, build.sandbox, build.shown_as)
        key = hash_of([lock, python.flags])
        if (layers := files.recall(key)) is None:
            install = ["install", "--no-deps", "--require-hashes", "--target=installed", "-r", "lock.txt"]
            _uv([*install, *python.flags], scratch, build)
            layers = _layers(scratch / "installed", build, files)
            files.remember(key, layers)
    return Packages(lock, layers, notes)


def _lacks_numpy(folder: Path, wanted: Iterable[Requirement]) -> bool:
    """Whether a bot imports a part of the arena that needs numpy, and does not ask for numpy itself."""
    scripts = (file for file in folder.rglob("*.py") if file.is_file())
    is_named = any(each.name == _NUMPY.name for each in wanted)
    return not is_named and any(_NEEDS_NUMPY.search(file.read_bytes()) for file in scripts)


def _for_a_processor(wanted: Mapping[Line, Requirement]) -> dict[Line, Requirement]:
    """The requirements without what `pip freeze` lists on a machine with a GPU, such as `+cu126`."""
    return {
        line: Requirement(re.sub(r"\+(cu|rocm)[\w.]+", "", str(each)))
        for line, each in wanted.items()
        if not is_for_a_gpu(each.name)
    }


def _describe(build: LimitedBuild) -> _RuntimePython:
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
    return _RuntimePython(version, machine, f"{machine}-{system}", installed)


def _resolve(
    wanted: Mapping[Line, Requirement], python: _RuntimePython, scratch: Path, build: LimitedBuild
) -> str:
    """Write `lock.txt`, and return its text."""
    (scratch / "sdk.txt").write_text("\n".join(SDK_NEEDS), encoding="utf-8")
    output = ["--generate-hashes", "--no-header", "--no-annotate", "--output-file=lock.txt"]

    def complaint_about(requirements: Iterable[Requirement]) -> str | None:
        (scratch / "wanted.txt").write_text("\n".join(map(str, requirements)), encoding="utf-8")
        try:
            _uv(["compile", "wanted.txt", "--constraints=sdk.txt", *output, *python.flags], scratch, build)
        except _UnsatisfiableError as error:
            return error.details
        return None

    if complaint := complaint_about(wanted.values()):
        described = f"Python {python.version.rpartition('.')[0]} on Linux"
        raise unsatisfiable(wanted, complaint, complaint_about, described, build.shown_as)
    return (scratch / "lock.txt").read_text(encoding="utf-8")


def _uv(arguments: Sequence[str], scratch: Path, build: LimitedBuild) -> None:
    """Run uv away from the bot's files, where it would read a `uv.toml`, with a cache that is not kept."""
    doing, sandbox = f"install the packages of {build.shown_as}", build.sandbox
    torch = {None: [], "cpu": ["--torch-backend=cpu"]}.get(sandbox.torch, [f"--index={sandbox.torch}"])
    command = uv_command(*arguments, *torch, "--only-binary=:all:", "--cache-dir=cache")
    done = run_build(command, None, scratch, limits=BuildLimits(doing, sandbox))
    if not done.returncode:
        return
    if _INDEX_IS_DOWN.search(done.stdout):
        raise MachineError(
            f"cannot {doing}, since the package index does not answer; "
            "check the network, or name another index in UV_DEFAULT_INDEX",
            done.stdout,
        )
    if "No space left on device" in done.stdout:
        raise MachineError(f"cannot {doing}, since the disk is full; free some space", done.stdout)
    failure = _UnsatisfiableError if "No solution found" in done.stdout else InputError
    raise failure(f"cannot {doing}; take the package that is named below out of {REQUIREMENTS}", done.stdout)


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
