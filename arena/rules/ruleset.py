"""The points on which rule sets differ, and the two presets."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

BiddingOrder: TypeAlias = Literal["clockwise", "partnerships"]
FirstTrick: TypeAlias = Literal["lead", "lowest-club"]
SpadesBrokenBy: TypeAlias = Literal["ruff", "any-spade"]

# Together these keep every score inside the 32 bits that the protocol gives it.
MAX_TARGET = 1_000_000
MAX_HANDS = 100_000
MAX_BONUS = 10_000


@dataclass(frozen=True, slots=True)
class Rules:
    target: int
    max_hands: int
    bidding_order: BiddingOrder
    nil_bonus: int
    nil_tricks_count: bool
    blind_nil: bool
    blind_nil_bonus: int
    first_trick: FirstTrick
    spades_broken_by: SpadesBrokenBy

    def adjusted(self, **changes: Any) -> "Rules":
        """These rules with some fields changed. A new target brings its own default `max_hands`."""
        if "target" in changes:
            changes.setdefault("max_hands", max(50, changes["target"] // 10))
        return replace(self, **changes)


CLASSIC = Rules(
    target=500,
    max_hands=50,
    bidding_order="clockwise",
    nil_bonus=100,
    nil_tricks_count=False,
    blind_nil=False,
    blind_nil_bonus=200,
    first_trick="lead",
    spades_broken_by="ruff",
)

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
