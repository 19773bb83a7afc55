"""The points on which rule sets differ, and the two presets.

A rule is declared once, as a field of `Rules`. The keys of `league.toml`, the reader of exported games and
the translation to the protocol's message all follow from it.
"""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args, get_origin

BiddingOrder: TypeAlias = Literal["clockwise", "partnerships"]
FirstTrick: TypeAlias = Literal["lead", "lowest-club"]
SpadesBrokenBy: TypeAlias = Literal["ruff", "any-spade"]

# Together these keep every score inside the 32 bits that the protocol gives it.
MAX_TARGET = 1_000_000
MAX_HANDS = 100_000
MAX_BONUS = 10_000


@dataclass(frozen=True, slots=True)
class Between:
    """The range of a rule that is a whole number, with both ends included."""

    least: int
    most: int


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules of one game. The defaults are the `classic` preset.

    An unknown rule or choice raises `ValueError`. The ranges bind only what is read from a file or a flag,
    so a script may play to any target.
    """

    target: Annotated[int, Between(1, MAX_TARGET)] = 500
    max_hands: Annotated[int, Between(1, MAX_HANDS)] = 50
    bidding_order: BiddingOrder = "clockwise"
    nil_bonus: Annotated[int, Between(0, MAX_BONUS)] = 100
    nil_tricks_count: bool = False
    blind_nil: bool = False
    blind_nil_bonus: Annotated[int, Between(0, MAX_BONUS)] = 200
    first_trick: FirstTrick = "lead"
    spades_broken_by: SpadesBrokenBy = "ruff"

    def __new__(cls, *_: object, **values: object) -> Self:
        # The generated `__init__` would refuse an unknown name too, but without listing the right ones.
        for name in values:
            if name not in ALLOWED_BY_RULE:
                raise ValueError(f"there is no rule {name!r}; choose from {', '.join(ALLOWED_BY_RULE)}")
        return object.__new__(cls)

    def __post_init__(self) -> None:
        for name, allowed in ALLOWED_BY_RULE.items():
            if not isinstance(allowed, Between) and (value := getattr(self, name)) not in allowed:
                raise ValueError(
                    f"{name} cannot be {value!r:.60}; choose from {', '.join(map(repr, allowed))}"
                )

    def adjusted(self, **changes: Any) -> "Rules":
        """These rules with some fields changed. A new target brings its own default `max_hands`."""
        if "target" in changes:
            changes.setdefault("max_hands", max(50, changes["target"] // 10))
        return replace(self, **changes)


def _allowed(annotation: object) -> Between | tuple[object, ...]:
    if get_origin(annotation) is Annotated:
        limits: Between = get_args(annotation)[1]
        return limits
    return (True, False) if annotation is bool else get_args(annotation)


ALLOWED_BY_RULE = {rule.name: _allowed(rule.type) for rule in fields(Rules)}
"""Each rule's range, or else its choices."""

ORIGINAL_RULES = tuple(ALLOWED_BY_RULE)[:9]
"""The names of the rules that every record states. A record may leave out a later one, for its default."""

CLASSIC = Rules()

LOW_CLUB = Rules(
    target=150,
    max_hands=50,
    bidding_order="partnerships",
    nil_bonus=50,
    nil_tricks_count=True,
    blind_nil=True,
    blind_nil_bonus=100,
    first_trick="lowest-club",
    spades_broken_by="any-spade",
)

PRESETS = {"classic": CLASSIC, "low-club": LOW_CLUB}
