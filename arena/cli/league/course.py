"""Running a class: its roster, who is in and out, grades and feedback."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.actions.grades import settled_grades
from arena.actions.retiring import retire_bots
from arena.actions.upload_queue import settle_uploads
from arena.cli import options
from arena.cli.terminal import note, say, say_json, show, show_either
from arena.documents.course import FeedbackDocument
from arena.league.course import retiring
from arena.league.course.roster import known_roster, replace_roster
from arena.league.course.roster_file import read_roster
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.publishing.feedback_folders import write_feedback
from arena.publishing.site import republishing
from arena.report.csv_files import grades_csv, roster_csv
from arena.report.json.course import grades_json, roster_json
from arena.report.text.league.course import (
    grades_text,
    reinstated_text,
    retired_text,
    roster_change_text,
    roster_text,
)
from arena.user_messages.errors import InputError
from arena.user_messages.text import counted

_Names = Annotated[list[str], typer.Argument(metavar="NAME...", help="Bots' names, or ids from the roster.")]
_Format = Annotated[
    Literal["table", "json", "csv", "excel"],
    typer.Option("--format", help="How to print it. excel is CSV that Excel opens with its text unchanged."),
]


def roster(
    folder: Folder,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="CSV with id and name, and optionally email and bot."),
    ] = None,
    public_ids: Annotated[
        bool, typer.Option("--public-ids", help="Publish an entrant's id as the name of a bot that has none.")
    ] = False,
    owner: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT=ID", help="This bot or account belongs to this id. It may be repeated."),
    ] = None,
    format_: _Format = "table",
) -> None:
    """A file takes the place of any earlier roster."""
    if not file and (public_ids or owner):
        raise InputError("--public-ids and --owner apply to a roster's file; name it: arena roster FILE")
    owners = [each.partition("=")[::2] for each in owner or ()]
    given = read_roster(file) if file else None
    with open_league(folder, create=given is not None) as league:
        change = replace_roster(league, given, public_ids, owners) if given else None
    entrants = known_roster(league.folder)
    if format_ in ("csv", "excel"):
        _write_utf8(roster_csv(entrants, for_excel=format_ == "excel"))
    else:
        show_either(format_, roster_json, roster_text, entrants)
    if change:
        show(roster_change_text(change))


def grades(folder: Folder, format_: _Format = "csv") -> None:
    """It has a row for each entrant, with columns for each closed round."""
    with open_league(folder) as league:
        found, warnings = settled_grades(league)
    if format_ in ("csv", "excel"):
        _write_utf8(grades_csv(found, for_excel=format_ == "excel"))
    else:
        show_either(format_, grades_json, grades_text, found)
    for warning in warnings:
        note(warning)


def feedback(
    folder: Folder,
    into: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or one of earlier feedback.")],
    format_: options.Format = "table",
) -> None:
    """Each holds their check, report, logs and games."""
    with open_league(folder) as league:
        settle_uploads(league)
        folders = write_feedback(league, into)
    if format_ == "json":
        say_json(FeedbackDocument(folders=list(map(str, folders))))
    else:
        say(f"Wrote {counted(len(folders), 'folder')} in {into}. Send each entrant only their own.")


def retire(
    folder: Folder,
    names: _Names,
    disqualify: Annotated[bool, typer.Option("--disqualify", help="Refuse their submissions too.")] = False,
) -> None:
    with open_league(folder) as league, republishing(league):
        change = retire_bots(league, names, disqualify)
    show(retired_text(change, league.settings, disqualify))


def reinstate(folder: Folder, names: _Names) -> None:
    with open_league(folder) as league, republishing(league):
        change = retiring.reinstate(league, *names)
    show(reinstated_text(change, league.settings))


def _write_utf8(text: str) -> None:
    """Names are in any script, whatever the encoding of this terminal."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
