"""An entry: one version of a bot in a league."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.records.label import Label
from arena.user_messages.errors import InputError
from arena.user_messages.text import one_line

LONGEST_NOTE = 200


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
    """SHA-256 of what was submitted: its files, with `bot.toml` and `requirements.txt`, and its options.

    It is the same on every machine, in the sandbox or not, whereas two builds need not give one image.
    """
    location: str
    """A reference bot's name, or else the name of its folder under `.arena/bots/`."""
    transport: str = "grpc"
    retired: bool = False
    deal_digest: str | None = None
    """Its `source_digest`, which goes into its match keys, so that a changed bot never meets old deals.

    It is `None` where the label alone keys the deals: for a reference bot under its own name, and for an
    entry that a release before 0.2.0 stored.
    """
    checked_rules: str | None = None
    """The rules under which it passed its check, as `--rule` takes them, if that is known."""
    note: str = ""
    """What its author said of it. Only they and the organiser see this."""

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


def checked_note(typed: str) -> str:
    """A note on a version, as one line that is safe to show."""
    if len(typed) > LONGEST_NOTE:
        raise InputError(
            f"a note may have {LONGEST_NOTE} characters, and this has {len(typed):,}; shorten it"
        )
    return one_line(typed)


def deal_digests(entries: Iterable[Entry]) -> dict[str, str]:
    """The `deal_digest` of each entry that has one, by label."""
    return {entry.label: entry.deal_digest for entry in entries if entry.deal_digest}


def statuses(entries: Sequence[Entry]) -> dict[Entry, str]:
    """Whether each version is `playing`, `replaced` or `retired`. A name's newest version must come last."""
    newest = {entry.name: entry for entry in entries}
    return {
        entry: "replaced" if newest[entry.name] is not entry else "retired" if entry.retired else "playing"
        for entry in entries
    }
