"""The measured memory and time of one process of a bot."""

from dataclasses import dataclass, replace

from arena.protocol.limits import MAX_TABLES


@dataclass(frozen=True, slots=True)
class Cost:
    memory_mb: float
    """The most that any one process has used, with its children."""
    start_seconds: float
    hand_seconds: float | None = None
    """One seat's thinking over a hand, or `None` if the bot has not yet played one."""
    request_seconds: float = 0.0
    """What a request takes however few its turns are. It is not part of `hand_seconds`."""
    max_tables: int = MAX_TABLES

    def after(self, earlier: "Cost | None") -> "Cost":
        """Merge with an earlier measurement: keep the higher memory, and any times that this one lacks."""
        if earlier is None:
            return self
        newest = replace(earlier, start_seconds=self.start_seconds) if self.hand_seconds is None else self
        return replace(newest, memory_mb=max(self.memory_mb, earlier.memory_mb))
