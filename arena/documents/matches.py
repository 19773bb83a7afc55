"""The documents of `match`, `compare` and `tune`."""

from arena.documents.document import JsonObject, Rounded, StatedRules

_Interval = tuple[Rounded, Rounded]


class ListedForfeit(JsonObject):
    game: str
    side: str
    bot: str
    kind: str


class WorstBoard(JsonObject):
    board: int
    points: int | None = None
    game_ids: list[str]


class Gain(JsonObject):
    gain: Rounded
    interval: _Interval


class ExampleDeal(JsonObject):
    board: int
    hand: int
    trick: int | None
    moves: list[str]
    swing: Rounded
    game_ids: list[str]


class DecisionGain(JsonObject):
    decision: str
    deals: int
    gain: Rounded
    interval: _Interval
    worst: ExampleDeal | None
    best: ExampleDeal | None


class MatchDocument(JsonObject):
    bots: list[str]
    partner: str | None
    against: str | None
    by: str
    seed: str
    rules: StatedRules
    boards: int
    hands_played: int
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: Rounded | None
    interval: _Interval | None
    games_not_played: int
    interrupted: bool
    forfeits: list[ListedForfeit]


class SequentialVerdict(JsonObject):
    """The fields that only `compare` gives."""

    verdict: str | None = None
    rates: tuple[float, float] | None = None
    error_rate: float | None = None
    evidence: Rounded | None = None
    evidence_needed: Rounded | None = None


class CompareDocument(SequentialVerdict, MatchDocument):
    worst_boards: list[WorstBoard]
    record: str | None


class _Estimated(MatchDocument):
    record: str | None
    difference: Gain | None = None
    deals_compared: int | None = None
    decisions: list[DecisionGain] | None = None
    win_rates_against: tuple[Rounded, Rounded] | None = None
    worst_boards: list[WorstBoard] | None = None


class EstimateDocument(SequentialVerdict, _Estimated):
    """`match` or `compare`, with `--by hands` or `--against`."""


class TuneConfirmation(JsonObject):
    win_rate: Rounded
    interval: _Interval
    hands_played: int
    is_better: bool


class TuneDocument(JsonObject):
    bot: str
    partner: str | None
    against: str | None
    seed: str
    rules: StatedRules
    options: dict[str, int | float]
    start: dict[str, int | float]
    ranges: dict[str, list[int | float]]
    paths: dict[str, list[int | float]]
    steps: int
    hands_played: int
    forfeits: int
    confirmation: TuneConfirmation
    plot: str
