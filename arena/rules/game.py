"""A game: hands until a partnership reaches the target, or falls to the losing score."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from arena.rules.cards import Cards
from arena.rules.copying import shallow_copy
from arena.rules.deals import Deal
from arena.rules.hand import Hand, IllegalMoveError, PlainMove
from arena.rules.ruleset import Rules
from arena.rules.scoring import Tally, score_hand
from arena.rules.seats import left_of, partnership_of

Ending: TypeAlias = Literal["target", "max-hands", "forfeit", "stopped"]
"""Why a game ended. A `stopped` one was left unfinished after a hand, by a comparison or a script."""

_AFTER_THE_END = "moved after the end of the game"


class PlayedHand(NamedTuple):
    """A hand that is over, or that stopped at a forfeit. `scores` and `bags` are running totals."""

    dealer: int
    deal: Deal
    blind_nil_declines: int
    blind_nil_seat: int | None
    passed: Cards
    returned: Cards
    bids: tuple[int | None, ...]
    plays: Cards
    tricks_won: tuple[int, ...]
    scores: tuple[int, int]
    bags: tuple[int, int]


def ending_after(
    rules: Rules, scores: tuple[int, int], hands_played: int
) -> tuple[Ending, int | None] | None:
    """How the game ends with these scores, and the winning partnership. `None` if it goes on."""
    best = max(scores)
    leader = None if scores[0] == scores[1] else scores.index(best)
    has_lost = rules.losing_score is not None and min(scores) <= rules.losing_score
    if (best >= rules.target or has_lost) and leader is not None:
        return "target", leader
    return ("max-hands", leader) if hands_played >= rules.max_hands else None


def share_of_the_win(winner: int | None) -> float:
    """Partnership 0's chance of winning a game that is over. A draw is half a win."""
    return 0.5 if winner is None else 1.0 - winner


class Game:
    """A game in progress: `hand.seat` is to answer `hand.question`, until there is an `ending`.

    `deal` gives the cards for each hand, numbered from 0.
    """

    __slots__ = ("_deal", "bags", "ending", "hand", "history", "rules", "scores", "stop_after", "winner")

    def __init__(
        self,
        rules: Rules,
        deal: Callable[[int], Deal],
        first_dealer: int,
        scores: tuple[int, int] = (0, 0),
        bags: tuple[int, int] = (0, 0),
    ) -> None:
        self.rules = rules
        self.scores = scores
        self.bags = bags
        self.history: list[PlayedHand] = []
        self.ending: Ending | None = None
        self.winner: int | None = None
        self.stop_after: int | None = None
        """The number of hands after which the game is `stopped`, if it is not over by then."""
        self._deal = deal
        self.hand = Hand(rules, deal(0), first_dealer, scores)

    @staticmethod
    def for_one_hand(rules: Rules, earlier: Sequence[PlayedHand], deal: Deal, dealer: int) -> "Game":
        """A game that takes up from these earlier hands, and stops after one more."""
        scores, bags = (earlier[-1].scores, earlier[-1].bags) if earlier else ((0, 0), (0, 0))
        game = Game(rules, lambda _: deal, dealer, scores, bags)
        game.history, game.stop_after = list(earlier), len(earlier) + 1
        return game

    def copy(self) -> "Game":
        twin = shallow_copy(self)
        twin.hand, twin.history = self.hand.copy(), self.history[:]
        return twin

    @property
    def progress(self) -> float:
        """Roughly what share of the game has been played."""
        rules = self.rules
        fallen = min(self.scores) / rules.losing_score if rules.losing_score else 0.0
        return min(1.0, max(max(self.scores) / rules.target, fallen, len(self.history) / rules.max_hands))

    def make(self, move: PlainMove) -> None:
        if self.ending:
            raise IllegalMoveError(_AFTER_THE_END)
        self.hand.make(move)
        if self.hand.finished:
            self._finish_hand()

    def play(self, card: int) -> None:
        """Play a card. This is quicker than `make`, which first looks at what was asked."""
        if self.ending:
            raise IllegalMoveError(_AFTER_THE_END)
        hand = self.hand
        hand.play(card)
        if hand.finished:
            self._finish_hand()

    def forfeit(self) -> None:
        """End the game against the partnership of the seat that is to move."""
        if self.ending:
            raise IllegalMoveError("forfeited after the end of the game")
        self.hand.abandon()
        self._keep_hand()
        self.ending, self.winner = "forfeit", 1 - partnership_of(self.hand.seat)

    def _finish_hand(self) -> None:
        north_south, east_west = self._tally(0), self._tally(1)
        self.scores = north_south.points, east_west.points
        self.bags = north_south.bags, east_west.bags
        self._keep_hand()

        if ended := ending_after(self.rules, self.scores, len(self.history)):
            self.ending, self.winner = ended
        elif len(self.history) == self.stop_after:
            self.ending = "stopped"
        else:
            self.hand = Hand(
                self.rules, self._deal(len(self.history)), left_of(self.hand.dealer), self.scores
            )

    def _tally(self, partnership: int) -> Tally:
        hand = self.hand
        return score_hand(
            self.rules,
            Tally(self.scores[partnership], self.bags[partnership]),
            bids=[bid for bid in hand.bids[partnership::2] if bid is not None],
            tricks=hand.tricks_won[partnership::2],
            blind=(hand.blind_nil_seat == partnership, hand.blind_nil_seat == partnership + 2),
        )

    def _keep_hand(self) -> None:
        hand = self.hand
        self.history.append(
            PlayedHand(
                hand.dealer,
                hand.deal,
                hand.blind_nil_declines,
                hand.blind_nil_seat,
                hand.passed,
                hand.returned,
                tuple(hand.bids),
                hand.plays,
                tuple(hand.tricks_won),
                self.scores,
                self.bags,
            )
        )
