"""Telling from a file's name which entrant sent it.

Canvas names a download `lastfirst_[LATE_]USER_FILE_original`, where USER and FILE are numbers of its own
(`lib/content_zipper.rb` in its source). Moodle names one `Full Name_NUMBER_assignsubmission_KIND`, which is a
folder, or else goes on with `_original` (`mod/assign/classes/downloader.php`).
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from arena.bots.sources.archives import ARCHIVE_ENDINGS
from arena.store.roster import Person
from arena.user_messages.errors import InputError

_ENDING = re.compile(f"({'|'.join(map(re.escape, (*ARCHIVE_ENDINGS, '.py', '.git')))})+$", re.IGNORECASE)
_CANVAS = re.compile(
    r"(?P<sender>[^ ]+?)(?P<late>_LATE|_late)?_(?P<user>\d+)_(?:\d+_(?P<original>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<sender>.+)_(?P<number>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<original>.*)")
# To a name that the student has uploaded before, Canvas adds -1 to -7, and after that a UUID. It goes before
# all of the endings: table-1.json.gz (`make_unique_filename` in `app/models/attachment.rb`).
_REPEAT = re.compile(
    r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=((\.[A-Za-z]\w*)*\.\w*)?$)", re.ASCII
)


@dataclass(frozen=True, slots=True)
class Download:
    """What Canvas or Moodle put into a file's name."""

    sender: str
    sender_number: str
    """The number that tells two senders of one name apart."""
    user_id: str = ""
    """Canvas's id for the sender, which a roster may use too. Moodle's number is for one assignment only."""
    original: str = ""
    """The file's name on the site. It is empty for a folder, or for text that the sender typed."""
    is_late: bool = False
    is_typed_text: bool = False


def stem_of(file_name: str) -> str:
    return _ENDING.sub("", file_name)


def name_of(file_name: str) -> str:
    """The valid name for a bot that is nearest to a file's name."""
    letters = unicodedata.normalize("NFKD", stem_of(file_name))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"[^A-Za-z0-9_-]+", "-", plain).strip("-_")[:40]


def as_download(file_name: str) -> Download | None:
    if found := _MOODLE.fullmatch(file_name):
        return Download(
            found["sender"],
            found["number"],
            original=found["original"],
            is_typed_text=found["kind"] != "file",
        )
    if found := _CANVAS.fullmatch(file_name):
        original = found["original"] or ""
        return Download(
            found["sender"], found["user"], found["user"], original, bool(found["late"]), not original
        )
    return None


def names_as_opened(downloads: Sequence[Download], code: bytes) -> list[str]:
    """The name by which a bot with this code opens each of its files, without the number that Canvas adds.

    The number is the student's own if the code has it, or if it tells apart files such as `layer-1.npy` and
    `layer-2.npy`, whose shorter name the code never uses.
    """
    shorter = [_REPEAT.sub("", each.original) if each.user_id else each.original for each in downloads]

    def is_own(name: str, short: str) -> bool:
        is_one_of_a_series = shorter.count(short) > 1 and not short.endswith(".py")
        return os.fsencode(name) in code or (is_one_of_a_series and os.fsencode(short) not in code)

    pairs = zip((each.original for each in downloads), shorter, strict=True)
    return [name if is_own(name, short) else short for name, short in pairs]


class Senders:
    """Finds the person on a roster who sent a file. Where that is unclear, it raises `InputError`."""

    def __init__(self, roster: Sequence[Person]) -> None:
        self._by_id = {each.id.casefold(): each for each in roster}
        self._by_id_or_bot = {each.bot.casefold(): each for each in roster} | self._by_id
        self._by_name = {spell: _by_spelling(roster, spell) for spell in (_letters, _unaccented)}

    def of(self, file_name: str) -> Person | None:
        """The sender of a file or folder, if they are on the roster."""
        stem = stem_of(file_name)
        if person := self._by_id_or_bot.get(unicodedata.normalize("NFC", stem).casefold()):
            return person
        if (download := as_download(file_name)) and (person := self.of_download(download)):
            return person
        return _only(self._named(stem) or self._with_leading_id(stem))

    def of_download(self, download: Download) -> Person | None:
        """The sender of a download. Canvas's id for one student may be the roster's id for another."""
        named, with_id = self._named(download.sender), self._by_id.get(download.user_id)
        if not with_id:
            return _only(named)
        # Canvas puts the family name first, and may know other given names than the roster does.
        words = [word for word in map(_unaccented, _words(with_id.name)) if len(word) > 1]
        if with_id in named or (not named and _unaccented(download.sender).startswith(tuple(words))):
            return with_id
        raise InputError(
            f"its name and its id disagree: on the roster, {with_id.id} is {with_id.name}; "
            "rename it to the id of the right entrant"
        )

    def _named(self, text: str) -> list[Person]:
        """The people with this name or address. Accents are ignored unless someone has exactly these."""
        return next(filter(None, (found.get(spell(text)) for spell, found in self._by_name.items())), [])

    def _with_leading_id(self, stem: str) -> list[Person]:
        """The person whose id comes first, as in `s1042_final`, and any other whose name follows it."""
        first, _, rest = re.sub(r"[ _.-]", " ", stem).casefold().partition(" ")
        # An id with no digit could be any word.
        if not (person := self._by_id.get(first)) or not re.search(r"\d", first):
            return []
        return [person] if person in (named := self._named(rest)) else [person, *named]


def _only(found: Sequence[Person]) -> Person | None:
    if (entrants := len({each.team.casefold() or each.id for each in found})) > 1:
        raise InputError(f"it could be from {entrants} entrants; rename it to the id of the right one")
    return found[0] if found else None


def _words(name: str) -> list[str]:
    return name.replace(",", " ").split()


def _by_spelling(roster: Iterable[Person], spell: Callable[[str], str]) -> dict[str, list[Person]]:
    """The people by each spelling of their address, their team, and their name with any word first."""
    found = defaultdict(list)
    for person in roster:
        words = _words(person.name)
        names = ["".join(words[at:] + words[:at]) for at in range(len(words))]
        names += [person.team, person.team + person.name]  # A group's download has the group's name.
        for spelling in {*map(spell, [*names, person.email, person.email.partition("@")[0]])} - {""}:
            found[spelling].append(person)
    return dict(found)


def _letters(text: str) -> str:
    """The text in lower case, with only its letters, their accents and its digits."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in decomposed if unicodedata.category(each)[0] in "LMN")


def _unaccented(text: str) -> str:
    return "".join(each for each in _letters(text) if not unicodedata.combining(each))
