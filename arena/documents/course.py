"""The documents of `roster`, `extend`, `grades` and `feedback`."""

from arena.documents.document import JsonObject, PairingName, Rounded


class ListedEntrant(JsonObject):
    id: str
    name: str
    email: str
    bot: str
    team: str


class RosterDocument(JsonObject):
    entrants: list[ListedEntrant]


class ExtendDocument(JsonObject):
    until: str
    bots: list[str]
    """The bots of those who were named. It is empty if the whole league's deadline moved."""
    entered: list[str]
    """The late work that is now on time, and in play."""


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
    state: str
    team: str


class GradesDocument(JsonObject):
    league: str
    pairing: PairingName = "round-robin"
    missing_games: int
    rounds: list[str]
    grades: list[ListedGrade]


class FeedbackDocument(JsonObject):
    folders: list[str]
