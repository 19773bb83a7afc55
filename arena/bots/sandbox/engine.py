"""Docker or Podman, through its command line."""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from arena.user_messages.errors import InputError, MachineError

ENGINES = ("docker", "podman")
PATIENCE_SECONDS = 60
KILLED = 137
"""The exit status of a container that SIGKILL ended, as it does at the limit of memory."""


@dataclass(frozen=True, slots=True)
class Engine:
    name: str
    is_podman: bool
    in_virtual_machine: bool = False
    """Whether its containers run on another kernel than the arena, as with Docker Desktop."""

    def attempt(
        self, *arguments: str, patience: float | None = PATIENCE_SECONDS, folder: str | None = None
    ) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.name, *arguments],
                stdin=subprocess.DEVNULL,
                cwd=folder,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=patience,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise MachineError(f"`{self.name} {arguments[0]}` did not answer within {patience} s") from None

    def call(self, *arguments: str, patience: float | None = PATIENCE_SECONDS) -> str:
        """Run an engine command and return its standard output. A failure raises `MachineError`."""
        done = self.attempt(*arguments, patience=patience)
        if done.returncode:
            raise MachineError(f"`{self.name} {arguments[0]}` failed: {last_line(done.stderr)}")
        return done.stdout.strip()

    # Archives go through pipes, since an engine that is a snap cannot open most of this machine's files.
    def write_to(
        self, *arguments: str, write: Callable[[IO[bytes]], None]
    ) -> subprocess.CompletedProcess[str]:
        """Run an engine command, and let `write` fill its standard input."""
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [self.name, *arguments], bufsize=2**16, stdin=pipe, stdout=pipe, stderr=pipe
        ) as run:
            assert run.stdin
            with contextlib.suppress(BrokenPipeError):
                write(run.stdin)
            output, errors = (text.decode(errors="replace") for text in run.communicate())
        return subprocess.CompletedProcess(run.args, run.returncode, output, errors)

    def read_from(self, *arguments: str, into: IO[bytes]) -> None:
        """Run an engine command, and copy its standard output to a file."""
        command, pipe = [self.name, *arguments], subprocess.PIPE
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as run:
            assert run.stdout
            shutil.copyfileobj(run.stdout, into)
            errors = run.communicate()[1].decode(errors="replace")
        if run.returncode:
            raise MachineError(f"`{self.name} {arguments[0]}` failed: {last_line(errors)}")

    @contextlib.contextmanager
    def created(self, *arguments: str) -> Iterator[str]:
        """Create a container and yield its id. It is removed at the end."""
        container = self.call("create", *arguments)
        try:
            yield container
        finally:
            self.attempt("rm", "--force", "--volumes", container)

    def inspect(self, container: str, part: str) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(
            self.call("container", "inspect", f"--format={{{{json .{part}}}}}", container)
        )
        return found

    def platform(self) -> str:
        """The system and processor of the engine's containers, such as `linux/amd64`."""
        if not self.is_podman:
            return self.call("version", "--format={{.Server.Os}}/{{.Server.Arch}}")
        return self.call(
            "version", f"--format={{{{.{'Server' if self.in_virtual_machine else 'Client'}.OsArch}}}}"
        )

    def require_running(self) -> None:
        """Raise `MachineError` if the engine is down, so that its failure is not blamed on the user."""
        self.call("version")

    def answers_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self.attempt("version").returncode:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.5)
        return True


class NoEngineError(MachineError):
    """No engine answers. `cause` is the message without its advice to submit with `--trusted`."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)  # Unpickling calls this again, with what is passed on here.
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}; or, for code that you trust, submit a file or folder with --trusted"


def find_engine() -> Engine:
    """The engine that `ARENA_ENGINE` names, or else the first that answers."""
    chosen = os.environ.get("ARENA_ENGINE")
    if chosen and chosen not in ENGINES:
        raise InputError(f"ARENA_ENGINE is '{chosen}', but must be docker or podman")
    return _first_that_answers((chosen,) if chosen else ENGINES)


def engine_if_any() -> Engine | None:
    """The engine, for cleaning up. Having none is an error only if a container has to play."""
    with contextlib.suppress(MachineError):
        return find_engine()
    return None


@functools.cache
def _first_that_answers(names: tuple[str, ...]) -> Engine:
    problems = []
    for name in names:
        if not shutil.which(name):
            problems.append(f"{name} is not installed")
        elif (done := Engine(name, is_podman=False).attempt("version")).returncode:
            problems.append(f"{name} says: {last_line(done.stderr)}")
        else:
            # A `docker` command can be Podman under another name.
            is_podman = name == "podman" or "Podman" in done.stdout.partition("\n")[0]
            return Engine(name, is_podman, sys.platform != "linux" or "Docker Desktop" in done.stdout)
    raise NoEngineError(
        f"the sandbox needs Docker or Podman, but {', and '.join(problems)}. "
        "Install or start one, and try it with `arena doctor`"
    )


def last_line(text: str) -> str:
    lines = [line for line in text.strip().splitlines() if line.strip() and "--help" not in line]
    return lines[-1].strip()[:400] if lines else "it gave no reason"
