"""Comparing by hands: one table plays a game, and a second plays its hands again from the same scores.

A hand that may decide the game says most about who wins it. So such a position is played with several deals,
at both tables, and the second table skips most hands of a game that is as good as over. Each pair of hands
has the weight that undoes this choice. Sources: Neyman, "On the Two Different Aspects of the Representative
Method" (1934), for the choice, and Horvitz and Thompson, "A Generalization of Sampling Without Replacement
from a Finite Universe" (1952), for the weights.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from arena.records.line_up import LineUp
from arena.records.record import Fault, GameRecord
from arena.referee.table import NextTable, Series, Table
from arena.rules.deals import Board, match_key
from arena.rules.game import Game, PlayedHand
from arena.rules.ruleset import Rules

_PAIRS_A_HAND = 1.3
_FEWEST_PAIRS, _MOST_PAIRS = 0.2, 8
# These only share out the effort. Wrong values would cost hands, but could not bias the estimate.
_POINTS_A_HAND = 55
_LUCK_WITHOUT_NILS = 100
_HANDS_LEFT_BY_STAGE = (2.5, 4.5)
_STAGES = range(len(_HANDS_LEFT_BY_STAGE) + 1)
_DIFFERENCES_ASSUMED = 1.5


class OneHand(NamedTuple):
    hand: PlayedHand
    fault: Fault | None


class HandPair(NamedTuple):
    """One deal, played from one position of a game at both tables."""

    number: int
    """How many hands of the game came before it."""
    weight: float
    is_extra: bool
    """Whether the deal is a further one, and not the game's own."""
    first: OneHand
    second: OneHand


@dataclass(frozen=True, slots=True)
class ComparedGame(GameRecord):
    """The first table's game, with the hands that were played at both."""

    pairs: Sequence[HandPair] = field(repr=False)

    @property
    def hands_at_both_tables(self) -> int:
        return self.hands_played + sum(1 + pair.is_extra for pair in self.pairs)


class _Stakes(NamedTuple):
    stage: int
    """0 near the end of a game, and higher before that."""
    size: float
    """Roughly how much a point in the next hand changes the chance of winning, in no particular unit."""

    @staticmethod
    def before(rules: Rules, hands: Sequence[PlayedHand], number: int) -> "_Stakes":
        scores = hands[number - 1].scores if number else (0, 0)
        to_go = rules.target - max(scores)
        if rules.losing_score is not None:
            to_go = min(to_go, 2 * (min(scores) - rules.losing_score))
        hands_left = min(0.6 + max(0, to_go) / _POINTS_A_HAND, rules.max_hands - number)
        lead = (scores[0] - scores[1]) / (_LUCK_WITHOUT_NILS + rules.nil_bonus / 2)
        size = math.exp(-lead * lead / hands_left / 2) / math.sqrt(hands_left)
        return _Stakes(sum(hands_left > edge for edge in _HANDS_LEFT_BY_STAGE), size)


@dataclass(frozen=True, slots=True)
class Effort:
    """How many pairs of hands to play from a position, for each unit of its stakes, in each stage."""

    by_stage: tuple[float, ...]

    @staticmethod
    def at_first(rules: Rules) -> "Effort":
        return Effort((_PAIRS_A_HAND / _Stakes.before(rules, (), 0).size,) * len(_STAGES))

    @staticmethod
    def learned_from(games: Sequence[ComparedGame]) -> "Effort":
        """Favour the stages in which the two tables' scores have differed most often."""
        played, differed, stakes = ([0.0 for _ in _STAGES] for _ in range(3))
        for game in games:
            hands = game.hands
            before = [_Stakes.before(game.rules, hands, number) for number in range(len(hands))]
            for each in before:
                stakes[each.stage] += each.size
            for pair in game.pairs:
                played[before[pair.number].stage] += 1
                differed[before[pair.number].stage] += pair.first.hand.scores != pair.second.hand.scores
        pairs_assumed = _DIFFERENCES_ASSUMED * (sum(played) + 1) / (sum(differed) + 1)
        shares = [
            math.sqrt((differed[stage] + _DIFFERENCES_ASSUMED) / (played[stage] + pairs_assumed))
            for stage in _STAGES
        ]
        wanted = _PAIRS_A_HAND * sum(game.hands_played for game in games)
        scale = wanted / sum(share * size for share, size in zip(shares, stakes, strict=True))
        return Effort(tuple(scale * share for share in shares))

    def pairs(self, rules: Rules, hands: Sequence[PlayedHand], number: int) -> float:
        """How many pairs to play in place of this hand of a game. Less than one is the chance of one."""
        stakes = _Stakes.before(rules, hands, number)
        pairs = max(_FEWEST_PAIRS, min(_MOST_PAIRS, self.by_stage[stakes.stage] * stakes.size))
        return pairs if pairs < 1 else round(pairs)


@dataclass(frozen=True, slots=True)
class SecondTable:
    """Its line-up sits as in the other leg than the first table's, so it has processes of its own."""

    line_up: LineUp
    effort: Effort

    def series(self, rules: Rules, line_up: LineUp, leg: int, board: Board) -> Series:
        """The tables of one board: the game, and then each hand of each pair.

        They are played one after another. A view shows how the first table's earlier hands were bid, so a
        process that still had such a deal before it would learn of hidden cards.
        """
        table = yield NextTable(line_up, leg, board, Game(rules, board.deal, board.first_dealer))
        game, hands, pairs = table.record(), table.game.history, []

        def play(at: LineUp, its_leg: int, deals: Board, number: int) -> Generator[NextTable, Table, OneHand]:
            again = Game.for_one_hand(rules, hands[:number], deals.deal(number), hands[number].dealer)
            closed = yield NextTable(at, its_leg, deals, again)
            return OneHand(again.history[-1], closed.fault)

        lots = _further(board, "lots")
        for number, hand in enumerate(hands):
            own = OneHand(hand, game.fault if number == len(hands) - 1 else None)
            wanted = self.effort.pairs(rules, hands, number)
            if own.fault:
                wanted = max(1, wanted)
            elif lots.turn_seeds(number)[0] >= wanted * 2**32:
                continue
            for extra in range(math.ceil(wanted)):
                deals = _further(board, f"extra {extra}") if extra else board
                first = (yield from play(line_up, leg, deals, number)) if extra else own
                second = yield from play(self.line_up, 1 - leg, deals, number)
                pairs.append(HandPair(number, 1 / wanted, bool(extra), first, second))
        return ComparedGame(**{each.name: getattr(game, each.name) for each in fields(game)}, pairs=pairs)


def _further(board: Board, purpose: str) -> Board:
    """Random numbers that follow from the board's key, but tell nothing of its deals."""
    return Board(match_key(board.key, purpose), board.number)
