"""The options that `match`, `compare` and `tune` share, and what they stand for."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from arena.bots.program import LogOptions, NamedProgram, with_options
from arena.bots.sources.resolver import BotResolver
from arena.cli.terminal import note
from arena.league.folder import Folder
from arena.rules.ruleset import Rules
from arena.rules.typed_rules import written_value
from arena.user_messages.errors import InputError

By = Annotated[
    Literal["games", "hands"],
    Option(help="Count whole games, or weigh each hand at two tables, which is quicker for close bots."),
]
Against = Annotated[
    str | None, Option(metavar="BOT", help="Both play this third bot, on the same deals, and not each other.")
]
OptionsOfA = Annotated[
    list[str] | None, Option("--option-a", metavar="NAME=VALUE", help="Set an option of the first bot.")
]
OptionsOfB = Annotated[
    list[str] | None, Option("--option-b", metavar="NAME=VALUE", help="Set an option of the second bot.")
]
BotOptions = Annotated[
    list[str] | None, Option("--option", metavar="NAME=VALUE", help="Set one of the [options] of bot.toml.")
]
LogDir = Annotated[
    Path | None, Option(metavar="DIR", file_okay=False, help="Keep each bot process's output in a file here.")
]
Trace = Annotated[bool, Option("--trace", help="Keep each process's messages too, in --log-dir.")]


def bot_finder(
    resolver: BotResolver, log_dir: Path | None, trace: bool, plays_copies: bool = True
) -> Callable[[str, Sequence[str] | None], NamedProgram]:
    """Gives a function from a `BOT` and its options, as typed, to its label and program.

    With `plays_copies`, a file or folder plays from a copy, so that edits do not reach a long match.
    """
    if trace and log_dir is None:
        raise InputError("--trace needs a folder to write in; add --log-dir DIR")
    if log_dir:
        log_dir.mkdir(parents=True, exist_ok=True)
    logs = LogOptions(log_dir.absolute(), trace) if log_dir else None
    resolve = cache(replace(resolver, plays_copies=plays_copies).resolve)

    def find(typed: str, options: Sequence[str] | None) -> NamedProgram:
        label, program = with_options(*resolve(typed), options or ())
        return label, replace(program, logs=logs)

    return find


def note_other_rules(folder: Folder, rules: Rules) -> None:
    """In a league's folder, say so if these are not its rules, and how to ask for those."""
    section = folder.read_settings()[1].rules
    if not folder.has_league or section.resolved() == rules:
        return
    flags = ["--rules", section.preset]
    for name, value in section.model_dump(exclude={"preset"}, exclude_none=True).items():
        flags += ["--rule", f"{name}={written_value(value)}"]
    note(f"These games do not use the rules in {folder.settings_file}. For those, give: {shlex.join(flags)}")
