"""An entry: one version of a bot in a league."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import InputError
from arena.records.label import Label


@dataclass(frozen=True, slots=True)
class Entry:
    """One version of a bot, pinned to its content."""

    name: str
    version: int
    kind: str
    """`reference`, `trusted` or `image`."""
    digest: str
    """SHA-256 of the image or files that are run."""
    source_digest: str
    """SHA-256 of what was submitted. Building one folder twice need not give the same image."""
    location: str
    """A reference bot's name, or else the name of its folder under `.arena/bots/`."""
    transport: str = "grpc"
    retired: bool = False

    @property
    def pruned(self) -> bool:
        """Whether `prune` has freed its files, so that it can never play again."""
        return not self.location

    @property
    def label(self) -> str:
        return str(Label(self.name, self.version))

    def require_files(self) -> None:
        if self.pruned:
            raise InputError(
                f"the files of {self.label} were freed by `arena prune`; submit its source again"
            )


def statuses(entries: Sequence[Entry]) -> dict[Entry, str]:
    """Whether each version is `playing`, `replaced` or `retired`. A name's newest version must come last."""
    newest = {entry.name: entry for entry in entries}
    return {
        entry: "replaced" if newest[entry.name] is not entry else "retired" if entry.retired else "playing"
        for entry in entries
    }
