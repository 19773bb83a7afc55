"""The documents of `roster`, `grades` and `feedback`."""

from arena.documents.document import JsonObject, Rounded


class ListedEntrant(JsonObject):
    id: str
    name: str
    email: str
    bot: str


class RosterDocument(JsonObject):
    entrants: list[ListedEntrant]


class RoundMark(JsonObject):
    bot: str | None
    rank: int | None
    win_rate: Rounded | None


class ListedGrade(JsonObject):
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


class GradesDocument(JsonObject):
    league: str
    missing_games: int
    rounds: list[str]
    grades: list[ListedGrade]


class FeedbackDocument(JsonObject):
    folders: list[str]
