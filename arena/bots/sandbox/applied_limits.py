"""Confirming that a container's limits are in force. An engine can accept a limit, and not apply it."""

import functools
import logging
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from arena.bots.sandbox.cgroup import CGROUPS, paths_by_controller
from arena.bots.sandbox.engine import Engine
from arena.bots.sandbox.limits import Sandbox
from arena.user_messages.errors import MachineError

_log = logging.getLogger(__name__)

# For each limit: its controller, and its file under version 1 and under version 2 of control groups.
_FILES = {
    "memory": ("memory", "memory.limit_in_bytes", "memory.max"),
    "CPU": ("cpu", "cpu.cfs_quota_us", "cpu.max"),
    "processes": ("pids", "pids.max", "pids.max"),
}
# Version 1 writes "no limit" on memory as a number near 2**63.
_NO_LIMIT = 2**62

MEND = (
    "run the engine as root, or log in to a systemd session with cgroup v2 that gives your user the "
    "controllers cpu, memory and pids (Delegate=cpu memory pids, for user@.service)"
)


def confirm_before_start(engine: Engine, container: str, sandbox: Sandbox, scratch: Path) -> None:
    """Check a container that has been created, before any of a stranger's code has run in it.

    This starts Podman's monitor, which leaves a file in `scratch` if the container runs out of memory.
    """
    dropped = _dropped(engine.inspect(container, "HostConfig"))
    # Docker drops a limit that it cannot apply. Podman may keep it, but can make the group without starting.
    if not dropped and engine.is_podman and not engine.in_virtual_machine:
        engine.attempt("init", container, folder=str(scratch))
        dropped = _unapplied_in(container, engine.inspect(container, "State")["Pid"], is_local=True) or []
    _require_none(engine, dropped, sandbox)


def confirm_running(engine: Engine, container: str, pid: int, sandbox: Sandbox) -> None:
    """Check a running container's own control group."""
    unapplied = _unapplied_in(container, pid, is_local=engine.is_podman and not engine.in_virtual_machine)
    if unapplied is None and pid:
        _warn_once(f"{engine.name}'s containers cannot be seen from here, so their limits are not confirmed")
    _require_none(engine, unapplied or [], sandbox)


def unapplied_limits(membership: str, container: str, root: Path) -> list[str]:
    """The limits that no group of the container has, from the text of its process's `/proc/PID/cgroup`."""
    paths = paths_by_controller(membership)
    unapplied = []
    for name, (controller, version_1, version_2) in _FILES.items():
        top, file = (root / controller, version_1) if controller in paths else (root, version_2)
        group = PurePosixPath(paths.get(controller, paths.get("", "")))
        # With systemd, the process may be in a group below the one that has the limits.
        own = [each for each in (group, *group.parents) if container in str(each)]
        if not any(_is_a_limit(top / each / file) for each in own):
            unapplied.append(name)
    return unapplied


def _unapplied_in(container: str, pid: int, is_local: bool) -> list[str] | None:
    """The limits that a container lacks, or `None` if it has exited or runs in another kernel."""
    process = Path(f"/proc/{pid}")
    try:
        membership = (process / "cgroup").read_text()
        if not is_local and container not in membership:
            return None
        unapplied = unapplied_limits(membership, container, CGROUPS)
        # A process that has died has left its group.
        return None if "(zombie)" in (process / "status").read_text() else unapplied
    except OSError:
        return None


def _is_a_limit(file: Path) -> bool:
    try:
        return 0 < int(file.read_text().split()[0]) < _NO_LIMIT
    except (OSError, ValueError):
        return False


def _dropped(host_config: Mapping[str, Any]) -> list[str]:
    recorded = {
        "memory": host_config.get("Memory"),
        "CPU": host_config.get("NanoCpus") or host_config.get("CpuQuota"),
        "processes": host_config.get("PidsLimit"),
    }
    disabled = host_config.get("Cgroups") == "disabled"
    return [name for name, limit in recorded.items() if disabled or (limit or 0) <= 0]


def _require_none(engine: Engine, unapplied: list[str], sandbox: Sandbox) -> None:
    if not unapplied:
        return
    problem = f"{engine.name} will not limit a bot's {' or '.join(unapplied)} here"
    if sandbox.require_limits:
        raise MachineError(
            f"{problem}, so there is no sandbox; {MEND}. "
            "To play without these limits, set require_limits = false under [sandbox]"
        )
    _warn_once(f"{problem}, so one bot can slow or stop the others")


@functools.cache
def _warn_once(problem: str) -> None:
    _log.warning("warning: %s.", problem)
