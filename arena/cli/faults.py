"""A bot's faults and output."""

from typing import Annotated

import typer

from arena.cli import options
from arena.limits import MAX_BOARDS

commands = typer.Typer()


@commands.command()
def logs(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="An entry, such as ada or ada@2.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, max=MAX_BOARDS, help="The most faults of each kind to show.")
    ] = 3,
    format_: options.Format = "table",
) -> None:
    """Show a bot's faults and output, to send to its author."""
    from arena.cli.terminal import say_json
    from arena.league.opening import open_league
    from arena.report.text.logs import logs_json, read_logs, say_logs

    with open_league(options.league_folder(context)) as league:
        found = read_logs(league, bot, limit)
    if format_ == "json":
        say_json(logs_json(found))
    else:
        say_logs(found)
