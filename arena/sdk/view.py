"""What one seat can see at one turn."""

import operator
import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.protocol import compact
from arena.protocol.wire import pb
from arena.rules.cards import DECK, Card, Suit, spelled
from arena.rules.hand import PLAY, Question
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS, partner_of, partnership_of
from arena.rules.tricks import STRENGTHS, STRENGTHS_IN_LOWEST_CLUB_TRICK

if TYPE_CHECKING:
    from functools import cached_property

    from arena.sdk.hidden_cards import Hands, HiddenCards
else:

    class cached_property:
        """`functools.cached_property` without Python 3.11's lock, which costs more than most fields."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, view: Any, owner: type | None = None) -> Any:
            if view is None:
                return self
            value = self._compute(view)
            setattr(view, self._name, value)
            return value


class Play(NamedTuple):
    seat: int
    card: Card


class EarlierHand(NamedTuple):
    """The bids and tricks of a finished hand, by seat."""

    bids: tuple[int, ...]
    tricks_won: tuple[int, ...]


# By card number, which starts at 1.
_CARDS = [DECK[0], *DECK]
_PLAYS = [[Play(seat, card) for card in _CARDS] for seat in SEATS]
_card, _plays_of = _CARDS.__getitem__, _PLAYS.__getitem__
_PLAYS_BEFORE = [
    [[_PLAYS[seat - back] for back in range(count, 0, -1)] for count in range(4)] for seat in SEATS
]
"""The rows of `_PLAYS` for the seats already in a trick, indexed by the seat to play and their number."""
_QUESTIONS: dict[str | None, Question] = {question.value: question for question in Question}


def _cards(numbers: Sequence[int]) -> tuple[Card, ...]:
    return tuple(map(_card, numbers))


class View:
    """Everything that a seat knows. Most fields are decoded on first use, so unused ones cost nothing."""

    def __init__(self, turn: pb.Turn, rules: Rules) -> None:
        self._turn = turn
        self.rules = rules
        self.legal: tuple[Card, ...] = tuple(map(_card, turn.play.legal))
        """The cards that may be played, by suit, then rank. Empty for any other question."""
        self.question: Question = PLAY if self.legal else _QUESTIONS[turn.WhichOneof("question")]

    @cached_property
    def _seen(self) -> pb.View:
        return self._turn.view

    @cached_property
    def legal_bids(self) -> tuple[int, ...]:
        """The bids that may be made, lowest first: 0 is nil. Empty for any other question."""
        return tuple(self._turn.bid.legal_bids)

    def nearest_legal_bid(self, tricks: float) -> int:
        """The legal bid nearest to this many tricks. It is nil only for 0, or if no other is legal."""
        return min(self.legal_bids, key=lambda bid: (bool(bid) != bool(tricks), abs(bid - tricks)))

    @cached_property
    def seat(self) -> int:
        """The seat that is to move: 0 is North, 1 East, 2 South and 3 West."""
        return self._seen.seat

    @cached_property
    def partner(self) -> int:
        return partner_of(self.seat)

    @cached_property
    def partnership(self) -> int:
        """This seat's index into `scores` and `bags`."""
        return partnership_of(self.seat)

    @cached_property
    def dealer(self) -> int:
        return self._seen.dealer

    @cached_property
    def hand(self) -> tuple[Card, ...]:
        """This seat's cards, by suit, then rank. It is empty while a blind nil is on offer."""
        return _cards(self._seen.hand)

    @cached_property
    def played(self) -> tuple[Play, ...]:
        """Every card of this hand so far, in order, the current trick included."""
        return tuple(map(operator.getitem, map(_plays_of, self._seen.played_by), self._seen.played))

    @cached_property
    def current_trick(self) -> tuple[Play, ...]:
        """The unfinished trick, in order. Empty when this seat leads."""
        cards = self._seen.current_trick
        return tuple(map(operator.getitem, _PLAYS_BEFORE[self._seen.seat][len(cards)], cards))

    @cached_property
    def lowest_club_trick(self) -> bool:
        """True in a first trick to which everyone plays their lowest club."""
        return self.rules.first_trick == "lowest-club" and len(self._seen.played) < 4

    @cached_property
    def suit_led(self) -> Suit | None:
        if self.lowest_club_trick:
            return Suit.CLUBS
        return self.current_trick[0].card.suit if self.current_trick else None

    @cached_property
    def winning(self) -> Play | None:
        """The best play of the current trick so far."""
        best = None
        for play in self.current_trick:
            if best is None or self._strengths[play.card] > self._strengths[best.card]:
                best = play
        return best

    def beats(self, card: Card) -> bool:
        """Would this card be the best of the current trick so far?"""
        best = self.winning
        return best is None or self._strengths[card] > self._strengths[best.card] or card == best.card

    @cached_property
    def _strengths(self) -> Sequence[int]:
        if self.lowest_club_trick:
            return STRENGTHS_IN_LOWEST_CLUB_TRICK
        return STRENGTHS[self.current_trick[0].card.suit]

    @cached_property
    def bids(self) -> tuple[int | None, ...]:
        """Each seat's bid: 0 is nil, and `None` is a bid not yet made."""
        return tuple([None if bid < 0 else bid for bid in self._seen.bids[:]])

    @cached_property
    def tricks_won(self) -> tuple[int, ...]:
        """The tricks that each seat has won in this hand."""
        return tuple(self._seen.tricks_won)

    @cached_property
    def spades_broken(self) -> bool:
        return self._seen.spades_broken

    @cached_property
    def scores(self) -> tuple[int, ...]:
        """Each partnership's score as this hand began."""
        return tuple(self._seen.scores[:])

    @cached_property
    def bags(self) -> tuple[int, ...]:
        """Each partnership's bags as this hand began."""
        return tuple(self._seen.bags[:])

    @cached_property
    def blind_nil_seat(self) -> int | None:
        return self._seen.blind_nil_seat if self._seen.HasField("blind_nil_seat") else None

    @cached_property
    def exchanged(self) -> bool:
        """True if the blind nil bidder passed cards."""
        return self._seen.exchanged

    @cached_property
    def passed(self) -> tuple[Card, ...]:
        """The cards that the blind nil bidder gave its partner. Its opponents see none."""
        return _cards(self._seen.passed)

    @cached_property
    def returned(self) -> tuple[Card, ...]:
        """The cards that the blind nil bidder was given back. Its opponents see none."""
        return _cards(self._seen.returned)

    @cached_property
    def hands_played(self) -> int:
        return self._seen.hands_played

    @cached_property
    def earlier_hands(self) -> tuple[EarlierHand, ...]:
        """This game's finished hands, oldest first: the latest 200 at most."""
        bids, tricks = self._seen.earlier_bids, self._seen.earlier_tricks_won
        return tuple(
            EarlierHand(tuple(bids[start : start + 4]), tuple(tricks[start : start + 4]))
            for start in range(0, len(bids), 4)
        )

    @cached_property
    def seed(self) -> int:
        """This turn's seed, for a generator other than `rng`."""
        return self._turn.seed

    @cached_property
    def rng(self) -> random.Random:
        """Make every random choice with this, and your games can be repeated."""
        return random.Random(self.seed)

    def sample_hands(self, rng: random.Random) -> "Hands":
        """The four seats' cards now, in one deal that agrees with all that this seat has seen.

        Each such deal is equally likely. Give `view.rng`, and your games can be repeated.
        """
        if not hasattr(rng, "randrange"):
            raise TypeError(f"sample_hands() needs a random.Random, such as view.rng, not {rng!r:.60}")
        return self._hidden_cards.sample(rng)

    @cached_property
    def _hidden_cards(self) -> "HiddenCards":
        from arena.sdk.hidden_cards import HiddenCards  # Most bots never sample, and start sooner without it.

        return HiddenCards(self)

    def __reduce__(self) -> tuple[Callable[[bytes, Rules], "View"], tuple[bytes, Rules]]:
        return read_view, (compact.Request(turns=[self._turn]).SerializeToString(), self.rules)

    def __repr__(self) -> str:
        trick = spelled(card for _, card in self.current_trick)
        return (
            f"<View: seat {self.seat} to {self.question}, hand [{spelled(self.hand)}], trick [{trick}], "
            f"bids {self.bids}, tricks {self.tricks_won}, scores {self.scores}, bags {self.bags}>"
        )


def read_view(turn: bytes, rules: Rules) -> View:
    """Make the view of a turn that `TurnWriter` has serialised."""
    return View(compact.Request.FromString(turn).turns[0], rules)
