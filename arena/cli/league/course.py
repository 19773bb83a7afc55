"""Running a class: its roster, who is in and out, grades and feedback."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.cli import options

commands = typer.Typer()

_Names = Annotated[list[str], typer.Argument(metavar="NAME...", help="Bots' names, or ids from the roster.")]
_Format = Annotated[
    Literal["table", "json", "csv", "excel"],
    typer.Option("--format", help="How to print it. excel is CSV that Excel opens with its text unchanged."),
]


@commands.command()
def roster(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="CSV with id and name, and optionally email and bot."),
    ] = None,
    format_: _Format = "table",
) -> None:
    """Read the entrants from a file, in place of any earlier ones, or list them."""
    from arena.cli.terminal import show, show_either
    from arena.league.course.roster import known_entrants, replace_roster
    from arena.league.course.roster_file import read_roster
    from arena.league.opening import open_league
    from arena.report.course_csv import roster_csv
    from arena.report.json.course import roster_json
    from arena.report.text.league.course import roster_change_text, roster_text

    given = read_roster(file) if file else None
    with open_league(options.league_folder(context), create=given is not None) as league:
        change = replace_roster(league, given) if given else None
    entrants = known_entrants(league.folder)
    if format_ in ("csv", "excel"):
        _write_utf8(roster_csv(entrants, for_excel=format_ == "excel"))
    else:
        show_either(format_, roster_json, roster_text, entrants)
    if change:
        show(roster_change_text(change))


@commands.command()
def grades(context: typer.Context, format_: _Format = "csv") -> None:
    """Print a row for each entrant: their submission, rank and win rate, and each round's."""
    from arena.cli.terminal import show, show_either
    from arena.league.course.grades import current_grades
    from arena.league.opening import open_league
    from arena.report.course_csv import grades_csv
    from arena.report.json.course import grades_json
    from arena.report.text.league.course import grades_text, unsettled_text

    with open_league(options.league_folder(context)) as league:
        found = current_grades(league)
    if format_ in ("csv", "excel"):
        _write_utf8(grades_csv(found, for_excel=format_ == "excel"))
    else:
        show_either(format_, grades_json, grades_text, found)
    show(unsettled_text(found))


@commands.command()
def feedback(
    context: typer.Context,
    into: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or one of earlier feedback.")],
    format_: options.Format = "table",
) -> None:
    """Write a private folder for each entrant: their check, report, logs and games."""
    from arena.cli.terminal import say, say_json
    from arena.feedback_folders import write_feedback
    from arena.league.opening import open_league
    from arena.text import counted

    with open_league(options.league_folder(context)) as league:
        folders = write_feedback(league, into)
    if format_ == "json":
        say_json({"folders": list(map(str, folders))})
    else:
        say(f"Wrote {counted(len(folders), 'folder')} in {into}. Send each entrant only their own.")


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
    from arena.report.text.league.course import retired_text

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
    from arena.report.text.league.course import reinstated_text

    with open_league(options.league_folder(context)) as league:
        change = retiring.reinstate(league, *names)
        if league.published.exists():
            publish(league)
    show(reinstated_text(change, league.settings))


def _write_utf8(text: str) -> None:
    """Names are in any script, whatever the encoding of this terminal."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
