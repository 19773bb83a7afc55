"""Writes commands.md, the reference of the commands, from their own help. `make manual` runs it."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import typer
from typer.main import get_group

from arena.cli.commands import COMMANDS, load_command
from arena.cli.main import app

NOTICE = "<!-- `make manual` writes this page from the help of the commands. Do not edit it. -->"
FEWEST_SHARING = 3


class Option(NamedTuple):
    flag: str
    usage: str
    meaning: str


def command_reference() -> str:
    commands = {name: load_command(name) for name in COMMANDS}
    options = {name: _described(command, "option") for name, command in commands.items()}
    shared = _shared(option for each in options.values() for option in each)
    arena = get_group(app)
    blocks = [NOTICE, "# Commands", arena.help or "", "`arena [OPTIONS] COMMAND`"]
    blocks += [_listed(_described(arena, "option")), _contents()]
    blocks += ["## Shared options", "Each command below names those that it takes.", _listed(shared)]
    for name, command in commands.items():
        blocks += [f"## {name}", f"`{_usage(name, command)}`", command.help]
        own = [option for option in options[name] if option not in shared]
        blocks.append(_listed([*_described(command, "argument"), *own]))
        if flags := [f"`{option.flag}`" for option in options[name] if option in shared]:
            blocks.append(f"[Shared options](#shared-options): {', '.join(flags)}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _contents() -> str:
    rows = [f"| [{name}](#{name}) | {summary} |" for name, (_, summary) in COMMANDS.items()]
    return "\n".join(["| Command | Use it to |", "|---|---|", *rows])


def _shared(options: Iterable[Option]) -> list[Option]:
    """The options that several commands have. Of two meanings of one flag, only the more common is shared."""
    by_flag: dict[str, Option] = {}
    for option, count in Counter(options).most_common():
        if count >= FEWEST_SHARING:
            by_flag.setdefault(option.flag, option)
    return sorted(by_flag.values())


def _described(command: Any, kind: str) -> list[Option]:
    described = []
    for parameter in command.params:
        if parameter.param_type_name == kind and (help_ := parameter.get_help_record(typer.Context(command))):
            usage = help_[0] if kind == "option" else _argument_name(parameter)
            meaning = help_[1] if kind == "option" else parameter.help
            if meaning:
                described.append(Option(parameter.opts[0], usage, _with_plain_ranges(meaning)))
    return described


def _with_plain_ranges(meaning: str) -> str:
    meaning = re.sub(r"(\d+)<=x<=(\d+)", lambda match: f"{int(match[1]):,} to {int(match[2]):,}", meaning)
    return " ".join(re.sub(r"x>=(\d+)", r"\1 or more", meaning).split())


def _argument_name(argument: Any) -> str:
    name = (argument.metavar or argument.name).upper().strip("[].")
    return f"{name}..." if argument.nargs == -1 else name


def _usage(name: str, command: Any) -> str:
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    shown = [_argument_name(each) if each.required else f"[{_argument_name(each)}]" for each in arguments]
    return " ".join(["arena", name, *shown])


def _listed(options: Iterable[Option]) -> str:
    return "\n".join(f"- `{option.usage}`: {option.meaning}" for option in options)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(command_reference(), encoding="utf-8")
