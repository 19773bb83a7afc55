"""The files in which the server keeps the standings, since working them out takes too long for a request."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from arena.documents.standings import StandingsRow
from arena.league.folder import Folder


class Place(StandingsRow):
    provisional: bool


class Places(BaseModel):
    by_name: dict[str, Place] = {}
    ranked: int = 0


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
    def places(self) -> Path:
        return self.folder.serving / "standings-by-name.json"

    @property
    def stamp(self) -> Path:
        """Says which state of the league the site shows. It is written last."""
        return self.folder.serving / "stamp"

    def report(self, label: str) -> Path:
        return self.folder.serving / "reports" / f"{label}.json"
