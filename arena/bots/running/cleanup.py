"""Marking all that is started for a bot, so that it can be found again after any crash."""

import contextlib
import hashlib
import os
import re
import secrets
import shutil
import socket
import tempfile
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep

import psutil

from arena.bots.sandbox.cgroup import thaw
from arena.bots.sandbox.engine import PATIENCE_SECONDS, Engine
from arena.bots.sandbox.platforms import snap_folder
from arena.user_messages.errors import MachineError

_VARIABLE = "ARENA_OWNER"
_LABEL = "spades-arena"
# A Unix socket's whole path is limited to about 100 bytes. It is also written in a gRPC address and in an
# engine's flags, where a comma, a colon, `%`, `?` and `#` each mean something.
_FIT_FOR_SOCKETS = re.compile(r"[\w./-]{1,50}", re.ASCII)
_ADOPTER: "ContextVar[Owner | None]" = ContextVar("adopter", default=None)


@dataclass(frozen=True, slots=True)
class Owner:
    """Who started a process or container: a league or a command, and one of its workers or else any."""

    league: str
    worker: str = ""

    @staticmethod
    def of_league(folder: Path) -> "Owner":
        place = os.fsencode(f"{socket.gethostname()}:{folder.resolve()}")
        return Owner(hashlib.sha256(place).hexdigest()[:12])

    @staticmethod
    def one_off() -> "Owner":
        return _ADOPTER.get() or Owner(secrets.token_hex(6))

    @contextlib.contextmanager
    def adopting(self) -> Iterator[None]:
        """Mark this thread's builds and checks with this owner, so that a crash's leftovers can be found."""
        before = _ADOPTER.set(self)
        try:
            yield
        finally:
            _ADOPTER.reset(before)

    def new_worker(self) -> "Owner":
        return Owner(self.league, secrets.token_hex(4))

    def __str__(self) -> str:
        return f"{self.league}-{self.worker}"

    def environment(self) -> dict[str, str]:
        """The variable that marks a process. Children inherit it, even those that leave their group."""
        return {_VARIABLE: str(self)}

    def labels(self) -> list[str]:
        return [f"--label={_LABEL}.league={self.league}", f"--label={_LABEL}.worker={self}"]

    def make_socket_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"arena-{self}", dir=_temp_folder()))


def remove_leftovers(owner: Owner, engine: Engine | None, within: float = PATIENCE_SECONDS) -> None:
    """End this owner's processes and containers, and no others, and remove its sockets.

    It waits `within` seconds at most for the processes to go.
    """
    deadline = monotonic() + within
    # One may have forked as it was found.
    while _kill_marked(owner) and monotonic() < deadline:
        sleep(0.005)
    for folder in _temp_folder().glob(f"arena-{owner}*"):
        shutil.rmtree(folder, ignore_errors=True)
    if engine:
        # If the engine is down, the league's next run finds them.
        with contextlib.suppress(MachineError):
            _remove_containers(owner, engine)


def _kill_marked(owner: Owner) -> bool:
    """Kill the processes that carry this owner's mark, and return whether there were any."""
    found = False
    for process in psutil.process_iter():
        # On macOS, psutil raises the last two for some of the system's own processes.
        with contextlib.suppress(psutil.Error, OSError, SystemError):
            if process.pid != os.getpid() and process.environ().get(_VARIABLE, "").startswith(str(owner)):
                found = True
                # Killed halfway through `create`, a client can leave a container that is listed too late.
                if not any(word.startswith(f"--label={_LABEL}.") for word in process.cmdline()):
                    process.kill()
    return found


def _remove_containers(owner: Owner, engine: Engine) -> None:
    label = f"{_LABEL}.worker={owner}" if owner.worker else f"{_LABEL}.league={owner.league}"
    if containers := engine.call("ps", "--all", "--quiet", "--no-trunc", f"--filter=label={label}").split():
        thaw(containers)
        engine.call("rm", "--force", "--volumes", *containers)


def _temp_folder() -> Path:
    usual = str(snap_folder() or tempfile.gettempdir())
    return Path("/tmp" if os.name == "posix" and not _FIT_FOR_SOCKETS.fullmatch(usual) else usual)
