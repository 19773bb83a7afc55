"""Plays with its partner: never overtakes it, and ducks bags once the contract is made."""

from arena.sdk import Bot, Card, View, run

from .greedy import ACE, KING, SPADES, strength


class Careful(Bot):
    def bid(self, view: View) -> int:
        high_cards = sum(card.rank >= KING for card in view.hand)
        spades = sum(card.suit is SPADES for card in view.hand)
        return max(1, high_cards + max(0, spades - 3))

    def play(self, view: View) -> Card:
        cards = sorted(view.legal, key=strength)
        made = contract_is_made(view)
        if view.winning is None:
            return cards[0] if made else next((card for card in cards if card.rank == ACE), cards[0])

        winners = [card for card in cards if view.beats(card)]
        losers = [card for card in cards if card not in winners]
        last = len(view.current_trick) == 3
        if made:
            # A high card thrown away now cannot win a bag later.
            return losers[-1] if losers else winners[-1 if last else 0]
        if view.winning.seat == view.partner or not winners:
            return (losers or winners)[0]
        ruffing = winners[0].suit is not view.suit_led
        return winners[0 if last or ruffing else -1]


def contract_is_made(view: View) -> bool:
    seats = view.seat, view.partner
    return sum(view.tricks_won[seat] - (view.bids[seat] or 0) for seat in seats) >= 0


if __name__ == "__main__":
    run(Careful)
