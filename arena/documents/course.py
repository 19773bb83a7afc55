"""The documents of `roster`, `grades` and `feedback`."""

from arena.documents.document import Part, Rounded


class ListedEntrant(Part):
    id: str
    name: str
    email: str
    bot: str


class RosterDocument(Part):
    entrants: list[ListedEntrant]


class RoundMark(Part):
    bot: str | None
    rank: int | None
    win_rate: Rounded | None


class ListedGrade(Part):
    id: str
    name: str
    bot: str
    status: str
    submitted_at: str | None
    late: bool
    rank: int | None
    win_rate: Rounded | None
    email: str
    version: int | None
    reason: str | None
    rounds: dict[str, RoundMark]


class GradesDocument(Part):
    league: str
    missing_games: int
    rounds: list[str]
    grades: list[ListedGrade]


class FeedbackDocument(Part):
    folders: list[str]
