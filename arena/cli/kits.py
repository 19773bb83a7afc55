"""Starting a new bot."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def new_bot(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: Annotated[
        str, typer.Option("--lang", metavar="L", help="python, typescript, go, rust, java or cpp.")
    ] = "python",
) -> None:
    """Write a starter bot that already plays."""
    from arena.bots.sources.kits import write_kit
    from arena.bots.sources.naming import written_as_path
    from arena.cli.terminal import say

    strategy, bot = write_kit(folder, language), written_as_path(folder)
    say(f"Wrote a bot that already plays. Its strategy is in {strategy}.")
    say(f"Play it:   arena match {bot} greedy")
    say(f"Enter it:  arena submit {bot} --trusted && arena run-league")
