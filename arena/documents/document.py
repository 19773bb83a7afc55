"""What all of the documents share."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from arena.records.json_lines import FORMAT_VERSION
from arena.rules.ruleset import ORIGINAL_RULES, Rules, stated_rules

_ABSENT = object()


class JsonObject(BaseModel):
    """A JSON object. Its fields are written in order, those of its last base class first.

    A field with a default is left out of the JSON unless it was given.
    """

    model_config = ConfigDict(defer_build=True, from_attributes=True)

    @classmethod
    def of(cls, *sources: object, **given: object) -> Self:
        """Each field that is not `given` comes from the first source with an attribute of that name."""
        if unknown := given.keys() - cls.model_fields.keys():
            raise TypeError(f"{cls.__name__} has no field {unknown.pop()}")
        for name in cls.model_fields.keys() - given.keys():
            for source in sources:
                if (value := getattr(source, name, _ABSENT)) is not _ABSENT:
                    given[name] = value
                    break
        return cls.model_validate(given)

    def json_fields(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)

    def json_text(self, indent: int | None = 2) -> str:
        """The whole of a command's output, a file or a reply, which always begins with `format_version`."""
        return json.dumps(self._whole(), indent=indent) + "\n"

    def json_pieces(self) -> Iterator[str]:
        """`json_text`, bit by bit. Joining a large document takes several times the memory of its text."""
        return chain(json.JSONEncoder(indent=2).iterencode(self._whole()), "\n")

    def _whole(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **self.json_fields()}


class ApiDocument(JsonObject):
    """A document that the API serves, whose description must list `format_version`."""

    model_config = ConfigDict(json_schema_extra=lambda schema: schema["required"].insert(0, "format_version"))

    format_version: int = Field(default=FORMAT_VERSION, description="The version of this format.")


def _require_original_rules(rules: object) -> object:
    """A rule that was left out would quietly take its default."""
    if isinstance(rules, dict) and (missing := [name for name in ORIGINAL_RULES if name not in rules]):
        raise ValueError(f"{missing[0]} is missing")
    return rules


# A serializer with a declared return type would take the place of the field's own type in the API's schema.
Rounded = Annotated[float, PlainSerializer(lambda value: round(value, 6))]
StatedRules = Annotated[
    Rules,
    BeforeValidator(_require_original_rules),
    PlainSerializer(lambda rules: stated_rules(rules)),
    Field(description="The rules of play. A house rule is left out while it has its default."),
]
BotLabel = Annotated[str, Field(description="The bot's name and version, such as ada@2.")]
LeftOutIfNone = Field(exclude_if=lambda value: value is None)
OnlyForText = Field(exclude=True)
PairingName = Annotated[
    Literal["round-robin", "ladder"],
    Field(
        exclude_if=lambda value: value != "ladder",
        description="Given only by a ladder, where an entry's win rate is the one against the whole field "
        "that the ratings imply, and not the share of its own games that it won.",
    ),
]
Rank = Annotated[int | None, Field(description="From 1, or null for a bot that is not ranked.")]


class Version(JsonObject):
    """One version of a bot."""

    bot: BotLabel
    name: str = Field(description="The bot's name, such as ada.")
    version: int = Field(description="The version's number, from 1.")
    digest: str = Field(description="SHA-256 of the image or files that are run.")


class Score(JsonObject):
    games: int = Field(description="How many games count.")
    wins: int = Field(description="Games won.")
    draws: int = Field(description="Games drawn.")
    losses: int = Field(description="Games lost.")
    win_rate: Rounded = Field(description="The share of games won, from 0 to 1. A draw is half a win.")
    interval: tuple[Rounded, Rounded] = Field(description="The 95% interval of the win rate.")
