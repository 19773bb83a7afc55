"""A copy of `tactician` with five of its numbers as options, and a choice of flaws."""

from arena.reference_bots.careful import Careful
from arena.reference_bots.tactician import Tactician, bidding, hand_value, outlook, playing
from arena.reference_bots.tactician.hand_value import expected_tricks

from arena.sdk import Card, View, option, run


class Lapses(Tactician):
    """It plays one card in 200 as `careful` would."""

    def play(self, view: View) -> Card:
        return Careful().play(view) if view.seed % 200 == 0 else super().play(view)


class Slips(Tactician):
    """It plays one card in 100 at random."""

    def play(self, view: View) -> Card:
        return view.legal[view.seed // 100 % len(view.legal)] if view.seed % 100 == 0 else super().play(view)


class Bold(Tactician):
    """It bids one more with a hand that is nearly worth it."""

    def bid(self, view: View) -> int:
        bid = super().bid(view)
        return bid + 1 if bid and 0.35 < expected_tricks(view.hand) - bid < 0.5 else bid


class BlindToTheFinish(Tactician):
    """From four fifths of the target on, it bids what its hand is worth, whatever the score needs."""

    def bid(self, view: View) -> int:
        bid = super().bid(view)
        is_late = 5 * max(view.scores) >= 4 * view.rules.target
        return min(13, max(1, round(expected_tricks(view.hand)))) if bid and is_late else bid


class KindToNils(Tactician):
    """Against a nil it leads as `careful` would."""

    def play(self, view: View) -> Card:
        ours, theirs = view.bids[view.partnership :: 2], view.bids[1 - view.partnership :: 2]
        if not view.current_trick and 0 in theirs and 0 not in ours:
            return Careful().play(view)
        return super().play(view)


class ForPoints(Tactician):
    """It bids for the most points, where `tactician` gives some up for a better chance of winning."""

    def __init__(self) -> None:
        bidding.winning_chance = lambda _, ours, theirs, bags: (ours - theirs - outlook.BAG_COST * bags) / 100


class Overbids(Tactician):
    """It bids one more than it should, unless it bids nil."""

    def bid(self, view: View) -> int:
        bid = super().bid(view)
        return bid and min(13, bid + 1)


class NeverCovers(Tactician):
    """With its partner on nil, it plays as if for tricks alone."""

    def __init__(self) -> None:
        playing.cover = lambda position: None


class LeadsBadly(Tactician):
    """It leads any card."""

    def play(self, view: View) -> Card:
        return super().play(view) if view.suit_led is not None else view.rng.choice(view.legal)


FLAWS = {
    "none": Tactician,
    "lapses": Lapses,
    "slips": Slips,
    "bold": Bold,
    "finish": BlindToTheFinish,
    "nils": KindToNils,
    "points": ForPoints,
    "overbids": Overbids,
    "uncovered": NeverCovers,
    "leads": LeadsBadly,
}

if __name__ == "__main__":
    bidding.CAUTION = option("caution", bidding.CAUTION)
    hand_value._RESCUE = option("nil_rescue", hand_value._RESCUE)
    outlook.BAG_COST = option("bag_cost", outlook.BAG_COST)
    outlook.SWING_A_HAND = option("swing", outlook.SWING_A_HAND)
    if added := option("tricks_added", 0.0):
        bidding.expected_tricks = lambda hand: expected_tricks(hand) + added
    run(FLAWS[option("flaw", "none")])
