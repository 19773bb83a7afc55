"""The documents that only a server gives, and those of `invite`, `login` and `submit --to`."""

from typing import Literal

from pydantic import Field

from arena.documents.document import ApiDocument, JsonObject, Rank, Score

_Status = Literal["queued", "building", "checking", "entered", "refused"]


class Refusal(ApiDocument):
    reason: str = Field(description="What was wrong, and what to do about it.")


class UploadDocument(ApiDocument):
    """An upload, and how far it has got."""

    id: int = Field(description="The upload's number.")
    status: _Status = Field(description="It ends as entered or refused.")
    bot: str | None = Field(description="The version that it was entered as, such as ada@2.")
    reason: str | None = Field(description="Why it was refused.")
    report: str = Field(description="Its check's report, or the end of its build's output.")
    name: str = Field(description="The account that sent it.")
    file: str = Field(description="The name of the file that was sent.")
    received_at: str = Field(description="When it arrived, in ISO 8601.")


class Me(ApiDocument):
    """The account that the token belongs to."""

    name: str = Field(description="The account's name.")
    organiser: bool = Field(description="Whether it is an organiser's.")
    bot: str | None = Field(description="Its version in play.")
    rank: Rank
    provisional: bool = Field(description="Whether the rank comes from fewer than half of its games.")
    upload_mb: int = Field(description="The size of the largest upload that is taken.")
    uploads_a_day: int = Field(description="How many uploads it may make in 24 hours.")
    uploads_left: int = Field(description="How many of those it has left.")
    cannot_upload: str | None = Field(description="Why an upload would be refused now.")
    state: str | None = Field(None, description="Where it stands, such as playing, refused or retired.")
    deadline: str | None = Field(None, description="Its deadline in ISO 8601, with any extension.")
    paused: bool = Field(False, description="Whether the organiser has paused play.")
    challenges_left: int = Field(0, description="How many more challenges it may make in these 24 hours.")


class ChallengeScore(Score):
    """How the challenger did."""

    faults: int = Field(description="Games that it forfeited.")
    opponent_faults: int = Field(description="Games that the opponent forfeited.")
    first_fault: str | None = Field(description="Why it forfeited the first of its own.")


class ChallengeDocument(ApiDocument):
    """A short match that is never rated."""

    id: int = Field(description="The challenge's number.")
    status: Literal["queued", "playing", "finished", "failed"] = Field(
        description="It ends as finished or failed."
    )
    bot: str = Field(description="The challenger's version, such as ada@2.")
    opponent: str = Field(description="The version that it plays against.")
    received_at: str = Field(description="When it was asked for, in ISO 8601.")
    reason: str | None = Field(description="Why it failed, or was cut short.")
    result: ChallengeScore | None = Field(description="It is null until the match has finished.")


class InviteDocument(JsonObject):
    name: str
    organiser: bool
    link: str
    token: str


class LoginDocument(JsonObject):
    url: str
    name: str
    file: str


class _Entered(JsonObject):
    entered: bool


class SentDocument(UploadDocument, _Entered):
    """An upload's verdict."""


class NotSentDocument(_Entered):
    """An upload that the server would not take."""

    id: None
    status: _Status
    bot: None
    reason: str
