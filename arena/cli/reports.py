"""How a bot plays."""

from typing import Annotated

import typer

from arena.cli import options

commands = typer.Typer()


@commands.command()
def report(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="An entry of the league, such as ada or ada@2.")],
    format_: options.Format = "table",
) -> None:
    """Show how a bot bids, plays and fares, beside the league's average."""
    from arena.analysis.read_report import read_report
    from arena.cli.terminal import say_json
    from arena.league.opening import open_league
    from arena.report.text.bot_report import report_json, say_report

    with open_league(options.league_folder(context)) as league:
        found = read_report(league, bot)
    if format_ == "json":
        say_json(report_json(*found))
    else:
        say_report(*found)
