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


def divide(jobs: int, memory_mb: int, sandbox: Sandbox, cluster: str | None) -> Slots:
    """Keep one job and one build's memory for uploads, if that leaves enough for play."""
    if cluster:
        return Slots(jobs, None, False, cluster)
    rest = memory_mb - max(sandbox.build_memory_mb, sandbox.memory_mb)
    if jobs == 1 or rest < len(SEATS) * sandbox.memory_mb:
        return Slots(max(1, jobs - 1), memory_mb, True)
    return Slots(jobs - 1, rest, False)
