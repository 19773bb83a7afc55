"""Running a class: its roster, who is in and out, grades and feedback."""

from typing import Annotated

import typer

from arena.cli import options

commands = typer.Typer()

_Names = Annotated[list[str], typer.Argument(metavar="NAME...", help="Bots' names, or ids from the roster.")]


@commands.command()
def retire(
    context: typer.Context,
    names: _Names,
    disqualify: Annotated[bool, typer.Option("--disqualify", help="Refuse their submissions too.")] = False,
) -> None:
    """Take bots out of play and out of the ratings."""
    from arena.cli.terminal import show
    from arena.league.course import retiring
    from arena.league.opening import open_league
    from arena.publishing import publish
    from arena.report.text.course import retired_text

    with open_league(options.league_folder(context)) as league:
        change = retiring.retire(league, *names, disqualify=disqualify)
        if league.published.exists():
            publish(league)
    show(retired_text(change, league.settings, disqualify))


@commands.command()
def reinstate(context: typer.Context, names: _Names) -> None:
    """Bring back retired or disqualified bots."""
    from arena.cli.terminal import show
    from arena.league.course import retiring
    from arena.league.opening import open_league
    from arena.publishing import publish
    from arena.report.text.course import reinstated_text

    with open_league(options.league_folder(context)) as league:
        change = retiring.reinstate(league, *names)
        if league.published.exists():
            publish(league)
    show(reinstated_text(change, league.settings))
