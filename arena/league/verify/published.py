"""What a leaderboard claims, in the form that `verify` checks. Anyone may have written the file."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from arena.bots.entry import Entry, statuses
from arena.config_file import read_text
from arena.errors import InputError
from arena.league.schedule.line_ups import schedule
from arena.league.settings import Partnerships, Settings
from arena.league.standings import LeagueTable
from arena.league.verify.proof import Proof
from arena.limits import MAX_BOARDS
from arena.ratings.outcomes import Outcomes
from arena.ratings.standings import Standing
from arena.records.hashes import MatchHash, game_number
from arena.records.label import Label
from arena.records.line_up import LineUp
from arena.rules.ruleset import ORIGINAL_RULES, Rules

MAX_STANDINGS_BYTES = 256 * 2**20
MAX_BOTS = 2000


def _rising(boards: list[tuple[int, int]]) -> list[tuple[int, int]]:
    ends = [end for first, last in boards for end in (first, last + 0.5)]
    if ends != sorted(ends):
        raise ValueError("the runs of boards must rise, and not overlap")
    return boards


def _states_its_rules(rules: object) -> object:
    """A rule that was left out would quietly take its default."""
    if isinstance(rules, dict) and (missing := [name for name in ORIGINAL_RULES if name not in rules]):
        raise ValueError(f"{missing[0]} is missing")
    return rules


_Board = Annotated[int, Field(ge=0, lt=MAX_BOARDS)]
_Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Score(BaseModel):
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    interval: tuple[float, float]

    @staticmethod
    def of(outcomes: Outcomes, interval: tuple[float, float]) -> "Score":
        counts = {key: getattr(outcomes, key) for key in Score.model_fields if key != "interval"}
        return Score(**counts, interval=interval)


class Row(Score):
    """One bot's line of the standings."""

    bot: str
    rank: int | None
    rating: float
    mu: float
    sigma: float
    too_close_to_next: bool
    faults: int

    @staticmethod
    def of_standing(standing: Standing) -> "Row":
        return Row(
            **dict(Score.of(standing.outcomes, standing.interval)),
            bot=standing.bot,
            rank=standing.rank,
            rating=standing.skill.rating,
            mu=standing.skill.mu,
            sigma=standing.skill.sigma,
            too_close_to_next=standing.too_close_to_next,
            faults=standing.faults,
        )


class Pin(BaseModel):
    """Which version of which bot a line is about."""

    bot: str
    name: str
    version: int
    digest: str

    @staticmethod
    def of_entry(entry: Entry) -> "Pin":
        return Pin(bot=entry.label, name=entry.name, version=entry.version, digest=entry.digest)


class PinnedRow(Row, Pin):
    voided: int = 0


class PublishedEntry(Pin):
    status: str
    kind: str


class PublishedVoidedGame(BaseModel):
    id: Annotated[str, Field(pattern="^[0-9a-f]{12}-(0|[1-9][0-9]{0,8})-[01]$")]
    fault_kind: str
    hash: _Hash

    @property
    def match_id(self) -> str:
        return self.id.partition("-")[0]

    @property
    def number(self) -> int:
        return game_number(*map(int, self.id.split("-")[1:]))


class PublishedEvent(BaseModel):
    kind: str
    subject: str
    games_before: int
    reason: str = ""
    games: list[PublishedVoidedGame] = []


class Cell(Score):
    """One cell of the crosstable."""

    bot: str
    opponent: str
    too_close: bool

    @staticmethod
    def of_pair(row: Standing, opponent: str) -> "Cell":
        low, high = bounds = row.interval_against(opponent)
        score = Score.of(row.against(opponent), bounds)
        return Cell(**dict(score), bot=row.bot, opponent=opponent, too_close=low <= 0.5 <= high)


def crosstable_cells(standings: Sequence[Standing]) -> list[Cell]:
    """A cell for each bot and each opponent that it has met, in the order of the standings."""
    return [
        Cell.of_pair(row, column.bot)
        for row in standings
        for column in standings
        if any(each.games for each in row.by_opponent.get(column.bot, ()))
    ]


class PublishedMatch(BaseModel):
    id: str
    line_up: Annotated[str, Field(pattern=r"^[\w@-]+\+[\w@-]+ vs [\w@-]+\+[\w@-]+$")]
    board_runs: Annotated[list[tuple[_Board, _Board]], AfterValidator(_rising)]
    hash: _Hash
    locators: Annotated[list[Annotated[str, Field(pattern="^([0-9a-f]{4})+$")]], Field(max_length=4)]


