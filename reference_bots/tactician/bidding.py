"""The bid that leaves the best chance of winning the game."""

from math import exp, fsum

from arena.sdk import View

from .hand_value import expected_tricks, nil_chance
from .outlook import after_contract, winning_chance

NIL = 0
CAUTION = 0.6
"""How many tricks a seat tends to take beyond its bid."""
UNSEEN_NIL_CHANCE = 0.3
"""About how often a nil is made by a hand that had no choice."""
WORTHWHILE_BLIND_NIL = 50
"""After an exchange most blind nils are made, but a smaller bonus does not pay for the tricks given up."""


def wants_blind_nil(view: View) -> bool:
    return view.rules.blind_nil_bonus >= max(WORTHWHILE_BLIND_NIL, view.rules.nil_bonus)


def best_bid(view: View) -> int:
    if len(view.legal_bids) == 1:
        return view.legal_bids[0]
    forecast = _Forecast(view)
    natural = view.nearest_legal_bid(max(1, round(forecast.my_tricks)))
    # A contract of ten may be worth a stretch.
    highest = natural + (3 if view.rules.ten_for_two_hundred else 1)
    bids = [bid for bid in view.legal_bids if max(1, natural - 2) <= bid <= highest]
    # When the game is as good as won or lost the chances tie, and the natural bid is the one to make.
    chance, _, bid = max((round(forecast.chance(bid), 4), -abs(bid - natural), bid) for bid in bids)
    if NIL not in view.legal_bids:
        return bid

    # A strong partner can cover a nil, and one that is on nil itself cannot.
    success = nil_chance(view.hand) + 0.02 * (forecast.partners_tricks - 2)
    if view.bids[view.partner] == NIL:
        success -= 0.2
    # A long shot is worth weighing only where the rules leave little else.
    worth_weighing = success > 0.2 or view.rules.bidding != "free"
    if worth_weighing and round(forecast.chance_with_nil(min(max(success, 0), 1)), 4) > chance:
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
        self._partners_bid, self._their_contract = partner, max(left + right, view.rules.minimum_contract)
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
        view = self._view
        if view.rules.bidding == "suicide" and view.bids[view.partner] is None:
            # This bid leaves the nil to a partner whose cards may be anything.
            return self._with_a_nil(bid, self._our_tricks - self.partners_tricks / 2, UNSEEN_NIL_CHANCE)
        return self._chance(bid + self._partners_bid, self._our_tricks, 0)

    def chance_with_nil(self, success: float) -> float:
        # The partner picks up about half of the tricks that a nil bidder ducks.
        return self._with_a_nil(self._partners_bid, self._our_tricks - self.my_tricks / 2, success)

    def _with_a_nil(self, contract: int, tricks: float, success: float) -> float:
        bonus = self._view.rules.nil_bonus
        made = self._chance(contract, tricks, bonus)
        failed = self._chance(contract, tricks + 0.5, -bonus)
        return success * made + (1 - success) * failed

    def _chance(self, contract: int, expected: float, bonus: int) -> float:
        """The chance of winning the game, averaged over a bell curve of the tricks that we may take."""
        view, total, weights = self._view, 0.0, 0.0
        us, them = view.partnership, 1 - view.partnership
        our_bonus, their_bonus = self._bonuses[us] + bonus, self._bonuses[them]
        contract = max(contract, view.rules.minimum_contract)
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
