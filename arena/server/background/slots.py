"""Dividing the machine between playing, and building and checking uploads."""

from dataclasses import dataclass

from arena.bots.sandbox.limits import Sandbox
from arena.rules.seats import SEATS


@dataclass(frozen=True, slots=True)
class Slots:
    playing_jobs: int
    playing_memory_mb: int | None
    """The most memory that playing bots may use, or `None` on a cluster."""
    take_turns: bool
    """Whether play must stop while an upload is built and checked."""
    cluster: str | None = None

    @property
    def local_jobs(self) -> int:
        """The jobs for challenges and reviews, which never go to a cluster."""
        return 1 if self.cluster else self.playing_jobs


def divide(
    jobs: int, memory_mb: int, sandbox: Sandbox, cluster: str | None, has_tables: bool = False
) -> Slots:
    """Keep a job and a build's memory for uploads, and memory for people's tables, if enough is left."""
    if cluster:
        return Slots(jobs, None, False, cluster)
    rest = memory_mb - max(sandbox.build_memory_mb, sandbox.memory_mb)
    if jobs == 1 or rest < len(SEATS) * sandbox.memory_mb:
        return Slots(max(1, jobs - 1), memory_mb, True)
    if has_tables and rest - peoples_memory_mb(sandbox) >= len(SEATS) * sandbox.memory_mb:
        rest -= peoples_memory_mb(sandbox)
    return Slots(jobs - 1, rest, False)


def peoples_memory_mb(sandbox: Sandbox) -> int:
    """What the bots at people's tables may use together: enough for three of the largest."""
    return (len(SEATS) - 1) * max(sandbox.memory_mb, Sandbox().memory_mb)
