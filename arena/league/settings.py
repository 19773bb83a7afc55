"""A league's settings, as `league.toml` holds them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, Self, TypeVar, get_type_hints

import tomlkit
from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from arena.bots.sandbox.limits import Runtime, Sandbox
from arena.execution.limits import DEFAULT_BOARDS, DEFAULT_BOARDS_EACH, MAX_BOARDS, MAX_BOARDS_EACH, MAX_MS
from arena.files.config_file import Section, parse_config
from arena.league.names import checked_name
from arena.protocol.revisions import beyond_revision_1
from arena.records.line_up import Partnerships
from arena.referee.clock import Clock
from arena.rules.ruleset import ALLOWED_BY_RULE, PRESETS, Between, Rules
from arena.rules.typed_rules import NONE

_Name = Annotated[str, AfterValidator(checked_name)]
_Section = TypeVar("_Section", bound=Section)
_CLOCK = Clock()


def _with_a_key_for_each_rule(section: type[_Section]) -> type[_Section]:
    """Adds an optional key for each field of `Rules`, with that field's type and range."""
    keys: dict[str, Any] = {}
    for name, kind in get_type_hints(Rules).items():
        if isinstance(allowed := ALLOWED_BY_RULE[name], Between):
            kind = Annotated[kind, Field(ge=allowed.least, le=allowed.most)]
            if allowed.optional:
                kind = Annotated[kind, BeforeValidator(lambda value: None if value == NONE else value)]
        keys[name] = kind | None, None
    return create_model(section.__name__, __base__=section, __module__=__name__, **keys)


@_with_a_key_for_each_rule
class RulesSection(Section):
    """The `[rules]` table: a preset, and any of its rules that the league overrides."""

    preset: Literal["classic", "low-club"] = "classic"

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        self.resolved()
        return self

    def resolved(self) -> Rules:
        return PRESETS[self.preset].adjusted(**self.model_dump(exclude={"preset"}, exclude_none=True))

    def only(self) -> dict[str, Rules]:
        """The rules that a submission is checked under, by name: only the league's own."""
        own = self.resolved()
        return {"this league's" if beyond_revision_1(own) else self.preset: own}

    def to_check(self) -> dict[str, Rules]:
        """What `check` tries by default: both presets, and the league's own rules if they differ."""
        own = self.resolved()
        return PRESETS if own in PRESETS.values() else {**PRESETS, "this league's": own}


class ClockSection(Section):
    move_ms: Annotated[int, Field(ge=1, le=MAX_MS)] = _CLOCK.move_ms
    reserve_ms: Annotated[int, Field(ge=0, le=MAX_MS)] = _CLOCK.reserve_ms
    start_ms: Annotated[int, Field(ge=1, le=MAX_MS)] = _CLOCK.start_ms

    def resolved(self) -> Clock:
        return Clock(**self.model_dump())


def _with_a_time_zone(given: object) -> object:
    """Refuse a time with no offset, which would mean another moment on a machine in another zone."""
    if not isinstance(given, datetime) or given.tzinfo is None:
        raise ValueError(
            "write a date, a time and its offset from UTC, with no quotes, such as 2027-03-01T23:59:00-05:00"
        )
    return given


