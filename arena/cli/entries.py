"""Entering bots in a league, and taking them out."""

from typing import Annotated

import typer

from arena.cli import options

commands = typer.Typer()


@commands.command()
def submit(
    context: typer.Context,
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A Python file, a folder, an image, or an archive from `docker save`."
        ),
    ],
    name: Annotated[
        str | None, typer.Option(metavar="N", help="Its name in the league. [default: from SOURCE]")
    ] = None,
    trusted: Annotated[
        bool,
        typer.Option(
            "--trusted", help="Run it as a local process, with no sandbox. It can read the league's secret."
        ),
    ] = False,
    build_args: options.BuildArgs = None,
    format_: options.Format = "table",
) -> None:
    """Check a bot, then enter it as that name's next version."""
    from arena.cli.terminal import show_either
    from arena.league.entries.submit import submit
    from arena.report.json.entries import submitted_json
    from arena.report.text.entries import submitted_text

    submitted = submit(options.league_folder(context), source, name, trusted, build_args or ())
    show_either(format_, submitted_json, submitted_text, source, submitted)
    if submitted.entry is None:
        raise typer.Exit(1)


@commands.command()
def bots(context: typer.Context, format_: options.Format = "table") -> None:
    """List the league's entries and their versions."""
    from arena.cli.terminal import say_json, show
    from arena.league.opening import open_league
    from arena.report.json.entries import entries_json
    from arena.report.text.entries import entries_text
    from arena.store.entries import all_entries

    with open_league(options.league_folder(context)) as league, league.database.reading() as session:
        entries = all_entries(session)
    if format_ == "json":
        say_json({"entries": entries_json(entries)})
    else:
        show(entries_text(entries))
