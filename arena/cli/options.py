"""Options that several commands share."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from arena.bots.entry import Entry
from arena.bots.sources.resolver import BotResolver
from arena.execution.limits import MAX_BOARDS, MAX_BOARDS_EACH, MAX_JOBS, MAX_MEMORY_MB, MAX_MS
from arena.league.folder import Folder
from arena.league.settings import Settings
from arena.protocol.limits import MAX_TABLES
from arena.referee.clock import Clock


def _not_blank(value: str | None) -> str | None:
    if value is not None and not value.strip():
        raise typer.BadParameter("it is empty")
    return value


def _address(value: str) -> str:
    host, _, port = value.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise typer.BadParameter(f"write '{value}' as HOST:PORT, such as 127.0.0.1:50051")
    return value


Format = Annotated[Literal["table", "json"], Option("--format", help="How to print the result.")]
Rule = Annotated[
    list[str] | None,
    Option("--rule", metavar="KEY=VALUE", help="Change any rule, such as bidding=whiz. It can be repeated."),
]
Partnerships = Annotated[
    Literal["twins", "mixed", "teams"] | None, Option(help="Who partners whom. [default: twins]")
]
Boards = Annotated[
    int | None,
    Option(metavar="N", min=1, max=MAX_BOARDS, help="Boards in a match; each is two games. [default: 100]"),
]
BoardsEach = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=MAX_BOARDS_EACH,
        help="On a ladder: boards for an average entry. [default: 300]",
    ),
]
Seed = Annotated[
    str | None,
    Option(metavar="S", callback=_not_blank, help="Any text. It fixes the deals. [default: random]"),
]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, max=MAX_JOBS, help="Workers. [default: one to a core]")
]
MemoryMb = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=MAX_MEMORY_MB,
        help="The most memory that all bots together may use. [default: most of what is free]",
    ),
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
Tables = Annotated[
    int, Option(metavar="N", min=1, max=MAX_TABLES, help="The most games put to a bot process at once.")
]
MoveMs = Annotated[
    int | None, Option(metavar="MS", min=1, max=MAX_MS, help="Time for each turn. [default: 100]")
]
ReserveMs = Annotated[
    int | None, Option(metavar="MS", min=0, max=MAX_MS, help="Spare time for slow turns. [default: 5000]")
]
Dockerfile = Annotated[
    bool,
    Option("--dockerfile", help="Make its container by its own Dockerfile, which is built with no limits."),
]
BuildArgs = Annotated[
    list[str] | None, Option("--build-arg", metavar="NAME=VALUE", help="Passed to the build of --dockerfile.")
]
Listen = Annotated[
    str, Option(metavar="HOST:PORT", callback=_address, help="Where `attach` waits. Port 0 is any free one.")
]
Partner = Annotated[str | None, Option(metavar="BOT", help="Both sides get this partner in place of a twin.")]
Record = Annotated[
    Path | None, Option(metavar="FILE", dir_okay=False, help="Write the games here, as JSON Lines.")
]
RecordToRead = Annotated[
    Path | None,
    Option(metavar="FILE", help="Look in this file, from --record or `arena export`. [default: the league]"),
]
Round = Annotated[
    str | None,
    Option("--round", metavar="NAME", callback=_not_blank, help="As it was when this round closed."),
]

LOOPBACK = "127.0.0.1:0"


@dataclass(frozen=True, slots=True)
class BotRunning:
    """The options that say how a command outside a league's run builds and times its bots."""

    folder: Folder
    move_ms: MoveMs = None
    reserve_ms: ReserveMs = None
    no_clock: Annotated[
        bool, Option("--no-clock", help="Switch the time limits off, for a bot in a debugger.")
    ] = False
    sandbox: Annotated[
        bool, Option("--sandbox", help="Build files and folders into containers, and run them there.")
    ] = False
    dockerfile: Dockerfile = False
    build_args: BuildArgs = None

    def clock(self) -> Clock:
        """The default clock, with these options' changes."""
        times = {"move_ms": self.move_ms, "reserve_ms": self.reserve_ms}
        return Clock(**{name: ms for name, ms in times.items() if ms is not None}, running=not self.no_clock)

    def league_settings(self) -> tuple[Settings, Clock]:
        """The folder's settings and clock, with these options' changes."""
        changes = {"clock.move_ms": self.move_ms, "clock.reserve_ms": self.reserve_ms}
        _, settings = self.folder.read_settings(changes)
        return settings, replace(settings.clock.resolved(), running=not self.no_clock)

    def resolver(self, listen: str = LOOPBACK) -> BotResolver:
        """Names mean the entries of the league in the `-C` folder, if there is one."""
        _, settings = self.folder.read_settings()
        dockerfiles = self.dockerfile or settings.sandbox.dockerfiles
        return BotResolver(
            settings.sandbox.model_copy(update={"dockerfiles": dockerfiles}),
            self._find_entry,
            self.folder.bots_folder,
            self.sandbox or self.dockerfile,
            self.build_args or (),
            listen,
            settings.runtimes,
        )

    def _find_entry(self, typed: str) -> Entry:
        from arena.league.course.entrants import find_entry_in  # Most matches need no database.

        return find_entry_in(self.folder, typed)
