"""Entering bots in a league, and taking them out."""

from dataclasses import replace
from typing import Annotated

import typer

from arena.bots.entry import checked_note
from arena.cli import match_options, options
from arena.cli.serving import submit_to
from arena.cli.terminal import note, say_json, show_either
from arena.league.entries.bulk import submissions_in, submit_each, with_later_twins
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit_typed
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.times import read_time
from arena.report.json.entries import bots_json, bulk_json, submitted_json, unread_json
from arena.report.text.league.entries import bulk_text, entries_text, progress_line, submitted_text
from arena.store.entries import all_entries, times_entered
from arena.user_messages.errors import InputError, RejectedError


def submit(
    folder: Folder,
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A folder, a Python file, a zip or tar, git+URL[@REF], an image, or a saved image.",
        ),
    ],
    name: Annotated[
        str | None, typer.Option(metavar="N", help="Its name in the league. [default: from SOURCE]")
    ] = None,
    message: Annotated[
        str,
        typer.Option(
            "--message", "-m", metavar="TEXT", help="A private note on this version.", show_default=False
        ),
    ] = "",
    each: Annotated[
        bool, typer.Option("--each", help="SOURCE is a folder, and each child of it is one entrant's bot.")
    ] = False,
    trusted: Annotated[
        bool,
        typer.Option(
            "--trusted", help="Run it as a local process, with no sandbox. It can read the league's secret."
        ),
    ] = False,
    option: match_options.BotOptions = None,
    dockerfile: options.Dockerfile = False,
    build_args: options.BuildArgs = None,
    submitted_at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="When it was handed in, such as 2027-03-01T18:30. [default: now]"),
    ] = None,
    accept_late: Annotated[
        bool, typer.Option("--accept-late", help="Let it play even if it is late.")
    ] = False,
    to: Annotated[
        str | None, typer.Option(metavar="URL", help="Upload it to this server, and wait for its verdict.")
    ] = None,
    format_: options.Format = "table",
) -> None:
    if trusted and dockerfile:
        raise InputError("--dockerfile makes a container, and --trusted runs with none; give only one")
    if to is not None:
        local = {"--name": name, "--each": each, "--trusted": trusted, "--option": option}
        local |= {"--build-arg": build_args, "--submitted-at": submitted_at, "--accept-late": accept_late}
        local |= {"--dockerfile": dockerfile}
        if flag := next((flag for flag, value in local.items() if value), None):
            raise InputError(f"with --to, the server names the bot and runs it as sent; leave out {flag}")
        raise typer.Exit(0 if submit_to(to, source, checked_note(message), format_) else 1)

    asked = Submission(source, name, trusted, build_args or (), accept_late=accept_late, options=option or ())
    asked = replace(asked, dockerfile=dockerfile, note=checked_note(message))
    if submitted_at is not None:
        deadline = folder.read_settings()[1].deadline
        received = read_time(submitted_at, "--submitted-at", deadline.tzinfo if deadline else None)
        asked = replace(asked, received=received, is_time_given=True)
    if not (_submit_each if each else _submit_one)(folder, asked, format_):
        raise typer.Exit(1)


def _submit_one(folder: Folder, submission: Submission, format_: str) -> bool:
    try:
        submitted = submit_typed(folder, submission)
    except (InputError, RejectedError) as error:
        if format_ == "json":
            say_json(unread_json(error))
        raise
    show_either(format_, submitted_json, submitted_text, submission.shown_as, submitted)
    return submitted.entry is not None


def _submit_each(folder: Folder, asked: Submission, format_: str) -> bool:
    if asked.name is not None:
        raise InputError("with --each, every bot is named after its own file or folder; leave out --name")
    if asked.options:
        raise InputError("with --each, every bot has the options of its own bot.toml; leave out --option")
    submissions, results = submissions_in(folder, asked), []
    for submission, submitted in zip(submissions, submit_each(folder, submissions), strict=True):
        results.append(submitted)
        note(progress_line(len(results), len(submissions), submission, submitted))
    show_either(format_, bulk_json, bulk_text, submissions, with_later_twins(folder, results))
    return all(each.entry or each.is_superseded for each in results)


def bots(folder: Folder, format_: options.Format = "table") -> None:
    with open_league(folder) as league, league.database.reading() as session:
        entries, entered_at = all_entries(session), times_entered(session)
    show_either(format_, bots_json, entries_text, entries, entered_at)
