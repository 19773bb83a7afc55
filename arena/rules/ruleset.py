"""The points on which rule sets differ, and the two presets.

A rule is declared once, as a field of `Rules`. The keys of `league.toml`, the reader of exported games and
the translation to the protocol's message all follow from it.
"""

from dataclasses import dataclass, fields, replace
from math import ceil
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin

BiddingOrder: TypeAlias = Literal["clockwise", "partnerships"]
FirstTrick: TypeAlias = Literal["lead", "lowest-club"]
SpadesBrokenBy: TypeAlias = Literal["ruff", "any-spade", "nothing"]
Bidding: TypeAlias = Literal["free", "mirror", "whiz", "suicide"]

MAX_SCORE = 2**31 - 1
"""The protocol and the record give a score 32 bits."""
MAX_TARGET = 1_000_000
MAX_HANDS = 100_000
MAX_BONUS = 10_000
MAX_BAG_LIMIT = 100


@dataclass(frozen=True, slots=True)
class Between:
    """The range of a rule that is a whole number, with both ends included."""

    least: int
    most: int
    optional: bool = False
    """True if `None` switches the rule off."""

    def __contains__(self, value: object) -> bool:
        return self.optional if value is None else type(value) is int and self.least <= value <= self.most

    def __str__(self) -> str:
        return f"a whole number from {self.least} to {self.most}"


