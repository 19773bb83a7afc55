"""Counting how bots bid and play, from finished hands."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.records.line_up import Side
from arena.records.record import GameRecord
from arena.rules.cards import DECK
from arena.rules.ruleset import Rules
from arena.rules.scoring import NIL, HandScore, score_breakdown


@dataclass(slots=True)
class PlayCounts:
    """Totals over one bot's hands. A partnership's figures count once, even if it has both seats."""

    hands: int = 0
    points: int = 0
    contracts: int = 0
    contracts_made: int = 0
    made_points: int = 0
    failed_points: int = 0
    nil_points: int = 0
    bags: int = 0
    opposing_contracts: int = 0
    opposing_contracts_set: int = 0
    opposing_nils: int = 0
    opposing_nils_broken: int = 0
    nils_made: int = 0
    blind_nils: int = 0
    blind_nils_made: int = 0
    partner_nils: int = 0
    partner_nils_made: int = 0
    bids: Counter[int] = field(default_factory=Counter)
    """How often the bot itself made each bid. A blind nil is a nil."""
    tricks_after_bid: Counter[int] = field(default_factory=Counter)
    """For each bid, the total of the tricks that the bot itself took after making it."""

    @property
    def bag_penalty_points(self) -> int:
        # A penalty depends on the bags of earlier hands, which counting like hands together loses.
        return self.points - self.made_points - self.failed_points - self.nil_points

    def __add__(self, other: "PlayCounts") -> "PlayCounts":
        return PlayCounts(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))


class _PartnershipHand(NamedTuple):
    """One partnership's bids and tricks in a hand. Many hands are equal, so each kind is scored once."""

    bids: tuple[int, ...]
    tricks: tuple[int, ...]
    blind: int | None
    """Which partner, 0 or 1, bid blind nil."""

    def score(self, rules: Rules) -> HandScore:
        return score_breakdown(rules, self.bids, self.tricks, blind=(self.blind == 0, self.blind == 1))


def count_play(games: Iterable[GameRecord], rules: Rules) -> dict[str, PlayCounts]:
    """Count each bot's bids and tricks in these games. A hand that a forfeit cut short is left out."""
    counts: dict[str, PlayCounts] = defaultdict(PlayCounts)
    own: dict[Side, Counter[_PartnershipHand]] = defaultdict(Counter)
    faced: dict[Side, Counter[_PartnershipHand]] = defaultdict(Counter)
    for game in games:
        hands = [hand for hand in game.hands if len(hand.plays) == len(DECK)]
        north, east, south, west = game.players
        sides = (north, south), (east, west)
        for partnership, side in enumerate(sides if hands else ()):
            places = {partnership: 0, partnership + 2: 1, None: None}
            played = [
                _PartnershipHand(
                    tuple([bid or NIL for bid in hand.bids[partnership::2]]),
                    hand.tricks_won[partnership::2],
                    places.get(hand.blind_nil_seat),
                )
                for hand in hands
            ]
            own[side].update(played)
            faced[sides[1 - partnership]].update(played)
            for bot in set(side):
                counts[bot].points += hands[-1].scores[partnership]

    for side, its_hands in own.items():
        for partners, times in its_hands.items():
            for bot in set(side):
                _add_partnership(counts[bot], partners.score(rules), times)
            for place, bot in enumerate(side):
                _add_seat(counts[bot], partners, place, times)
        for partners, times in faced[side].items():
            for bot in set(side):
                _add_opponents(counts[bot], partners, times, rules)
    return dict(counts)


def _add_partnership(counts: PlayCounts, score: HandScore, times: int) -> None:
    counts.hands += times
    counts.contracts += times * (score.contract > 0)
    if score.made:
        counts.contracts_made += times * (score.contract > 0)
        counts.made_points += times * score.contract_points
    else:
        counts.failed_points += times * score.contract_points
    counts.nil_points += times * score.nil_points
    counts.bags += times * score.new_bags


def _add_seat(counts: PlayCounts, partners: _PartnershipHand, place: int, times: int) -> None:
    bid, taken = partners.bids[place], partners.tricks[place]
    counts.bids[bid] += times
    counts.tricks_after_bid[bid] += times * taken
    if bid == NIL and not taken:
        counts.nils_made += times
    if partners.blind == place:
        counts.blind_nils += times
        counts.blind_nils_made += times * (not taken)
    if partners.bids[1 - place] == NIL:
        counts.partner_nils += times
        counts.partner_nils_made += times * (not partners.tricks[1 - place])


def _add_opponents(counts: PlayCounts, opponents: _PartnershipHand, times: int, rules: Rules) -> None:
    if any(opponents.bids):
        counts.opposing_contracts += times
        counts.opposing_contracts_set += times * (not opponents.score(rules).made)
    for bid, taken in zip(opponents.bids, opponents.tricks, strict=True):
        if bid == NIL:
            counts.opposing_nils += times
            counts.opposing_nils_broken += times * (taken > 0)
