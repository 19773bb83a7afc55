"""A container's control group: how much CPU it has used, and freezing it."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")


@dataclass(frozen=True, slots=True)
class Cgroup:
    """A control group of version 1 or 2. The names of its files tell which."""

    usage: Path
    freezer: Path

    @staticmethod
    def of_container(container_id: str, pid: int) -> "Cgroup | None":
        """A container's group, or `None` if it has exited or the engine runs it in another kernel."""
        try:
            return Cgroup.from_membership(Path(f"/proc/{pid}/cgroup").read_text(), container_id, CGROUPS)
        except OSError:
            return None

    @staticmethod
    def from_membership(membership: str, container_id: str, root: Path) -> "Cgroup | None":
        """The container's group, from the text of its process's `/proc/PID/cgroup`.

        A pid from an engine in a virtual machine is some other process here, so a path must hold the id.
        """
        paths = {each: path for each, path in paths_by_controller(membership).items() if container_id in path}
        if "cpuacct" in paths and "freezer" in paths:
            return Cgroup(
                root / "cpuacct" / paths["cpuacct"] / "cpuacct.usage",
                root / "freezer" / paths["freezer"] / "freezer.state",
            )
        if "" in paths:
            return Cgroup(root / paths[""] / "cpu.stat", root / paths[""] / "cgroup.freeze")
        return None

    @property
    def can_freeze(self) -> bool:
        return os.access(self.freezer, os.W_OK)

    def cpu_seconds(self) -> float:
        words = self.usage.read_text().split()
        if self.usage.name == "cpuacct.usage":
            return int(words[0]) / 1e9
        return int(words[words.index("usage_usec") + 1]) / 1e6

    def set_frozen(self, frozen: bool) -> None:
        states = ("THAWED", "FROZEN") if self.freezer.name == "freezer.state" else ("0", "1")
        with contextlib.suppress(OSError):  # The group goes when the container exits.
            self.freezer.write_text(states[frozen])


def paths_by_controller(membership: str) -> dict[str, str]:
    """A process's groups, from the text of its `/proc/PID/cgroup`. Version 2 names no controller."""
    lines = (line.split(":", 2) for line in membership.splitlines())
    return {each: path.lstrip("/") for _, controllers, path in lines for each in controllers.split(",")}


def thaw(container_ids: Sequence[str]) -> None:
    """Unfreeze containers. Under version 1 the engine cannot kill one that we have frozen."""
    for file in Path("/proc").glob("[0-9]*/cgroup"):
        with contextlib.suppress(OSError):
            membership = file.read_text()
            for container_id in container_ids:
                if container_id in membership and (
                    group := Cgroup.from_membership(membership, container_id, CGROUPS)
                ):
                    group.set_frozen(False)
