"""The options that `match`, `compare` and `tune` share, and what they stand for."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from typer import Option

from arena.bots.program import LogOptions, NamedProgram, with_options
from arena.bots.sources.resolver import BotResolver
from arena.cli import options
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note
from arena.execution.units import Terms
from arena.league.folder import Folder
from arena.matches.match import OneOffMatch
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
_OptionsOfA = Annotated[
    list[str] | None, Option("--option-a", metavar="NAME=VALUE", help="Set an option of the first bot.")
]
_OptionsOfB = Annotated[
    list[str] | None, Option("--option-b", metavar="NAME=VALUE", help="Set an option of the second bot.")
]
BotOptions = Annotated[
    list[str] | None, Option("--option", metavar="NAME=VALUE", help="Set one of the [options] of bot.toml.")
]
_LogDir = Annotated[
    Path | None, Option(metavar="DIR", file_okay=False, help="Keep each bot process's output in a file here.")
]
BotFinder: TypeAlias = Callable[[str, Sequence[str] | None], NamedProgram]
"""A function from a `BOT` and its options, as typed, to its label and program."""


@dataclass(frozen=True, slots=True)
class BotLogging:
    log_dir: _LogDir = None
    trace: Annotated[bool, Option("--trace", help="Keep each process's messages too, in --log-dir.")] = False

    def bot_finder(self, resolver: BotResolver, plays_copies: bool = True) -> BotFinder:
        """With `plays_copies`, a file or folder plays from a copy, so that no edit reaches a long match."""
        if self.trace and self.log_dir is None:
            raise InputError("--trace needs a folder to write in; add --log-dir DIR")
        if self.log_dir:
            self.log_dir.mkdir(parents=True, exist_ok=True)
        logs = LogOptions(self.log_dir.absolute(), self.trace) if self.log_dir else None
        resolve = cache(replace(resolver, plays_copies=plays_copies).resolve)

        def find(typed: str, values: Sequence[str] | None) -> NamedProgram:
            label, program = with_options(*resolve(typed), values or ())
            return label, replace(program, logs=logs)

        return find


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchOptions:
    """The options that `match` and `compare` share."""

    rules: RuleOptions
    seed: options.Seed = None
    partner: options.Partner = None
    option_a: _OptionsOfA = None
    option_b: _OptionsOfB = None
    record: options.Record = None
    logging: BotLogging
    running: options.BotRunning
    listen: options.Listen = options.LOOPBACK
    jobs: options.Jobs = None
    memory_mb: options.MemoryMb = None

    def match(self, a: str, b: str, against: str | None, tables: int) -> OneOffMatch:
        resolver = self.running.resolver(self.listen)
        terms = Terms(self.rules.chosen(), self.running.clock(), resolver.sandbox, tables)
        find = self.logging.bot_finder(resolver)
        sides = find(a, self.option_a), find(b, self.option_b)
        partner, third = (None if bot is None else find(bot, ()) for bot in (self.partner, against))
        match = OneOffMatch.between(sides, partner, third, terms, self.seed, self.memory_mb)
        note_other_rules(self.running.folder, terms.rules)
        return match


def note_other_rules(folder: Folder, rules: Rules) -> None:
    """In a league's folder, say so if these are not its rules, and how to ask for those."""
    section = folder.read_settings()[1].rules
    if not folder.has_league or section.resolved() == rules:
        return
    flags = ["--rules", section.preset]
    for name, value in section.model_dump(exclude={"preset"}, exclude_none=True).items():
        flags += ["--rule", f"{name}={written_value(value)}"]
    ours, theirs = asdict(rules), asdict(section.resolved())
    differences = ", ".join(
        f"{name} is {written_value(ours[name])} here and {written_value(value)} there"
        for name, value in theirs.items()
        if value != ours[name]
    )
    note(
        f"These games do not use the rules in {folder.settings_file}: {differences}. "
        f"For those, leave out your own options on the rules, and give: {shlex.join(flags)}"
    )