class PublishedStandings(BaseModel):
    format_version: Literal[1] = 1
    round: str | None = None
    secret_hash: _Hash
    secret: _Hash | None = None
    rules: Annotated[Rules, BeforeValidator(_states_its_rules)]
    clock: dict[str, int]
    partnerships: Partnerships
    teams: Annotated[list[tuple[str, str]], Field(max_length=MAX_BOTS)]
    gauntlet: Annotated[list[str], Field(max_length=MAX_BOTS)] = []
    boards: int
    games: int
    missing_games: int
    uneven: bool | None = None
    standings: Annotated[list[PinnedRow], Field(max_length=MAX_BOTS)]
    crosstable: list[Cell] = []
    entries: list[PublishedEntry]
    history: list[PublishedEvent]
    games_to_replay: list[str] = []
    matches: list[PublishedMatch]

    @property
    def is_from_first_release(self) -> bool:
        return self.uneven is None and not self.gauntlet

    @property
    def rounds(self) -> list[str]:
        return [event.subject for event in self.history if event.kind == "round"]

    @property
    def settings(self) -> Settings:
        """Those that decide the schedule."""
        teams = list(map(list, self.teams))
        return Settings.model_construct(partnerships=self.partnerships, teams=teams, gauntlet=self.gauntlet)

    def hashes(self) -> dict[LineUp, MatchHash]:
        return {
            LineUp.parse(each.line_up): MatchHash(each.board_runs, each.hash, each.locators)
            for each in self.matches
        }

    def voided_games(self) -> dict[str, tuple[str, LineUp, PublishedVoidedGame]]:
        """The voided games of its own matches, by id, each with its bot and line-up."""
        voids = [event for event in self.history if event.games]
        line_ups = {each.id: each for each in self.hashes()} if voids else {}
        return {
            game.id: (event.subject, line_ups[game.match_id], game)
            for event in voids
            for game in event.games
            if game.match_id in line_ups
        }

    def replaced_games(self) -> set[str]:
        """The ids of the voided games that had been played again."""
        return self.voided_games().keys() - self.games_to_replay

    def schedule(self) -> list[LineUp]:
        return schedule(self.settings, {Label.parse(row.bot).name: row.bot for row in self.standings})


def read_published(path: Path) -> PublishedStandings:
    try:
        return PublishedStandings.model_validate_json(read_text(path, MAX_STANDINGS_BYTES))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        if key == "format_version":
            raise InputError(f"{path} has another format_version; upgrade spades-arena") from None
        where = f"'{key}': " if key else ""
        raise InputError(
            f"{path} is not a league's published standings ({where}{problem['msg']}); "
            "name its leaderboards/NAME/leaderboard.json with --standings"
        ) from None


def as_published(table: LeagueTable, proof: Proof) -> PublishedStandings:
    """What the database would publish now, from the totals, ratings and hashes that it keeps."""
    return PublishedStandings(
        round=table.round,
        secret_hash=table.secret_hash,
        rules=table.rules,
        clock=dict(proof.clock),
        partnerships=table.settings.partnerships,
        teams=[(first, second) for first, second in proof.teams],
        gauntlet=table.settings.gauntlet,
        boards=table.boards,
        games=table.games,
        missing_games=table.missing_games,
        uneven=table.is_uneven,
        standings=[
            PinnedRow(
                **dict(Row.of_standing(each)) | dict(Pin.of_entry(table.entries[each.bot])),
                voided=table.count_voided(each.bot),
            )
            for each in table.standings
        ],
        crosstable=crosstable_cells(table.standings),
        entries=[
            PublishedEntry(**dict(Pin.of_entry(entry)), status=status, kind=entry.kind)
            for entry, status in statuses(proof.entries).items()
        ],
        history=[PublishedEvent(**asdict(event)) for event in proof.history],
        games_to_replay=list(proof.games_to_replay),
        matches=[
            PublishedMatch(
                id=line_up.id,
                line_up=str(line_up),
                board_runs=each.boards,
                hash=each.hash,
                locators=each.locators,
            )
            for line_up, each in proof.matches.items()
        ],
    )
