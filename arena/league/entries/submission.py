"""What is sent to a league, and what comes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TypeAlias

from arena.bots.entry import Entry
from arena.bots.sources.finding_the_bot import without_login
from arena.matches.check import CheckReport

Route: TypeAlias = Literal["typed", "bulk", "upload"]
Stage: TypeAlias = Literal["building", "checking"]


@dataclass(frozen=True, slots=True)
class Submission:
    source: str
    name: str | None = None
    """`None` takes the name from the source."""
    trusted: bool = False
    build_args: Sequence[str] = ()
    route: Route = "typed"
    """How it arrived, which decides what `source` may be.

    `typed` is any `SOURCE`. `bulk` is a file or folder. `upload` is a file or folder of source, and
    its Dockerfile is never built.
    """
    received: datetime = field(default_factory=lambda: datetime.now(UTC))
    is_time_given: bool = False
    """Whether the organiser said when it was handed in. If not, `received` is when the arena got it."""
    accept_late: bool = False
    extension: datetime | None = None
    """Its entrant's extension. `submit` looks that up."""
    is_marked_late: bool = False
    """Whether the name of its file says that it was late."""
    other_files: Sequence[str] = ()
    """The rest of its files, where a course's site gives each as a download of its own."""
    refusal: str | None = None
    """Why it cannot be entered, if that is known before it is read."""
    options: Sequence[str] = ()
    """Values for its options, as they are typed: `depth=4`."""
    dockerfile: bool = False
    """Whether to build its Dockerfile even if the league's settings do not say so."""
    note: str = ""
    """The author's note on this version."""

    @property
    def shown_as(self) -> str:
        """What messages call it. An entrant is not shown the organiser's folders."""
        return without_login(self.source) if self.route == "typed" else Path(self.source).name


@dataclass(frozen=True, slots=True)
class Submitted:
    name: str
    entry: Entry | None = None
    """The entry, or `None` if it was refused."""
    check: CheckReport | None = None
    """`None` if it was refused before its check, or if this content is already the name's newest version."""
    reason: str | None = None
    """Why it was refused, in one line."""
    details: str = ""
    """The end of what its build or its bot printed, if it was refused."""
    replaced: Entry | None = None
    """The version that it takes the place of."""
    replaced_source: str | None = None
    """Where that version came from, if that is known and is somewhere else."""
    identical_to: Sequence[str] = ()
    """The names of the other entries in play that have the same content."""
    commit: str | None = None
    packages: Sequence[str] = ()
    """The pinned Python packages, such as `six==1.17.0`."""
    notes: Sequence[str] = ()
    """What was left out of it or assumed about it."""
    is_late: bool = False
    is_waiting: bool = False
    """Whether it passed its check and is kept, but is out of play for being late."""
    is_superseded: bool = False
    """Whether it was left out because its entrant handed in other work after it, or was retired."""
