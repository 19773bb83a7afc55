"""Trying this machine's engine with real containers, one need of the sandbox at a time."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.bots.images.engine_images import image_id
from arena.bots.images.layers import pack_folder
from arena.bots.images.limited_build import LimitedBuild
from arena.bots.images.runtimes import find_runtime
from arena.bots.program import ImageProgram
from arena.bots.running.launcher import Launcher
from arena.bots.sandbox.applied_limits import MEND, confirm_before_start
from arena.bots.sandbox.engine import KILLED, Engine, find_engine, last_line
from arena.bots.sandbox.limits import Runtimes, Sandbox
from arena.bots.sandbox.platforms import selinux_is_enforcing
from arena.referee.clock import Clock
from arena.referee.player import PlayerFailedError
from arena.rules.ruleset import CLASSIC
from arena.user_messages.errors import ArenaError, MachineError

_TRIAL_MB = 32
_HOG = f"b'x' * {3 * _TRIAL_MB} * 2**20"
_CONNECTS = ("python3", "-m", "arena.reference_bots.random")


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    works: bool
    detail: str
    """What was seen, and if it does not work, how to mend it."""


def examine(sandbox: Sandbox, runtimes: Runtimes) -> Iterator[Finding]:
    """Try each thing that the sandbox needs, and stop at a failure that prevents the other trials."""
    trial = _EngineTrial(sandbox, runtimes)
    for subject, step in ("engine", trial.engine), ("runtime", trial.runtime), ("container", trial.container):
        yield (finding := _tried(subject, step))
        if not finding.works:
            return
    for subject, step in ("limits", trial.limits), ("socket", trial.socket), ("build", trial.build):
        yield _tried(subject, step)


def _tried(subject: str, step: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, step())
    except ArenaError as error:
        return Finding(
            subject, False, f"{error} ({last_line(error.details)})" if error.details else str(error)
        )


class _EngineTrial:
    _engine: Engine
    _image: str

    def __init__(self, sandbox: Sandbox, runtimes: Runtimes) -> None:
        self._runtimes = runtimes
        # The limits have a finding of their own, which must not hide the others.
        self._sandbox = sandbox.model_copy(update={"require_limits": False})

    def engine(self) -> str:
        try:
            self._engine = engine = find_engine()
        except MachineError as error:
            fix = "install Docker or Podman, or start it"
            if "permission denied" in str(error).lower():
                fix = "add your user to the group `docker` and log in again, or use Podman"
            raise MachineError(f"{str(error).partition('. Install')[0]}; {fix}") from None
        version = engine.call(
            "version", "--format={{.Client.Version}}" if engine.is_podman else "--format={{.Server.Version}}"
        )
        place = ", in a virtual machine" if engine.in_virtual_machine else ""
        return f"{'Podman' if engine.is_podman else 'Docker'} {version} for {engine.platform()}{place}"

    def runtime(self) -> str:
        self._image = image_id(find_runtime(self._engine, "python", self._runtimes))
        return "the Python runtime is built"

    def container(self) -> str:
        flags = ["--rm", *self._sandbox.flags(self._engine), "--entrypoint=python3"]
        try:
            return self._engine.call("run", *flags, self._image, "--version") + " runs, with no network"
        except MachineError as error:
            raise MachineError(
                f"{error}; check [sandbox] in league.toml, and the engine's own set-up"
            ) from None

    def limits(self) -> str:
        engine, strict = self._engine, self._sandbox.model_copy(update={"require_limits": True})
        flags = strict.model_copy(update={"memory_mb": _TRIAL_MB, "engine_flags": []}).flags(engine)
        with engine.created(*flags, "--entrypoint=python3", self._image, "-c", _HOG) as container:
            # Podman's monitor leaves a file in its folder when a container runs out of memory.
            with tempfile.TemporaryDirectory() as folder:
                confirm_before_start(engine, container, strict, Path(folder))
                engine.attempt("start", "--attach", container, folder=folder)
            if engine.inspect(container, "State")["ExitCode"] != KILLED:
                raise MachineError(
                    f"a container used {3 * _TRIAL_MB} MB under a limit of {_TRIAL_MB}; {MEND}"
                )
        return "memory, CPU and processes are limited, and a container that took too much memory was stopped"

    def socket(self) -> str:
        program = ImageProgram(self._image, command=_CONNECTS)
        try:
            with Launcher(CLASSIC, Clock(), self._sandbox) as launcher:
                launcher.launch("doctor", program)
        except PlayerFailedError as error:
            raise MachineError(
                f"a sound bot {error.failure.reason} ({last_line(error.failure.output)}); the engine must "
                "run on this machine and be able to mount from its temporary folder, which TMPDIR chooses"
            ) from None
        return "a gRPC bot connects" + (", with its SELinux label off" if selinux_is_enforcing() else "")

    def build(self) -> str:
        with tempfile.TemporaryDirectory() as name:
            (folder := Path(name, "bot")).mkdir()
            (folder / "source").touch()
            pack_folder(folder, "bot", source := Path(name, "source.tar"))
            build = LimitedBuild(self._engine, self._image, self._sandbox, "a trial bot")
            build.run(["cp", "source", "built"], {}, source, "bot", Path(name, "built.tar"))
        return "a build runs in the sandbox"
