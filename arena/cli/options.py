"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from arena.bots.entry import Entry
from arena.bots.sources.resolver import BotResolver
from arena.execution.limits import MAX_BOARDS, MAX_JOBS, MAX_MEMORY_MB, MAX_MS
from arena.league.folder import Folder
from arena.protocol.limits import MAX_TABLES
from arena.referee.clock import Clock
from arena.rules.ruleset import MAX_HANDS, MAX_TARGET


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
Preset = Annotated[
    Literal["classic", "low-club"] | None, Option("--rules", help="The rule set. [default: classic]")
]
Target = Annotated[int | None, Option(metavar="N", min=1, max=MAX_TARGET, help="The score that ends a game.")]
MaxHands = Annotated[int | None, Option(metavar="N", min=1, max=MAX_HANDS, help="The most hands in a game.")]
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
NoClock = Annotated[bool, Option("--no-clock", help="Switch the time limits off, for a bot in a debugger.")]
InSandbox = Annotated[
    bool, Option("--sandbox", help="Build files and folders into containers, and run them there.")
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
Round = Annotated[
    str | None,
    Option("--round", metavar="NAME", callback=_not_blank, help="As it was when this round closed."),
]

LOOPBACK = "127.0.0.1:0"


def league_folder(context: typer.Context) -> Folder:
    return Folder(context.obj)


def chosen_clock(move_ms: int | None, reserve_ms: int | None, no_clock: bool = False) -> Clock:
    return Clock(**_given(move_ms=move_ms, reserve_ms=reserve_ms), running=not no_clock)


def _given(**options: int | None) -> dict[str, int]:
    return {name: value for name, value in options.items() if value is not None}


def bot_resolver(
    context: typer.Context, in_sandbox: bool, dockerfile: bool, build_args: list[str] | None, listen: str
) -> BotResolver:
    """Names mean the entries of the league in the `-C` folder, if there is one."""
    folder = league_folder(context)

    def find_entry(typed: str) -> Entry:
        from arena.league.course.entrants import find_entry_in  # Most matches need no database.

        return find_entry_in(folder, typed)

    _, settings = folder.read_settings()
    sandbox = settings.sandbox.model_copy(update={"dockerfiles": dockerfile or settings.sandbox.dockerfiles})
    return BotResolver(
        sandbox,
        find_entry,
        folder.bots_folder,
        in_sandbox or dockerfile,
        build_args or (),
        listen,
        settings.runtimes,
    )
