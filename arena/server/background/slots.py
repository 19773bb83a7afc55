"""Dividing the machine between playing, and building and checking uploads."""

from dataclasses import dataclass

from arena.bots.sandbox.limits import Sandbox
from arena.rules.seats import SEATS


@dataclass(frozen=True, slots=True)
class Slots:
    playing_jobs: int
    playing_memory_mb: int | None
    """`None` is no limit, on a cluster."""
    take_turns: bool
    """Whether play must stop while an upload is built and checked."""
    cluster: str | None = None


def divide(jobs: int, memory_mb: int, sandbox: Sandbox, cluster: str | None) -> Slots:
    """One job, and the memory that a build may use, are kept for uploads if play can spare them."""
    if cluster:
        return Slots(jobs, None, False, cluster)
    rest = memory_mb - max(sandbox.build_memory_mb, sandbox.memory_mb)
    if jobs == 1 or rest < len(SEATS) * sandbox.memory_mb:
        return Slots(max(1, jobs - 1), memory_mb, True)
    return Slots(jobs - 1, rest, False)
