"""Comparing by hands: one table plays a game, and a second plays its hands again from the same scores.

A hand that may decide the game says most about who wins it. So such a position is played with several deals,
at both tables, and the second table skips most hands of a game that is as good as over. Each pair of hands
has the weight that undoes this choice. Sources: Neyman, "On the Two Different Aspects of the Representative
Method" (1934), for the choice, and Horvitz and Thompson, "A Generalization of Sampling Without Replacement
from a Finite Universe" (1952), for the weights.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from arena.records.line_up import LineUp
from arena.records.record import Fault, GameRecord
from arena.referee.table import Table
from arena.rules.deals import Board, match_key
from arena.rules.game import Game, PlayedHand
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS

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
    """Who plays a game's hands again. They sit as in the other leg, so they have processes of their own."""

    line_up: LineUp
    effort: Effort


class _Replay(NamedTuple):
    """A hand to play from a position of the game."""

    number: int
    extra: int
    """0 for the game's own deal, and from 1 for further ones."""


class NextTable(NamedTuple):
    line_up: LineUp
    board: Board
    game: Game


class ComparedBoard:
    """The first table's game, and each hand that is played from its positions, as a series of tables."""

    def __init__(self, rules: Rules, line_up: LineUp, leg: int, second: SecondTable, board: Board) -> None:
        self._board, self._leg, self._effort = board, leg, second.effort
        self._line_ups = {leg: line_up, 1 - leg: second.line_up}
        self._game = Game(rules, board.deal, board.first_dealer)
        self._is_seated = False
        self._record: GameRecord | None = None
        self._pairs_wanted: list[float] = []
        """How many pairs to play for each hand that the game has reached."""
        self._waiting: dict[int, deque[_Replay]] = {leg: deque(), 1 - leg: deque()}
        self._playing: dict[Game, _Replay] = {}
        self._played: dict[tuple[int, _Replay], OneHand] = {}

    def next_table(self, leg: int) -> NextTable | None:
        """A table to open now in the seats of this leg, if an earlier one has got far enough."""
        if leg == self._leg and not self._is_seated:
            self._is_seated = True
            return NextTable(self._line_ups[leg], self._board, self._game)
        self._plan()
        if not (waiting := self._waiting[leg]):
            return None
        # A view shows the first table's bids and tricks in each earlier hand. A process
        # that was still playing one of those deals would learn something of the hidden cards.
        if leg != self._leg and any(
            not each.extra and each.number < waiting[0].number for each in self._playing.values()
        ):
            return None
        number, extra = replay = waiting.popleft()
        deals = self._further(f"extra {extra}") if extra else self._board
        earlier, dealer = self._game.history[:number], (self._board.first_dealer + number) % len(SEATS)
        game = Game.for_one_hand(self._game.rules, earlier, deals.deal(number), dealer)
        self._playing[game] = replay
        return NextTable(self._line_ups[leg], deals, game)

    def close(self, table: Table) -> ComparedGame | None:
        """Take the result of a table. The last one gives the board's record."""
        if table.game is self._game:
            self._plan()
            self._record = table.record()
            if table.fault:
                self._count_last_hand_in_full()
        else:
            self._played[table.leg, self._playing.pop(table.game)] = OneHand(
                table.game.history[-1], table.fault
            )
        if (record := self._record) is None or self._playing or any(self._waiting.values()):
            return None
        replays = sorted(replay for leg, replay in self._played if leg != self._leg)
        pairs = [self._pair(record, replay) for replay in replays]
        return ComparedGame(**{each.name: getattr(record, each.name) for each in fields(record)}, pairs=pairs)

    def _plan(self) -> None:
        """Choose what to play from each position that the game has newly reached."""
        game = self._game
        for number in range(len(self._pairs_wanted), len(game.history) + (not game.ending)):
            self._pairs_wanted.append(wanted := self._effort.pairs(game.rules, game.history, number))
            if self._lot(number) < wanted:
                replays = [_Replay(number, extra) for extra in range(math.ceil(wanted))]
                self._waiting[self._leg] += replays[1:]
                self._waiting[1 - self._leg] += replays

    def _count_last_hand_in_full(self) -> None:
        """A forfeit matters too much to be left to the lot."""
        number = len(self._pairs_wanted) - 1
        if self._lot(number) >= self._pairs_wanted[number]:
            self._waiting[1 - self._leg].append(_Replay(number, 0))
        self._pairs_wanted[number] = max(1, self._pairs_wanted[number])

    def _pair(self, record: GameRecord, replay: _Replay) -> HandPair:
        number, hands = replay.number, self._game.history
        own = OneHand(hands[number], record.fault if number == len(hands) - 1 else None)
        first, second = self._played.get((self._leg, replay), own), self._played[1 - self._leg, replay]
        return HandPair(number, 1 / self._pairs_wanted[number], bool(replay.extra), first, second)

    def _lot(self, number: int) -> float:
        return self._further("lots").turn_seeds(number)[0] / 2**32

    def _further(self, purpose: str) -> Board:
        """Random numbers that follow from the board's key, but tell nothing of its deals."""
        return Board(match_key(self._board.key, purpose), self._board.number)
