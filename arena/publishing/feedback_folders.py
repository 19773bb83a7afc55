"""Writing a private folder for each entrant, ready to send."""

import re
from collections import Counter
from pathlib import Path

from arena.analysis.feedback import read_feedback
from arena.files.writing import write_whole
from arena.league.course.roster import Person
from arena.league.opening import League
from arena.report.text.league.feedback import CONTENTS, SUMMARY, feedback_files
from arena.user_messages.errors import InputError

_FILES = {SUMMARY, *CONTENTS}
_SAFE_NAME = re.compile(r"[A-Za-z0-9]([\w.@+-]{0,98}\w)?", re.ASCII)


def write_feedback(league: League, into: Path) -> list[Path]:
    """Write or bring up to date each entrant's folder in `into`, and return the folders."""
    if into.resolve().is_relative_to(league.published.parent.resolve()):
        raise InputError(
            f"{league.published.parent} is for publishing, and feedback is private; name another folder"
        )
    if other := next((each for each in _children(into) if not _is_feedback(each)), None):
        raise InputError(f"{into} holds {other.name}, which is not feedback; name a new folder")
    folders, uses = [], Counter[str]()
    for feedback in read_feedback(league):
        into.mkdir(mode=0o700, parents=True, exist_ok=True)
        uses[own := _folder_name(feedback.grade.person)] += 1  # Team mates have one bot's name.
        folders.append(folder := into / (own if uses[own] == 1 else f"{own}~{uses[own]}"))
        folder.mkdir(mode=0o700, exist_ok=True)
        files = feedback_files(feedback)
        for name, text in files.items():
            write_whole(folder / name, text)
        for stale in _FILES - files.keys():
            (folder / stale).unlink(missing_ok=True)
    if not folders:
        raise InputError("this league has no entrants; read them in with `arena roster FILE`")
    return folders


def _folder_name(person: Person) -> str:
    return person.id if _SAFE_NAME.fullmatch(person.id) else person.bot


def _is_feedback(path: Path) -> bool:
    return path.is_dir() and _FILES.issuperset(each.name for each in _children(path))


def _children(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"))
