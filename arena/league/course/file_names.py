"""Telling from a file's name which entrant sent it.

Canvas names a download `lastfirst_[LATE_]USER_FILE_original`, where USER and FILE are numbers of its own
(`lib/content_zipper.rb` in its source). Moodle names one `Full Name_NUMBER_assignsubmission_KIND`, which is a
folder, or else goes on with `_original` (`mod/assign/classes/downloader.php`).
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from arena.errors import InputError
from arena.store.roster import Entrant

ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")

_ENDING = re.compile(f"({'|'.join(map(re.escape, (*ARCHIVE_ENDINGS, '.py', '.git')))})+$", re.IGNORECASE)
_CANVAS = re.compile(
    r"(?P<sender>[^ ]+?)(?P<late>_LATE|_late)?_(?P<user>\d+)_(?:\d+_(?P<original>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<sender>.+)_(?P<number>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<original>.*)")
# Canvas numbers a file that the student has uploaded before: bot-1.py, bot-2.py.
_REPEAT = re.compile(r"-\d+(?=\.[A-Za-z]+$)")


@dataclass(frozen=True, slots=True)
class Download:
    """What Canvas or Moodle put into a file's name."""

    sender: str
    sender_key: str
    """The number that tells two senders of one name apart."""
    user_id: str = ""
    """Canvas's id for the sender, which a roster may use too. Moodle's number is for one assignment only."""
    original: str = ""
    """The name that the sender gave the file. It is empty for a folder, or for text that they typed."""
    is_late: bool = False
    is_typed_text: bool = False


def stem_of(file_name: str) -> str:
    return _ENDING.sub("", file_name)


def as_download(file_name: str) -> Download | None:
    if found := _MOODLE.fullmatch(file_name):
        return Download(
            found["sender"],
            found["number"],
            original=found["original"],
            is_typed_text=found["kind"] != "file",
        )
    if found := _CANVAS.fullmatch(file_name):
        original = _REPEAT.sub("", found["original"] or "")
        return Download(
            found["sender"], found["user"], found["user"], original, bool(found["late"]), not original
        )
    return None


class Senders:
    """Finds the entrant behind a file's name. It never guesses between two."""

    def __init__(self, roster: Sequence[Entrant]) -> None:
        self._by_id = {each.id.casefold(): each for each in roster}
        self._by_handle = self._by_id | {each.bot.casefold(): each for each in roster}
        self._by_name = {spell: _by_spelling(roster, spell) for spell in (_letters, _unaccented)}

    def of(self, file_name: str) -> Entrant | None:
        """The sender of a file or folder, if they are on the roster."""
        stem = stem_of(file_name)
        if entrant := self._by_handle.get(unicodedata.normalize("NFC", stem).casefold()):
            return entrant
        found = self._of_download(download) if (download := as_download(file_name)) else []
        found = found or self._named(stem) or self._numbered(stem)
        if len(found) > 1:
            raise InputError(
                f"{file_name} could be from {len(found)} entrants; rename it to the id of the right one"
            )
        return found[0] if found else None

    def _of_download(self, download: Download) -> list[Entrant]:
        named, with_id = self._named(download.sender), self._by_id.get(download.user_id)
        if with_id:
            return [with_id] if with_id in named else [with_id, *named]
        return named

    def _named(self, text: str) -> list[Entrant]:
        """Those whose name or address this is: with its accents if any has them so, or else without."""
        return next(filter(None, (found.get(spell(text)) for spell, found in self._by_name.items())), [])

    def _numbered(self, stem: str) -> list[Entrant]:
        """The entrant whose id comes first, as in `s1042_final`. An id with no digit could be any word."""
        first = re.split(r"[ _.-]", stem, maxsplit=1)[0].casefold()
        return [self._by_id[first]] if first in self._by_id and re.search(r"\d", first) else []


def _by_spelling(roster: Iterable[Entrant], spell: Callable[[str], str]) -> dict[str, list[Entrant]]:
    """Each entrant under their address, and under their name with any of its words first."""
    found = defaultdict(list)
    for entrant in roster:
        words = entrant.name.replace(",", " ").split()
        names = ["".join(words[at:] + words[:at]) for at in range(len(words))]
        for spelling in {*map(spell, [*names, entrant.email, entrant.email.partition("@")[0]])} - {""}:
            found[spelling].append(entrant)
    return dict(found)


def _letters(text: str) -> str:
    """Only the letters, their accents and the digits, in lower case."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in decomposed if unicodedata.category(each)[0] in "LMN")


def _unaccented(text: str) -> str:
    return "".join(each for each in _letters(text) if not unicodedata.combining(each))
