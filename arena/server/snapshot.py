"""The files in which the server keeps the standings, since working them out takes too long for a request."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel

from arena.documents.standings import StandingsRow
from arena.league.folder import Folder


class ServedRow(StandingsRow):
    provisional: bool


class ServedStandings(BaseModel):
    by_name: dict[str, ServedRow] = {}

    @property
    def ranked(self) -> int:
        return sum(row.rank is not None for row in self.by_name.values())


@dataclass(frozen=True, slots=True)
class Snapshot:
    folder: Folder

    @property
    def site(self) -> Path:
        """The static site, with the server's menu and script in its pages."""
        return self.folder.serving / "site"

    @property
    def leaderboard(self) -> Path:
        return self.folder.serving / "leaderboard.json"

    @property
    def standings(self) -> Path:
        return self.folder.serving / "standings-by-name.json"

    @property
    def stamp(self) -> Path:
        """The file that says which state of the league the site shows. It is written last."""
        return self.folder.serving / "stamp"

    @property
    def old_reports(self) -> Path:
        """How many boards are in each report on a version that is out of play.

        Its name has the arena's version, so that an upgrade writes every report again.
        """
        return self.folder.serving / f"old-reports-{version('spades-arena')}.json"

    def report(self, label: str) -> Path:
        return self.folder.serving / "reports" / f"{label}.json"
