"""The bid that leaves the best chance of winning the game."""

from math import exp, fsum

from arena.sdk import View

from .hand_value import expected_tricks, nil_chance
from .outlook import after_contract, winning_chance

NIL = 0
CAUTION = 0.6
"""How many tricks a seat tends to take beyond its bid."""
WORTHWHILE_BLIND_NIL = 50
"""After an exchange most blind nils are made, but a smaller bonus does not pay for the tricks given up."""


def wants_blind_nil(view: View) -> bool:
    return view.rules.blind_nil_bonus >= max(WORTHWHILE_BLIND_NIL, view.rules.nil_bonus)


def best_bid(view: View) -> int:
    forecast = _Forecast(view)
    natural = min(13, max(1, round(forecast.my_tricks)))
    bids = range(max(1, natural - 2), min(13, natural + 1) + 1)
    # When the game is as good as won or lost the chances tie, and the natural bid is the one to make.
    chance, _, bid = max((round(forecast.chance(bid), 4), -abs(bid - natural), bid) for bid in bids)

    # A strong partner can cover a nil, and one that is on nil itself cannot.
    success = nil_chance(view.hand) + 0.02 * (forecast.partners_tricks - 2)
    if view.bids[view.partner] == NIL:
        success -= 0.2
    if success > 0.2 and round(forecast.chance_with_nil(min(success, 1)), 4) > chance:
        return NIL
    return bid


class _Forecast:
    """How the hand is likely to go, from these cards and the bids so far."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.my_tricks = expected_tricks(view.hand)
        others = [view.bids[(view.seat + step) % 4] for step in (1, 2, 3)]
        claimed = self.my_tricks + fsum(bid + CAUTION for bid in others if bid is not None)
        silent = others.count(None)
        share = max(1.0, (13 - claimed) / max(1, silent))
        left, partner, right = (max(1, round(share - CAUTION)) if bid is None else bid for bid in others)
        self._partners_bid, self._their_contract = partner, left + right
        self.partners_tricks = share if others[1] is None else partner + CAUTION

        unclaimed = 13 - claimed - share * silent
        self._our_tricks = self.my_tricks + self.partners_tricks + 0.3 * unclaimed
        if partner == NIL and not view.rules.nil_tricks_count:
            self._our_tricks -= CAUTION / 2

        # Most nils are made, so count the bonus of each one that has been bid.
        self._bonuses = [0, 0]
        for seat, bid in enumerate(view.bids):
            if bid == NIL:
                blind = seat == view.blind_nil_seat
                self._bonuses[seat % 2] += view.rules.blind_nil_bonus if blind else view.rules.nil_bonus

    def chance(self, bid: int) -> float:
        return self._chance(bid + self._partners_bid, self._our_tricks, 0)

    def chance_with_nil(self, success: float) -> float:
        # The partner picks up about half of the tricks that a nil bidder ducks.
        bonus, tricks = self._view.rules.nil_bonus, self._our_tricks - self.my_tricks / 2
        made = self._chance(self._partners_bid, tricks, bonus)
        failed = self._chance(self._partners_bid, tricks + 0.5, -bonus)
        return success * made + (1 - success) * failed

    def _chance(self, contract: int, expected: float, bonus: int) -> float:
        """The chance of winning the game, averaged over a bell curve of the tricks that we may take."""
        view, total, weights = self._view, 0.0, 0.0
        us, them = view.partnership, 1 - view.partnership
        our_bonus, their_bonus = self._bonuses[us] + bonus, self._bonuses[them]
        middle = min(11, max(2, round(expected)))
        for tricks in range(middle - 2, middle + 3):
            ours, our_bags = after_contract(view, us, contract, tricks)
            theirs, their_bags = after_contract(view, them, self._their_contract, 13 - tricks)
            weight = exp(-((tricks - expected) ** 2) / 2)
            total += weight * winning_chance(
                view, ours + our_bonus, theirs + their_bonus, our_bags - their_bags
            )
            weights += weight
        return total / weights
