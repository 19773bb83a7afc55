"""How much memory a bot's processes have used, and how much this machine has to give."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import psutil

_MB = 2**20
_SHARE_FOR_BOTS = 0.8
# The limit of the control group that the arena itself runs in, as in a container: version 2, then 1.
_OWN_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")
_KERNEL_COUNTS = Path("/proc/vmstat")


def default_memory_mb() -> int:
    """The memory that bots may use by default: most of what is free, leaving some for other programs."""
    free = psutil.virtual_memory().available
    for file in _OWN_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # With no limit, the file is missing or says "max".
            free = min(free, int(file.read_text()))
    return int(_SHARE_FOR_BOTS * free / _MB)


def count_memory_kills() -> int:
    """How many processes Linux has killed for want of memory since it started. Elsewhere it is 0."""
    with contextlib.suppress(OSError, IndexError):
        return int(_KERNEL_COUNTS.read_text().partition("\noom_kill ")[2].split()[0])
    return 0


class ProcessTree:
    """This machine's processes at one moment."""

    def __init__(self) -> None:
        self._children: defaultdict[int, list[int]] = defaultdict(list)
        for process in psutil.process_iter(["ppid"]):
            if process.pid != process.info["ppid"]:
                self._children[process.info["ppid"]].append(process.pid)

    def peak_mb(self, pids: Iterable[int]) -> float:
        """The resident memory of these processes and all below them, each at its highest."""
        family = list(pids)
        for pid in family:
            family += self._children[pid]
        return sum(map(_peak_bytes, set(family))) / _MB


def _peak_bytes(pid: int) -> int:
    """A process's peak memory on Linux, its present memory elsewhere, and 0 once it has ended."""
    try:
        if not psutil.LINUX:
            return int(psutil.Process(pid).memory_info().rss)
        _, found, rest = Path(f"/proc/{pid}/status").read_bytes().partition(b"\nVmHWM:")
        return 1024 * int(rest.split()[0]) if found else 0
    except (OSError, psutil.Error):
        return 0
