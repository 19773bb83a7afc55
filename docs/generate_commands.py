"""Writes commands.md, the reference of the commands, from their own help. `make manual` runs it."""

from pathlib import Path

import typer
from typer.cli import get_docs_for_click
from typer.main import get_group

from arena.cli.commands import COMMANDS, load_command
from arena.cli.main import app

NOTICE = "<!-- `make manual` writes this page from the help of the commands. Do not edit it. -->"


def command_reference() -> str:
    group = get_group(app)
    group.commands = {name: load_command(name) for name in COMMANDS}
    for name, (_, summary) in COMMANDS.items():
        group.commands[name].short_help = summary
    # Without this, each command's list would end with `--help`.
    context = typer.Context(group, help_option_names=[])
    page = get_docs_for_click(obj=group, ctx=context, name="arena", title="Commands")
    return f"{NOTICE}\n\n{page.strip()}\n"


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(command_reference(), encoding="utf-8")