def _as_origin(url: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", url, re.ASCII):
        raise ValueError('write the scheme and the host, with no path, such as "https://spades.example.org"')
    return url.rstrip("/").lower()


class ServerSection(Section):
    """The `[server]` table, which only `arena serve` and `arena invite` read."""

    url: Annotated[str, AfterValidator(_as_origin)] | None = None
    """The address that people type, if a proxy stands in front."""
    private: bool = False
    approve_sign_ups: bool = True
    upload_mb: Annotated[int, Field(ge=1, le=2**20)] = 100
    uploads_a_day: Annotated[int, Field(ge=1, le=10_000)] = 20
    challenges_a_day: Annotated[int, Field(ge=0, le=10_000)] = 10
    reviews_a_day: Annotated[int, Field(ge=0, le=10_000)] = 10
    play_tables: Annotated[int, Field(ge=0, le=32)] = 8
    requests_a_minute: Annotated[int, Field(ge=10, le=10_000_000)] = 6000


class Settings(Section):
    name: _Name = "local"
    title: Annotated[str, Field(max_length=200)] = ""
    deadline: Annotated[datetime, BeforeValidator(_with_a_time_zone)] | None = None
    boards: Annotated[int, Field(ge=1, le=MAX_BOARDS)] = DEFAULT_BOARDS
    pairing: Literal["round-robin", "ladder"] = "round-robin"
    boards_each: Annotated[int, Field(ge=1, le=MAX_BOARDS_EACH)] = DEFAULT_BOARDS_EACH
    reference_bots: bool = True
    partnerships: Partnerships = "twins"
    teams: list[Annotated[list[_Name], Field(min_length=2, max_length=2)]] = []  # noqa: RUF012 (pydantic copies it)
    gauntlet: list[_Name] = []  # noqa: RUF012
    rules: RulesSection = RulesSection()
    clock: ClockSection = ClockSection()
    sandbox: Sandbox = Sandbox()
    server: ServerSection = ServerSection()
    runtimes: dict[_Name, Runtime] = {}  # noqa: RUF012

    @property
    def is_ladder(self) -> bool:
        return self.pairing == "ladder"

    @property
    def boards_asked(self) -> int:
        """The boards of each match or, on a ladder, of each entry."""
        return self.boards_each if self.is_ladder else self.boards

    @model_validator(mode="after")
    def _ladder_makes_sense(self) -> Self:
        if self.is_ladder and self.partnerships != "twins":
            raise ValueError(
                'a ladder is played by twins; set partnerships = "twins", or pairing = "round-robin"'
            )
        if self.is_ladder and self.gauntlet:
            raise ValueError("a ladder has no 'gauntlet'; remove it, or set pairing = \"round-robin\"")
        return self

    @model_validator(mode="after")
    def _teams_make_sense(self) -> Self:
        seen = set()
        for team in self.teams:
            if frozenset(team) in seen:
                raise ValueError(f"'teams' lists {' and '.join(team)} twice")
            seen.add(frozenset(team))
        return self

    @model_validator(mode="after")
    def _gauntlet_makes_sense(self) -> Self:
        if self.gauntlet and self.partnerships != "twins":
            raise ValueError("a 'gauntlet' is played by twins; set partnerships = \"twins\", or remove it")
        if twice := [name for name, count in Counter(self.gauntlet).items() if count > 1]:
            raise ValueError(f"'gauntlet' lists {twice[0]} twice")
        return self


_SANDBOX, _SERVER = Sandbox(), ServerSection()
TEMPLATE = f"""\
# Standings are written to leaderboards/NAME/.
name = "local"
# title = "Any text, for the pages"

# A later submission is kept and marked late. It plays only with `arena submit --accept-late`.
# deadline = 2027-03-01T23:59:00-05:00

# For each match. A board is two games on the same deals, with the partnerships swapped.
boards = {DEFAULT_BOARDS}

# "round-robin": every two sides meet, for `boards` boards.
# "ladder": for a large field. Each entry plays about `boards_each` boards in all, against its neighbours.
pairing = "round-robin"
# boards_each = {DEFAULT_BOARDS_EACH}

# Enter random, greedy, careful and tactician. Once they are in, `arena retire` takes one out.
reference_bots = true

# "twins": every two bots meet, each partnered by a copy of itself. Use this for strangers' bots.
# "mixed": every bot partners every other. It needs four or more.
# "teams": every two of the partnerships in `teams` meet.
partnerships = "twins"
# teams = [["tactician", "random"], ["careful", "greedy"]]

# Each other entry plays only these bots, and is ranked by its win rate.
# gauntlet = ["careful", "tactician"]

# The rules and the clock cannot change once the league has games.
[rules]
preset = "classic"  # "classic" or "low-club"
# Any rule can be overridden, for example:
# target = 500
# max_hands = 50
# bag_limit = 10
# losing_score = -200
# bidding = "free"  # "free", "mirror", "whiz" or "suicide"

[clock]
move_ms = {_CLOCK.move_ms}  # for each turn
reserve_ms = {_CLOCK.reserve_ms}  # spare time, refilled by time saved
start_ms = {_CLOCK.start_ms}  # for a bot to start and connect

# The limits on each container.
[sandbox]
memory_mb = {_SANDBOX.memory_mb}
cpus = {_SANDBOX.cpus}
processes = {_SANDBOX.processes}  # threads count too
scratch_mb = {_SANDBOX.scratch_mb}  # /tmp, the only place that a bot can write
image_mb = {_SANDBOX.image_mb}
engine_flags = []  # for example ["--gpus=all"]
# packages = ["numpy", "scipy"]  # all that a requirements.txt may name
# dockerfiles = true   # build entrants' Dockerfiles, outside the sandbox: only if you trust them

# For `arena serve`.
[server]
# url = "https://spades.example.org"  # the address that people type, if a proxy stands in front
private = false  # true: only those with an account see the league
approve_sign_ups = true  # a sign-up with the join code waits for an organiser
upload_mb = {_SERVER.upload_mb}
uploads_a_day = {_SERVER.uploads_a_day}  # for each entrant
challenges_a_day = {_SERVER.challenges_a_day}  # short matches that are never rated; 0 allows none
reviews_a_day = {_SERVER.reviews_a_day}  # reviews of one's own game or bot; 0 allows none
play_tables = {_SERVER.play_tables}  # how many people may play in the browser at once; 0 turns it off
"""


def changed(text: str, changes: Mapping[str, object], where: str) -> tuple[str, Settings]:
    """Set keys such as `clock.move_ms` in TOML text, keeping its comments. A value of `None` is skipped."""
    settings = parse_config(text, Settings, where)
    if wanted := {key: value for key, value in changes.items() if value is not None}:
        document = tomlkit.parse(_with_examples_in_force(text, wanted))
        for key, value in wanted.items():
            table, _, name = key.rpartition(".")
            (document.setdefault(table, tomlkit.table()) if table else document)[name] = value
        text = tomlkit.dumps(document)
        settings = parse_config(text, Settings, where)
    return text, settings


def _with_examples_in_force(text: str, keys: Iterable[str]) -> str:
    """Uncomment the template's example of each of these top-level keys, so that it is set in that place."""
    top, heading, tables = text.partition("\n[")
    for key in set(keys) - tomllib.loads(text).keys():
        for example in (line for line in TEMPLATE.splitlines() if line.startswith(f"# {key} = ")):
            top = top.replace(f"\n{example}\n", f"\n{example.removeprefix('# ')}\n", 1)
    return top + heading + tables
