"""The table as a person sees it from their seat. It is drawn from a `View` and public news alone."""

from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from arena.matches.human_game import Bid, Dealt, Exchanged, Forced, News, Scored, Trick
from arena.rules.cards import CARD_NAMES, SUIT_OF, Suit
from arena.rules.hand import Question
from arena.rules.seats import SEAT_NAMES, left_of, partner_of, partnership_of
from arena.sdk.view import View
from arena.user_messages.text import counted

_WIDTH = 60
_SIDE = 24


class Screen:
    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._us = partnership_of(seat)
        self._console = Console(soft_wrap=True)

    def show(self, view: View) -> None:
        played = {seat: _card_text(card) for seat, card in view.current_trick}
        left, across = left_of(self._seat), partner_of(self._seat)
        right = left_of(across)

        def place(seat: int) -> Text:
            bid = _bid(view.bids[seat], seat == view.blind_nil_seat)
            return Text(
                f"{self._name(seat)}: "
                + (f"won {view.tricks_won[seat]}, bid {bid}" if view.legal else f"bid {bid}")
            )

        def card(seat: int) -> Text:
            return played.get(seat, Text("  "))

        sides = Text.assemble(
            " " * (_SIDE - len(place(left))),
            place(left),
            "  ",
            card(left),
            "    ",
            card(right),
            "  ",
            place(right),
        )
        lines = [_centred(place(across)), _centred(card(across)), sides, Text(), _centred(place(self._seat))]
        can_break = view.legal and view.rules.spades_broken_by != "nothing"
        broken = f" Spades are {'' if view.spades_broken else 'not '}broken." if can_break else ""
        lines += [Text(), Text(self._score(view.scores, view.bags) + broken)]
        if view.passed and view.question is Question.RETURN_CARDS:
            lines.append(Text.assemble("Your partner passed you ", _hand_text(view.passed)))
        elif view.returned and self._seat == view.blind_nil_seat and len(view.played) < 8:
            lines.append(Text.assemble("Your partner gave you back ", _hand_text(view.returned)))
        if view.hand:
            unplayable = {*view.hand} - {*view.legal} if view.legal else ()
            lines.append(Text.assemble("Your hand:  ", _hand_text(view.hand, unplayable)))
        self._console.print(Text("\n").join([Text(), *lines]))

    def tell(self, news: News | Forced) -> None:
        match news:
            case Dealt(number, dealer):
                text = Text(f"\n=== Hand {number}: {self._does(dealer, 'deal')} ===", "bold")
            case Bid(seat, tricks, blind):
                text = Text(f"{self._does(seat, 'bid')} {_bid(tricks, blind)}.")
            case Forced(Question.BID, move):
                text = Text(f"You must bid {_bid(move)}: the rules leave you no other.")
            case Forced(_, move):
                text = Text(f"You play {CARD_NAMES[move]}, the only card that you may.")
            case Exchanged(seat):
                text = Text(f"{self._does(seat, 'exchange')} two cards with {self._name(partner_of(seat))}.")
            case Trick(number, plays, winner):
                cards = (Text.assemble(f"{self._name(seat)} ", _card_text(card)) for seat, card in plays)
                text = Text.assemble(
                    f"Trick {number}: ", Text(", ").join(cards), f". {self._does(winner, 'take')} it."
                )
            case Scored():
                text = Text(
                    "\n".join(
                        [
                            "",
                            self._result(news, self._us),
                            self._result(news, 1 - self._us),
                            self._score(news.scores, news.bags),
                        ]
                    )
                )
        self._console.print(text)

    def _result(self, hand: Scored, partnership: int) -> str:
        seats = "; ".join(
            f"{self._name(seat)} bid {_bid(hand.bids[seat])} and won {hand.tricks_won[seat]}"
            for seat in (partnership, partner_of(partnership))
        )
        return f"{'We' if partnership == self._us else 'They'} score {hand.points[partnership]:+}: {seats}."

    def _score(self, scores: Sequence[int], bags: Sequence[int]) -> str:
        we, they = (f"{scores[side]} ({counted(bags[side], 'bag')})" for side in (self._us, 1 - self._us))
        return f"Score: we have {we}, they have {they}."

    def _name(self, seat: int) -> str:
        return "You" if seat == self._seat else SEAT_NAMES[seat]

    def _does(self, seat: int, verb: str) -> str:
        return f"You {verb}" if seat == self._seat else f"{SEAT_NAMES[seat]} {verb}s"


def _bid(tricks: int | None, blind: bool = False) -> str:
    return "blind nil" if blind else "-" if tricks is None else str(tricks or "nil")


def _centred(text: Text) -> Text:
    return Text.assemble(" " * ((_WIDTH - len(text)) // 2), text)


def _card_text(card: int) -> Text:
    return Text(CARD_NAMES[card], "bold red" if SUIT_OF[card] in (Suit.DIAMONDS, Suit.HEARTS) else "bold")


def _hand_text(cards: Iterable[int], dimmed: Container[int] = ()) -> Text:
    """Cards in order, with a gap between suits. They read as they are typed, so no colour is needed."""
    return Text("   ").join(
        Text(" ").join(Text(CARD_NAMES[card], "dim") if card in dimmed else _card_text(card) for card in suit)
        for _, suit in groupby(sorted(cards), key=SUIT_OF.__getitem__)
    )
