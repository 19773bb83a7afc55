"""An SDK bot whose moves depend on every field of the view, so that a changed field changes its games."""

import os
import zlib
from pathlib import Path

from arena.sdk import DECK, Bot, Card, Suit, View, run

ACE = int(os.environ["ACE"])
KING = int(Path("king.out").read_text())


def checksum(view: View) -> int:
    plays = [*view.played, *view.current_trick, *([view.winning] if view.winning else [])]
    cards = [*view.hand, *view.legal, *view.passed, *view.returned]
    seen = [
        [view.question.value, view.rules.target, view.rules.first_trick, view.seed, view.rng.random()],
        [view.seat, view.partner, view.partnership, view.dealer, view.hands_played, view.blind_nil_seat],
        [*view.bids, *view.tricks_won, *view.scores, *view.bags],
        [view.suit_led, view.lowest_club_trick, view.spades_broken, view.exchanged],
        [f"{play.seat}{play.card}" for play in plays],
        [f"{card}{card.rank}{card.suit}{int(card)}{DECK.index(card)}" for card in cards],
        [number for hand in view.earlier_hands for number in (*hand.bids, *hand.tricks_won)],
    ]
    return zlib.crc32(" ".join(str(each) for row in seen for each in row).encode())


class Thrifty(Bot):
    def blind_nil(self, view: View) -> bool:
        return checksum(view) % 2 == 0

    def bid(self, view: View) -> int:
        sure = sum(card.rank in (KING, ACE) or card.suit is Suit.SPADES for card in view.hand)
        return min(13, sure + checksum(view) % 3)

    def play(self, view: View) -> Card:
        cards = [card for card in view.legal if view.beats(card)] or view.legal
        return cards[checksum(view) % len(cards)]


if __name__ == "__main__":
    run(Thrifty)
