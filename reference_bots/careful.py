"""Plays with its partner: never overtakes it, and ducks bags once the contract is made."""

from arena.sdk import Bot, Card, View, run

from .greedy import ACE, KING, SPADES, strength

# It bids nil only where that is the one way out of a bid, or where one of the two partners has to.
MOST_TRICKS_FOR_NIL = {"whiz": 0, "suicide": 1}


class Careful(Bot):
    def bid(self, view: View) -> int:
        high_cards = sum(card.rank >= KING for card in view.hand)
        spades = sum(card.suit is SPADES for card in view.hand)
        tricks = high_cards + max(0, spades - 3)
        if view.bids[view.partner] != 0 and tricks <= MOST_TRICKS_FOR_NIL.get(view.rules.bidding, -1):
            return 0
        return view.nearest_legal_bid(max(1, tricks))

    def play(self, view: View) -> Card:
        cards = sorted(view.legal, key=strength)
        covering = is_on_nil(view, view.partner)
        bags_cost = view.rules.bag_limit and view.rules.bag_penalty
        ducking = is_on_nil(view, view.seat) or (bags_cost and contract_is_made(view) and not covering)
        if view.winning is None:
            return cards[0] if ducking else next((card for card in cards if card.rank == ACE), cards[0])

        winners = [card for card in cards if view.beats(card)]
        losers = [card for card in cards if card not in winners]
        last = len(view.current_trick) == 3
        if ducking:
            # A high card thrown away now cannot win a bag later.
            return losers[-1] if losers else winners[-1 if last else 0]
        if (view.winning.seat == view.partner and not covering) or not winners:
            return (losers or winners)[0]
        ruffing = winners[0].suit is not view.suit_led
        return winners[0 if last or ruffing else -1]


def is_on_nil(view: View, seat: int) -> bool:
    """It takes notice of a nil only under the ways of bidding that force nils on it."""
    return view.rules.bidding != "free" and view.bids[seat] == 0 and not view.tricks_won[seat]


def contract_is_made(view: View) -> bool:
    seats = view.seat, view.partner
    return sum(view.tricks_won[seat] - (view.bids[seat] or 0) for seat in seats) >= 0


if __name__ == "__main__":
    run(Careful)
