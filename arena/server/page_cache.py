"""The files in which the server keeps the standings and the pages, which take too long for a request."""

import time
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from pydantic import BaseModel

from arena.documents.standings import StandingsRow
from arena.league.folder import Folder

SECONDS_WANTED = 15
"""How long after it was last read a page is kept up to date. An open page is read every few seconds."""


class ServedRow(StandingsRow):
    provisional: bool


class ServedStandings(BaseModel):
    by_name: dict[str, ServedRow] = {}
    has_rounds: bool = False

    @property
    def ranked(self) -> int:
        return sum(row.rank is not None for row in self.by_name.values())


@dataclass(frozen=True, slots=True)
class Snapshot:
    folder: Folder

    @property
    def leaderboard(self) -> Path:
        return self.folder.serving / "leaderboard.json"

    @property
    def standings(self) -> Path:
        return self.folder.serving / "standings-by-name.json"

    @property
    def stamp(self) -> Path:
        """The file that says which state of the league the standings show. It is written last."""
        return self.folder.serving / "stamp"

    @property
    def pages(self) -> "PageCache":
        return PageCache(self.folder.serving / "pages", self.folder.serving / "wanted")


@dataclass(frozen=True, slots=True)
class PageCache:
    """The pages that are being read, each known by its path on the site.

    A request marks its page as wanted, and sends the copy once there is one. The pages' process writes a
    copy of each page that is marked, or takes the mark away if there is no such page.
    """

    copies: Path
    marks: Path

    def copy(self, page: str) -> Path:
        return self.copies / quote(page, safe="@")

    def mark(self, page: str) -> Path:
        return self.marks / quote(page, safe="@")

    def want(self, page: str) -> None:
        self.marks.mkdir(exist_ok=True)
        self.mark(page).touch()

    def wanted(self) -> set[str]:
        return {unquote(mark.name) for mark in self.marks.glob("*")}

    def drop(self, page: str) -> None:
        self.copy(page).unlink(missing_ok=True)
        self.mark(page).unlink(missing_ok=True)

    def expire_marks(self) -> None:
        for mark in self.marks.glob("*"):
            if mark.stat().st_mtime < time.time() - SECONDS_WANTED:
                mark.unlink()

    def keep_only(self, pages: Container[str]) -> None:
        for copy in self.copies.glob("*"):
            if unquote(copy.name) not in pages:
                copy.unlink()
