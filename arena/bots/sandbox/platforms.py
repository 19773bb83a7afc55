"""What differs between the places where an engine is installed: snap, SELinux, a virtual machine."""

import contextlib
import platform
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.bots.sandbox.engine import Engine
from arena.user_messages.errors import MachineError

_SNAPS = Path("/snap")
_SELINUX = Path("/sys/fs/selinux/enforce")


def snap_folder() -> Path | None:
    """A folder that Docker can read, if it is a snap. A snap has its own `/tmp`."""
    if not Path(shutil.which("docker") or "").is_relative_to(_SNAPS):
        return None
    folder = Path.home() / "snap" / "docker" / "common"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextlib.contextmanager
def folder_for_engine(engine: Engine) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=None if engine.is_podman else snap_folder()) as folder:
        yield Path(folder)


def selinux_is_enforcing() -> bool:
    with contextlib.suppress(OSError):
        return _SELINUX.read_text().strip() == "1"
    return False


def socket_flags(engine: Engine) -> list[str]:
    """The flags that let a container connect to a socket of this machine. Raises if none can."""
    # Under WSL2, Docker Desktop's containers and the arena share one kernel.
    if engine.in_virtual_machine and "microsoft" not in platform.release().lower():
        raise MachineError(
            f"{engine.name} runs its containers in a virtual machine here, which cannot reach this machine's "
            "sockets, so no gRPC bot can play in the sandbox; run the arena on Linux or in WSL2, "
            "or use --trusted for code that you trust"
        )
    # SELinux checks the label of the process that listens, so relabelling the file with :z does not help.
    return ["--security-opt=label=disable"] if selinux_is_enforcing() else []
