"""Docker or Podman, through its command line."""

import functools
import os
import shutil
import subprocess
import time
from dataclasses import dataclass

from arena.errors import InputError, MachineError

ENGINES = ("docker", "podman")
PATIENCE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Engine:
    name: str
    is_podman: bool

    def attempt(
        self, *arguments: str, patience: float | None = PATIENCE_SECONDS
    ) -> subprocess.CompletedProcess[str]:
        return _attempt(self.name, arguments, patience)

    def call(self, *arguments: str, patience: float | None = PATIENCE_SECONDS) -> str:
        """Run an engine command and return its standard output. A failure raises `MachineError`."""
        done = self.attempt(*arguments, patience=patience)
        if done.returncode:
            raise MachineError(f"`{self.name} {arguments[0]}` failed: {last_line(done.stderr)}")
        return done.stdout.strip()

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


def find_engine() -> Engine:
    """The engine that `ARENA_ENGINE` names, or else the first that answers."""
    chosen = os.environ.get("ARENA_ENGINE")
    if chosen and chosen not in ENGINES:
        raise InputError(f"ARENA_ENGINE is '{chosen}', but must be docker or podman")
    return _first_that_answers((chosen,) if chosen else ENGINES)


@functools.cache
def _first_that_answers(names: tuple[str, ...]) -> Engine:
    problems = []
    for name in names:
        if not shutil.which(name):
            problems.append(f"{name} is not installed")
        elif (done := _attempt(name, ("version",), PATIENCE_SECONDS)).returncode:
            problems.append(f"{name} says: {last_line(done.stderr)}")
        else:
            # A `docker` command can be Podman under another name.
            return Engine(name, is_podman=name == "podman" or "Podman" in done.stdout.partition("\n")[0])
    raise MachineError(
        f"the sandbox needs Docker or Podman, but {', and '.join(problems)}. "
        "Install or start one; or, for code that you trust, submit a file or folder with --trusted"
    )


def last_line(text: str) -> str:
    lines = [line for line in text.strip().splitlines() if line.strip() and "--help" not in line]
    return lines[-1].strip()[:400] if lines else "it gave no reason"


def _attempt(
    name: str, arguments: tuple[str, ...], patience: float | None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [name, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=patience,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise MachineError(f"`{name} {arguments[0]}` did not answer within {patience} s") from None
