"""What the review says of one move, and how much work goes into that."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.bots.sources.reference import REFERENCE_BOTS
from arena.ratings.intervals import Z
from arena.records.label import Label
from arena.review.stakes import relative_stake
from arena.rules.hand import PlainMove
from arena.sdk.view import View

JUDGE = str(Label("learner", REFERENCE_BOTS["learner"]))
"""The bot that plays the hands out."""
DEFAULT_SEED = "0"
LEAST_MISTAKE = 0.01
_HANDS_LOOKED_AT_CLOSELY, _LEAST_STAKE_FOR_A_CLOSE_LOOK = 12, 0.15


class Effort(NamedTuple):
    """The number of deals for each stage of a verdict. No deal is used in two stages."""

    moves: int
    """How many of `learner`'s favourite moves are tried, beside the one that was made."""
    choosing: tuple[int, ...]
    """Rounds that look for a better move. After each, the moves that are clearly worse are dropped."""
    pricing: int
    confirming: int
    """A move that looks like a mistake is priced again on this many deals. With 0, the first price stands."""


CLOSE_LOOK = Effort(5, (12, 24), 40, 160)
BRIEF_LOOK = Effort(3, (8,), 12, 80)
QUICK_LOOK = Effort(3, (8,), 32, 0)
"""For many games. Each price is noisy, but has no bias, so their mean is good."""


def effort_in_a_game(view: View) -> Effort:
    """A close look, unless the game is nearly decided, or has gone on so long that its review would too."""
    is_brief = (
        view.hands_played >= _HANDS_LOOKED_AT_CLOSELY or relative_stake(view) < _LEAST_STAKE_FOR_A_CLOSE_LOOK
    )
    return BRIEF_LOOK if is_brief else CLOSE_LOOK


class Outcomes(NamedTuple):
    """How the hand ended after a move, as a mean over the deals. A nil that nobody bid never fails."""

    contract_fails: float
    their_contract_fails: float
    own_nil_fails: float
    partners_nil_fails: float
    their_nils_fail: float
    bags: float
    points: float
    """What the hand gave the mover's partnership, less what it gave the other."""


@dataclass(frozen=True, slots=True)
class Verdict:
    rival: PlainMove
    """The move that did best on the choosing deals. It may be the move that was made."""
    gain: float
    """What `rival` adds to the chance of winning, on other deals. Noise can make it negative."""
    error: float
    """The standard error of `gain`."""
    chance: float | None
    """The mover's chance of winning after its move, or `None` if all its cards were equal."""
    outcomes: tuple[Outcomes, Outcomes] | None = None
    """After the move that was made, and after `rival`, if they are two moves."""

    @property
    def loss(self) -> float:
        return min(1.0, max(0.0, self.gain))

    @property
    def interval(self) -> tuple[float, float]:
        low, high = (min(1.0, max(0.0, self.gain + side * Z * self.error)) for side in (-1, 1))
        return low, high

    @property
    def is_mistake(self) -> bool:
        return self.loss >= LEAST_MISTAKE and self.interval[0] > 0
