"""Running a class: its roster, who is in and out, grades and feedback."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.actions.extensions import extend_deadline
from arena.actions.grades import settled_grades
from arena.actions.retiring import retire_bots
from arena.actions.upload_queue import settle_uploads
from arena.cli import options
from arena.cli.terminal import note, show, show_document, show_either
from arena.documents.course import FeedbackDocument, RosterDocument
from arena.league.course import retiring
from arena.league.course.grades import current_grades
from arena.league.course.roster import known_roster, replace_roster
from arena.league.course.roster_file import read_class_list, read_roster
from arena.league.course.writing_marks import with_win_rates
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.publishing.feedback_folders import write_feedback
from arena.publishing.site import republishing
from arena.report.csv_files import gradebook_csv, grades_csv, roster_csv
from arena.report.json.course import grades_json
from arena.report.text.league.course import (
    gradebook_notes,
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
_Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="The code page of an old text file, such as windows-1252.")
]


def roster(
    folder: Folder,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="CSV, a workbook, or an export from Canvas or Moodle."),
    ] = None,
    encoding: _Encoding = "UTF-8",
    teams: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column of teams, if it is not headed team."),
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
    if not file and (public_ids or owner or teams):
        raise InputError("--public-ids, --owner and --teams apply to a file; name it: arena roster FILE")
    owners = [each.partition("=")[::2] for each in owner or ()]
    given = read_roster(file, encoding, teams) if file else None
    with open_league(folder, create=given is not None) as league:
        change = replace_roster(league, given, public_ids, owners) if given else None
    entrants = known_roster(league.folder)
    if format_ in ("csv", "excel"):
        _write_utf8(roster_csv(entrants, for_excel=format_ == "excel"))
    else:
        show_document(format_, RosterDocument.of(entrants=entrants), roster_text(entrants))
    if change:
        show(roster_change_text(change))


def extend(
    folder: Folder,
    until: Annotated[str, typer.Option(metavar="TIME", help="The new deadline, such as 2027-03-03T23:59.")],
    who: Annotated[list[str] | None, typer.Argument(metavar="[WHO]...", help="Ids, bots or teams.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Move the deadline in league.toml.")] = False,
    format_: options.Format = "table",
) -> None:
    """Work that came before it is on time, and goes into play."""
    with open_league(folder) as league, republishing(league):
        extension = extend_deadline(league, who or (), everyone, until)
    said = [f"The deadline for {', '.join(extension.bots) or 'everyone'} is now {extension.until}."]
    said += [f"{label} is on time now, and in play." for label in extension.entered]
    show_document(format_, extension, said)


def grades(
    folder: Folder,
    into: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Print this Canvas or Moodle export, with win rates added."),
    ] = None,
    round_: Annotated[
        str | None, typer.Option("--round", metavar="NAME", help="With --into, use this closed round.")
    ] = None,
    encoding: _Encoding = "UTF-8",
    format_: _Format = "csv",
) -> None:
    """It has a row for each entrant, with columns for each closed round."""
    if round_ is not None and not into:
        raise InputError("--round goes with --into FILE; without that, every round has its own columns")
    if into and format_ != "csv":
        raise InputError("--into prints the CSV that Canvas and Moodle import; leave out --format")
    export = read_class_list(into, encoding) if into else None
    with open_league(folder) as league:
        # Nothing that is waiting can change a closed round.
        found, warnings = (current_grades(league), []) if round_ else settled_grades(league)
    if export:
        _write_utf8(gradebook_csv(gradebook := with_win_rates(export, found, round_)))
        warnings = [*gradebook_notes(gradebook), *warnings]
    elif format_ in ("csv", "excel"):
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
    said = f"Wrote {counted(len(folders), 'folder')} in {into}. Send each entrant only their own."
    show_document(format_, FeedbackDocument(folders=list(map(str, folders))), [said])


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
