"""Giving each submission to the entrant who sent it, and putting their loose files together again."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.bots.sources.archives import ARCHIVE_ENDINGS
from arena.bots.sources.listing import code_in, is_document
from arena.league.course.file_names import Senders, as_download, name_of, names_as_opened
from arena.league.course.made_up_names import made_up_name
from arena.league.course.roster import known_roster
from arena.league.entries.submission import Submission
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store.entrants import all_entrants, ensure_entrant
from arena.store.roster import Person, all_people, store_people
from arena.user_messages.errors import InputError


def with_its_sender(folder: Folder, submission: Submission) -> Submission:
    """The submission, under its sender's bot's name if it has no name and its file tells whose it is."""
    if not (path := Path(submission.source)).exists():
        return submission
    download = as_download(file_name := path.resolve().name)
    submission = replace(submission, is_marked_late=bool(download and download.is_late))
    if submission.name is not None:
        return submission
    try:
        sender = Senders(_possible_senders(folder, [file_name])).of(file_name)
    except InputError as error:
        raise InputError(f"{file_name}: {error}, or say whose it is with --name") from None
    if download and not sender:
        raise InputError(f"{file_name} is from nobody on the roster; say whose it is with --name")
    return replace(submission, name=sender.bot if sender else None)


def by_sender(folder: Folder, submissions: Sequence[Submission]) -> list[Submission]:
    """A folder's children under their senders' bots' names, with each sender's downloads joined as one."""
    people = _possible_senders(folder, [each.shown_as for each in submissions])
    senders, has_roster = Senders(people), any(each.known_from == "roster" for each in people)
    groups: dict[str, dict[str, list[Submission]]] = defaultdict(lambda: defaultdict(list))
    others = []
    for each in submissions:
        download = as_download(each.shown_as)
        try:
            if sender := senders.of(each.shown_as):
                group = groups[sender.bot][download.sender_number if download else each.source]
                group.append(replace(each, name=sender.bot))
            elif has_roster or download:
                reason = "it is from nobody on the roster; rename it to its entrant's id, or add them"
                others.append(replace(each, name="", refusal=reason))
            else:
                others.append(each)
        except InputError as error:
            others.append(replace(each, name="", refusal=str(error)))
    # The order of entry is published, and the order of the files is that of the students' names.
    teams = {each.bot for each in people if each.team}
    sent = (_unless_two(list(groups[bot].values()), bot in teams) for bot in sorted(groups))
    return [*chain.from_iterable(sent), *others]


def _possible_senders(folder: Folder, file_names: Sequence[str]) -> list[Person]:
    """The roster. With no roster, each new sender of a download is stored first, with a made-up name."""
    roster = known_roster(folder)
    downloads = {name: download for name in file_names if (download := as_download(name))}
    if not downloads or any(each.known_from == "roster" for each in roster):
        return roster
    with open_league(folder, create=True) as league, league.database.writing() as session:
        people = {each.id: each for each in all_people(session)}
        names = {name for each in all_entrants(session).values() for name in each.names}
        taken = set(map(str.lower, names))
        for file_name, download in downloads.items():
            # Moodle's number changes with each assignment, so there the name is the id.
            if (id_ := download.user_id or download.sender) not in people:
                # An earlier release entered a download under its file's name, and stored names stay.
                bot = name_of(file_name) if name_of(file_name) in names else made_up_name(taken)
                taken.add(bot)
                key = ensure_entrant(session, bot).key
                people[id_] = Person(id_, download.sender, "", bot, key, known_from="download")
        store_people(session, people.values())
    return known_roster(folder)


def _unless_two(groups: Sequence[Sequence[Submission]], is_team: bool) -> list[Submission]:
    """One entrant's submissions. Two are both refused, since nothing tells which one is meant."""
    sent = list(map(_as_one, groups))
    # Each member of a team may have handed in the same work.
    if len(sent) == 1 or (is_team and len(set(map(_contents, groups))) == 1):
        return [min(sent, key=lambda each: each.is_marked_late)]
    # The entrant reads this in their feedback, so it does not name the other file, which may be a namesake's.
    reason = "another file seems to be from the same entrant; remove one, or rename it to its sender's id"
    return [replace(each, refusal=reason) for each in sent]


def _contents(group: Sequence[Submission]) -> frozenset[bytes]:
    """The hash of each file that was sent, whatever it is called."""
    paths = (path for each in group for path in (Path(each.source), *Path(each.source).rglob("*")))
    return frozenset(hashlib.sha256(path.read_bytes()).digest() for path in paths if path.is_file())


def _as_one(group: Sequence[Submission]) -> Submission:
    downloads = [(each, download) for each in group if (download := as_download(each.shown_as))]
    if not downloads:
        return group[0]
    files = [each for each, download in downloads if not download.is_typed_text]
    if not files:
        return replace(group[0], refusal="it is text that was typed in, and no file came with it")
    first, *others = sorted(files, key=lambda each: is_document(Path(each.source)))
    is_late = any(download.is_late for _, download in downloads)
    return replace(first, other_files=[each.source for each in others], is_marked_late=is_late)


@contextmanager
def gathered(submission: Submission) -> Iterator[str]:
    """Yield the source to enter. For a download, it is its one archive, or its files as they were named."""
    path = Path(submission.source)
    if not (path.exists() and as_download(path.name)):
        yield submission.source
        return
    files = sorted(path.glob("[!.]*")) if path.is_dir() else [path, *map(Path, submission.other_files)]
    if link := next(filter(Path.is_symlink, files), None):
        raise InputError(f"{link.name} is a link; replace it with a copy")
    code = [file for file in files if not is_document(file)]
    if len(code) == 1 and code[0].name.lower().endswith(ARCHIVE_ENDINGS):
        yield str(code[0].absolute())
    elif path.is_dir() or len(files) == 1:
        yield submission.source
    else:
        with TemporaryDirectory(prefix="spades-") as scratch:
            (folder := Path(scratch, "bot")).mkdir()
            downloads = [download for file in files if (download := as_download(file.name))]
            for file, name in zip(files, names_as_opened(downloads, code_in(files)), strict=True):
                if (copy := folder / name).exists():
                    raise InputError(f"two of its files are called {copy.name}; remove the older one")
                shutil.copy(file, copy)
            yield str(folder)