@dataclass(frozen=True, slots=True)
class Rules:
    """The rules of one game. The defaults are the `classic` preset.

    An unknown choice, or a mixture that cannot be played, raises `ValueError`. So does a house rule outside
    its range. The other ranges bind only a file or a flag, so a script may play to any target.
    """

    target: Annotated[int, Between(1, MAX_TARGET)] = 500
    """The score that ends the game."""
    max_hands: Annotated[int, Between(1, MAX_HANDS)] = 50
    """The game ends after this many hands, whatever the scores."""
    bidding_order: BiddingOrder = "clockwise"
    """Whether seats bid clockwise, or one partnership after the other."""
    nil_bonus: Annotated[int, Between(0, MAX_BONUS)] = 100
    """The points that a nil wins or loses."""
    nil_tricks_count: bool = False
    """Whether a nil bidder's tricks go toward the partnership's contract."""
    blind_nil: bool = False
    """Whether a blind nil, with its exchange of cards, is offered."""
    blind_nil_bonus: Annotated[int, Between(0, MAX_BONUS)] = 200
    """The points that a blind nil wins or loses."""
    first_trick: FirstTrick = "lead"
    """Whether the first trick has an ordinary lead, or each seat plays its lowest club."""
    spades_broken_by: SpadesBrokenBy = "ruff"
    """What must happen before a spade may be led."""
    bag_limit: Annotated[int, Between(0, MAX_BAG_LIMIT)] = 10
    """The number of bags that brings the penalty. With 0, bags are not counted."""
    bag_penalty: Annotated[int, Between(0, 1_000)] = 100
    """The points that a partnership loses each time that it reaches `bag_limit`."""
    losing_score: Annotated[int | None, Between(-MAX_SCORE, -1, optional=True)] = None
    """A partnership loses once its score is this or lower."""
    nil: bool = True
    """Whether nil may be bid."""
    blind_nil_deficit: Annotated[int, Between(0, MAX_SCORE)] = 100
    """A blind nil is offered to a partnership that is more than this far behind."""
    minimum_contract: Annotated[int, Between(0, 13)] = 0
    """The least that two partners' bids may add up to."""
    ten_for_two_hundred: bool = False
    """Whether a contract of 10 or more wins or loses 200."""
    bidding: Bidding = "free"
    """Which bids are legal: any, or those of a variant."""

    def __post_init__(self) -> None:
        for name, allowed in ALLOWED_BY_RULE.items():
            value = getattr(self, name)
            if not isinstance(allowed, Between):
                if value not in allowed:
                    choices = ", ".join(map(repr, allowed))
                    raise ValueError(f"{name} cannot be {value!r:.60}; choose from {choices}")
            elif name not in ORIGINAL_RULES and value not in allowed:
                raise ValueError(f"{name} cannot be {value!r:.60}; give {allowed}")
        _refuse_a_seat_with_no_bid(self)
        _refuse_scores_too_large(self)

    @property
    def offers_blind_nil(self) -> bool:
        """True if a partnership that is more than `blind_nil_deficit` behind is offered a blind nil."""
        return self.blind_nil and self.nil

    def adjusted(self, **changes: Any) -> "Rules":
        """These rules with some fields changed. A new target brings its own default `max_hands`."""
        for name in changes:
            if name not in ALLOWED_BY_RULE:
                raise no_such_rule(name)
        if "target" in changes:
            changes.setdefault("max_hands", max(50, changes["target"] // 10))
        return replace(self, **changes)


class _NoSuchRuleError(ValueError, TypeError):
    """A rule's name is unknown. It is a `TypeError` too, as Python raises for an unknown keyword."""


def no_such_rule(name: str) -> ValueError:
    return _NoSuchRuleError(f"there is no rule {name!r:.60}; choose from {', '.join(ALLOWED_BY_RULE)}")


def house_rules(rules: Rules) -> dict[str, Any]:
    """The house rules that are not at their defaults. Both presets have none."""
    lead = {"spades_broken_by": "nothing"} if rules.spades_broken_by == "nothing" else {}
    return lead | {name: value for name, usual in _HOUSE_DEFAULTS if (value := getattr(rules, name)) != usual}


def stated_rules(rules: Rules) -> dict[str, Any]:
    """The rules as they are stored and published, for `Rules(**stated)` to read back.

    A house rule at its default is left out, so a game that uses none is written as it always was.
    """
    return {name: getattr(rules, name) for name in ORIGINAL_RULES} | house_rules(rules)


def _refuse_a_seat_with_no_bid(rules: Rules) -> None:
    if rules.bidding != "free" and (rules.minimum_contract or not rules.nil):
        other = f"minimum_contract = {rules.minimum_contract}" if rules.minimum_contract else "nil = false"
        raise ValueError(
            f'{other} with bidding = "{rules.bidding}" can leave a seat with no legal bid; '
            'leave it out, or choose bidding = "free"'
        )


def _refuse_scores_too_large(rules: Rules) -> None:
    """Refuse bag rules under which a score could overflow 32 bits. No other rule's range allows that."""
    if not rules.bag_limit or rules.bag_penalty <= 10 * rules.bag_limit:
        return
    dearest_nil = max(rules.nil_bonus, rules.blind_nil_bonus) if rules.blind_nil else rules.nil_bonus
    two_nils, two_bids_of_thirteen = rules.nil_bonus + dearest_nil if rules.nil else 0, 260
    worst_hand = two_nils + two_bids_of_thirteen + ceil(13 * rules.bag_penalty / rules.bag_limit)
    if rules.max_hands * worst_hand > MAX_SCORE:
        raise ValueError(
            f"with bag_limit = {rules.bag_limit}, bag_penalty = {rules.bag_penalty} and nils worth up to "
            f"{dearest_nil}, max_hands = {rules.max_hands} could take a score below -{MAX_SCORE:,}; "
            f"lower one of them, such as max_hands to {MAX_SCORE // worst_hand}"
        )


def _allowed(annotation: object) -> Between | tuple[object, ...]:
    if get_origin(annotation) is Annotated:
        limits: Between = get_args(annotation)[1]
        return limits
    return (True, False) if annotation is bool else get_args(annotation)


ALLOWED_BY_RULE = {rule.name: _allowed(rule.type) for rule in fields(Rules)}
"""Each rule's range, or else its choices."""

ORIGINAL_RULES = (
    "target",
    "max_hands",
    "bidding_order",
    "nil_bonus",
    "nil_tricks_count",
    "blind_nil",
    "blind_nil_bonus",
    "first_trick",
    "spades_broken_by",
)
"""The names of the rules that every record states. The others are the house rules."""

_HOUSE_DEFAULTS = [(rule.name, rule.default) for rule in fields(Rules) if rule.name not in ORIGINAL_RULES]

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
