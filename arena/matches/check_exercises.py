"""Short games that between them ask every kind of turn, whatever the bot chooses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from arena.rules.bids import limits_bids
from arena.rules.cards import DECK, Suit, in_order, only, without
from arena.rules.deals import Board, Deal, secret_from_seed
from arena.rules.game import Game
from arena.rules.hand import Hand, PlainMove, Question
from arena.rules.ruleset import MAX_TARGET, Rules
from arena.rules.seats import SEATS, partner_of, partnership_of

_KEY = secret_from_seed("check")


@dataclass(frozen=True, slots=True)
class Exercise:
    """The bot sits at `seat`, and `stand_in` plays the other three."""

    name: str
    seat: int
    board: Board
    deal: Callable[[int], Deal]
    dealer: int
    hands: int = 1
    behind_by: int = 0
    blind_nil_seat: int | None = None
    """This seat bids blind nil if it is offered, whatever the bot says, and the others decline."""
    others_bid: int = 3

    def start(self, rules: Rules) -> Game:
        ours, theirs = _scores_in_play(rules, self.behind_by)
        scores = (ours, theirs) if partnership_of(self.seat) == 0 else (theirs, ours)
        bags = max(0, rules.bag_limit - 2) if self.behind_by else 0
        return Game(rules, self.deal, self.dealer, scores, (bags, bags))

    def stand_in(self, hand: Hand) -> PlainMove:
        match hand.question:
            case Question.BLIND_NIL:
                return hand.seat == self.blind_nil_seat
            case Question.PASS_CARDS | Question.RETURN_CARDS:
                return hand.held[hand.seat][-2:]
            case Question.BID:
                return min(hand.legal_bids, key=lambda bid: abs(bid - self.others_bid))
            case Question.PLAY:
                return hand.legal[(len(hand.plays) + self.board.number) % len(hand.legal)]


def exercises(rules: Rules) -> Iterator[Exercise]:
    for seat in SEATS:
        board = Board(_KEY, seat)
        yield Exercise("an ordinary game", seat, board, board.deal, dealer=seat * 2 % 4, hands=2)
    board = Board(_KEY, 4)
    spades, others = only(bytes(DECK), Suit.SPADES), without(bytes(DECK), Suit.SPADES)
    no_clubs = without(bytes(DECK), Suit.CLUBS)
    yield Exercise("leading with only spades left", 0, board, _holding(board, 0, spades), dealer=3)
    yield Exercise("following with only spades left", 1, board, _holding(board, 1, spades), dealer=1)
    yield Exercise("no club at the first trick", 2, board, _holding(board, 2, no_clubs[::3]), dealer=2)
    yield Exercise("no spade", 3, board, _holding(board, 3, others[::3]), dealer=2)
    yield Exercise("the other three bid nil", 0, board, board.deal, dealer=0, others_bid=0)
    yield Exercise("the other three bid thirteen", 1, board, board.deal, dealer=1, others_bid=13)
    widest = _widest_gap(rules)
    yield Exercise("far behind, with bags", 2, board, board.deal, dealer=1, behind_by=min(300, widest))
    if limits_bids(rules):
        lowest = in_order(sorted(DECK, key=lambda card: card.rank)[:13])
        yield Exercise("only low cards", 0, board, _holding(board, 0, lowest), dealer=3)
        yield Exercise("only low cards, bidding last", 1, board, _holding(board, 1, lowest), 1, others_bid=1)
    if rules.losing_score is not None:
        behind_by = min(-rules.losing_score - 1, widest)
        yield Exercise("near the losing score", 3, board, board.deal, dealer=0, behind_by=behind_by)
    if rules.offers_blind_nil and (deficit := rules.blind_nil_deficit) < widest:
        for name, bidder, behind_by in (
            ("its own blind nil", 3, min(deficit + 100, widest)),
            ("its partner's blind nil", partner_of(3), min(deficit + 100, widest)),
            ("an opponent's blind nil", 0, -min(deficit + 10, widest)),
        ):
            yield Exercise(name, 3, board, board.deal, dealer=2, behind_by=behind_by, blind_nil_seat=bidder)


def a_whole_game(rules: Rules) -> Exercise:
    board = Board(_KEY, 5)
    return Exercise("a whole game", 0, board, board.deal, dealer=0, hands=rules.max_hands, others_bid=2)


def _widest_gap(rules: Rules) -> int:
    """The furthest that one partnership can be behind the other in a game that is not over."""
    return rules.target - 1 - (max(rules.losing_score or -MAX_TARGET, -MAX_TARGET) + 1)


def _scores_in_play(rules: Rules, behind_by: int) -> tuple[int, int]:
    """Our score and theirs, this far apart. Theirs is 0, unless that would have ended the game."""
    theirs = min(0, rules.target - 1 + behind_by)
    if rules.losing_score is not None:
        theirs = max(theirs, rules.losing_score + 1 + behind_by)
    return theirs - behind_by, theirs


def _holding(board: Board, seat: int, cards: bytes) -> Callable[[int], Deal]:
    """A deal in which one seat has these thirteen cards."""
    rest = b"".join(board.deal(0)).translate(None, cards)
    hands = [in_order(rest[start::3]) for start in range(3)]
    hands.insert(seat, cards)
    return lambda _: tuple(hands)
