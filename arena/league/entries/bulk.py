"""Entering a whole class: each child of one folder is one entrant's bot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arena.bots.sources.listing import is_litter
from arena.league.course.file_names import name_of
from arena.league.course.senders import by_sender
from arena.league.entries.submission import Submission, Submitted
from arena.league.entries.submit import identical_entries, refuse, submit_or_refuse
from arena.league.entries.versions import refuse_if_closed
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.user_messages.errors import InputError


def submissions_in(folder: Folder, asked: Submission) -> list[Submission]:
    """This submission for each child of its source. The name in a child's `bot.toml` could be anyone's."""
    if not (sent := Path(asked.source)).is_dir():
        raise InputError(f"--each takes a folder with one bot for each entrant, and {sent} is not a folder")
    leagues_own = {
        path.resolve() for path in (folder.path, folder.settings_file, folder.path / "leaderboards")
    }
    children = [
        child
        for child in sorted(sent.iterdir())
        if not (child.name.startswith(".") or is_litter(child.name) or child.resolve() in leagues_own)
    ]
    if not children:
        raise InputError(f"{sent} is empty; put one folder, archive or Python file in it for each entrant")
    each = [replace(asked, source=str(child), name=name_of(child.name), route="bulk") for child in children]
    return by_sender(folder, each)


def submit_each(folder: Folder, submissions: Sequence[Submission]) -> Iterator[Submitted]:
    """Enter each in turn, going on past those that are refused. A failure of the machine stops it."""
    with open_league(folder, create=True) as league, league.database.reading() as session:
        refuse_if_closed(session)
    first_by_name: dict[str, Submission] = {}
    for submission in submissions:
        first = first_by_name.setdefault((submission.name or "").lower(), submission)
        if submission.refusal:
            yield refuse(folder, submission, submission.refusal)
        elif Path(submission.source).is_symlink():
            yield refuse(folder, submission, f"{submission.shown_as} is a link; replace it with a copy")
        elif submission.name and first is not submission:
            reason = f"its name, {submission.name}, is also that of {first.shown_as}; rename one of them"
            yield refuse(folder, submission, reason)
        else:
            yield submit_or_refuse(folder, submission)


def with_later_twins(folder: Folder, results: Sequence[Submitted]) -> list[Submitted]:
    """The results, with each entry compared against those that were entered after it too."""
    with open_league(folder) as league, league.database.reading() as session:
        identical = identical_entries(session)
    return [
        replace(each, identical_to=identical.get(each.name, ())) if each.entry else each for each in results
    ]
