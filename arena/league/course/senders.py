"""Giving each submission to the entrant who sent it, and putting their loose files together again."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.errors import InputError
from arena.league.course.file_names import ARCHIVE_ENDINGS, Senders, as_download
from arena.league.entries.submission import Submission
from arena.store.roster import Entrant

_log = logging.getLogger(__name__)
_DOCUMENT_ENDINGS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".txt", ".html", ".png", ".jpg", ".jpeg")


def with_its_sender(roster: Sequence[Entrant], submission: Submission) -> Submission:
    """One submission, under the name of its entrant's bot if its own name or its file's tells whose it is."""
    path = Path(submission.source)
    download = as_download(path.name) if path.exists() else None
    submission = replace(submission, is_marked_late=bool(download and download.is_late))
    if submission.name is not None:
        return replace(
            submission, name={each.id: each.bot for each in roster}.get(submission.name, submission.name)
        )
    if not roster or not path.exists():
        return submission
    if sender := Senders(roster).of(path.resolve().name):
        return replace(submission, name=sender.bot)
    if download:
        raise InputError(f"{path.name} is from nobody on the roster; say whose it is with --name")
    return submission


def by_sender(roster: Sequence[Entrant], submissions: Sequence[Submission]) -> list[Submission]:
    """A folder's children under their entrants' names, with all the downloads of one entrant as one."""
    if not roster:
        if any(as_download(each.shown_as) for each in submissions):
            _log.warning(
                "warning: these files are named after real people, and a bot's name is published; "
                "with `arena roster FILE` first, each bot is named by its entrant's id"
            )
        return list(submissions)
    senders, groups = Senders(roster), defaultdict(list)
    for each in submissions:
        try:
            if not (sender := senders.of(each.shown_as)):
                raise InputError(
                    "it is from nobody on the roster; rename it to its entrant's id, or add them"
                )
        except InputError as error:
            groups[each.source, ""].append(replace(each, name="", refusal=str(error)))
        else:
            download = as_download(each.shown_as)
            key = (sender.bot, download.sender_key) if download else (each.source, "")
            groups[key].append(replace(each, name=sender.bot))
    return list(map(_as_one, groups.values()))


def _as_one(group: Sequence[Submission]) -> Submission:
    downloads = [(each, download) for each in group if (download := as_download(each.shown_as))]
    if not downloads or group[0].refusal:
        return group[0]
    files = [each for each, download in downloads if not download.is_typed_text]
    if not files:
        return replace(group[0], refusal="it is text that was typed in, and no file came with it")
    first, *others = sorted(files, key=lambda each: _is_document(Path(each.source)))
    is_late = any(download.is_late for _, download in downloads)
    return replace(first, other_files=[each.source for each in others], is_marked_late=is_late)


@contextmanager
def gathered(submission: Submission) -> Iterator[str]:
    """The source to enter: a download's one archive, or else its files under their original names."""
    path = Path(submission.source)
    if not (path.exists() and as_download(path.name)):
        yield submission.source
        return
    files = sorted(path.glob("[!.]*")) if path.is_dir() else [path, *map(Path, submission.other_files)]
    if link := next(filter(Path.is_symlink, files), None):
        raise InputError(f"{link.name} is a link; replace it with a copy")
    code = [file for file in files if not _is_document(file)]
    if len(code) == 1 and code[0].name.lower().endswith(ARCHIVE_ENDINGS):
        yield str(code[0].absolute())
    elif path.is_dir() or len(files) == 1:
        yield submission.source
    else:
        with TemporaryDirectory(prefix="spades-") as scratch:
            (folder := Path(scratch, "bot")).mkdir()
            for file in files:
                download = as_download(file.name)
                if (copy := folder / (download.original if download else file.name)).exists():
                    raise InputError(f"two of its files are called {copy.name}; remove the older one")
                shutil.copy(file, copy)
            yield str(folder)


def _is_document(file: Path) -> bool:
    return file.name.lower().endswith(_DOCUMENT_ENDINGS)
