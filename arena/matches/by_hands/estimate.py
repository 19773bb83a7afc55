"""A win rate from pairs of hands, and the kinds of decision that it comes from.

Each hand's result is valued as a chance of winning the game. Over one game, the differences between the
two tables add up to the difference between the bots' chances. Source: the performance difference lemma, in
Kakade and Langford, "Approximately Optimal Approximate Reinforcement Learning" (2002).
"""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise

from arena.matches.by_hands.first_difference import DECISIONS, FirstDifference, first_difference
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.differences import Differences
from arena.ratings.win_chance import Position, SeenHand, WinChance
from arena.records.packing import pack_hands
from arena.records.record import Fault, GameRecord, PlayedBoard
from arena.referee.second_table import ComparedGame, Effort, HandPair, OneHand
from arena.rules.game import Ending, ending_after
from arena.rules.seats import partnership_of

FIT_AFTER_BOARDS = (32, 96, 256)
"""When the chances of winning and the effort are fitted again, to all the boards so far."""
# A new effort takes new processes, so it is not taken up after every fit.
_NEW_EFFORT_AFTER_BOARDS = (32, 256)
# Wrong chances of winning scale every board's gain alike. These are the standard errors of that scale: from
# the model's form, and from fitting it to one board. benchmarks/README.md tells how they were measured.
_ERROR_OF_FORM, _ERROR_OF_FIT = 0.05, 0.5


@dataclass(frozen=True, slots=True)
class Example:
    """A hand at which the bots differed. Each game is the first table's until that hand."""

    swing: float
    """How much greater a chance of winning side A was left with than side B was in its place."""
    difference: FirstDifference
    games: tuple[GameRecord, GameRecord]

    @property
    def moves(self) -> tuple[str, str]:
        """Side A's move, and side B's in the same seat. Side A has that seat at one table or the other."""
        moves = self.difference.moves
        return moves if self.difference.partnership == self.games[0].leg else moves[::-1]


@dataclass
class DecisionShare:
    """What the hands that first differed at one kind of decision add to the win rate."""

    gain: Differences
    hands: int = 0
    worst: Example | None = None
    best: Example | None = None


@dataclass
class HandsEstimate:
    """Side A's win rate, from boards that are added in order."""

    match: OneOffMatch
    score: MatchScore = field(default_factory=MatchScore)
    """The results of the first table's games, and the hands and forfeits of both tables."""
    pairs: int = 0

    def __post_init__(self) -> None:
        self.effort = Effort.at_first(self.match.terms.rules)
        self._chance: WinChance | None = None
        self._early: list[ComparedGame] = []
        self._clear_gains()

    def __getstate__(self) -> dict[str, object]:
        """What to save, so as to go on later. `play` fits the chances again, since they cannot be pickled."""
        return vars(self) | {"_chance": None}

    @property
    def plays_alike(self) -> bool:
        return not any(share.hands for share in self.shares.values())

    @property
    def examples(self) -> list[Example]:
        return [each for share in self.shares.values() for each in (share.worst, share.best) if each]

    @property
    def boards_to_replay(self) -> list[PlayedBoard]:
        return [example.games for example in self.examples]

    def play(self, boards: int, jobs: int | None) -> Generator[Sequence[GameRecord], None, None]:
        """Add boards until there are this many, yielding each game. Close the generator to stop early."""
        if (done := self.score.outcomes.boards) >= FIT_AFTER_BOARDS[0]:
            self._chance = _fitted_chance(self.match, self._early)
        else:  # A fit at the end of a shorter match is too rough to stop by.
            self._clear_gains()
        fits = {min(boards, after) for after in FIT_AFTER_BOARDS}
        # An attached bot would have to be started again by hand.
        stops = {
            boards,
            *(
                stop
                for stop in _NEW_EFFORT_AFTER_BOARDS
                if done < stop < boards and not self.match.is_attached
            ),
        }
        for start, stop in pairwise([done, *sorted(stops)]):
            with closing(self.match.compared_games(range(start, stop), self.effort, jobs)) as played:
                for game in played:
                    self.add(game)
                    if game.board + 1 in fits:
                        self.fit()
                    yield [game]

    def add(self, game: ComparedGame) -> None:
        self.score.outcomes.add_board([game.half_points])
        self.score.hands_played += game.hands_at_both_tables
        self.pairs += len(game.pairs)
        self.score.count_game(each.fault for pair in game.pairs for each in (pair.first, pair.second))
        for pair in game.pairs:
            if pair.first.fault or pair.second.fault:
                self.score.add_forfeits(self._records(game, pair), self.match.against is not None)
        if self.score.outcomes.boards <= FIT_AFTER_BOARDS[-1] or not self._chance:
            self._early.append(game)
        if self._chance:
            self._weigh(game)

    def fit(self) -> None:
        """Fit the chances of winning and the effort to the boards so far, and weigh all of those again."""
        self._chance = _fitted_chance(self.match, self._early)
        self.effort = Effort.learned_from(self._early)
        self._clear_gains()
        for game in self._early:
            self._weigh(game)

    def _clear_gains(self) -> None:
        limit = self.match.greatest_difference
        error = math.hypot(_ERROR_OF_FORM, _ERROR_OF_FIT / math.sqrt(len(self._early) or 1))
        self.difference = Differences(limit, error)
        """By how much side A's win rate is over 50%. It has no boards until the first fit."""
        self.shares = {decision: DecisionShare(Differences(limit, error)) for decision in DECISIONS}

    def _weigh(self, game: ComparedGame) -> None:
        gains = dict.fromkeys(DECISIONS, 0.0)
        for pair in game.pairs:
            if difference := first_difference(game.rules, pair.first, pair.second):
                ours, theirs = (self._chance_after(game, pair, each) for each in (pair.first, pair.second))
                gains[difference.decision] += self._gain(game, pair, ours, theirs)
                self.shares[difference.decision].hands += 1
                self._keep_example(game, pair, difference, ours - theirs)
        self.difference.add(sum(gains.values()))
        for decision, share in self.shares.items():
            share.gain.add(gains[decision])

    def _chance_after(self, game: ComparedGame, pair: HandPair, result: OneHand) -> float:
        assert self._chance
        if result.fault:
            return _result_of_forfeit(game, result.fault)
        return self._chance(Position.after(result.hand, pair.number + 1, game.leg))

    def _gain(self, game: ComparedGame, pair: HandPair, ours: float, theirs: float) -> float:
        """What a pair of hands adds to the win rate, given the chance of winning after it at each table."""
        assert self._chance
        # A bot may forfeit because of the hands before, as when its time runs out, and only the game
        # itself shows that. So its own forfeit counts in full, in place of those on the extra deals.
        weight = float(not pair.is_extra) if pair.first.fault else pair.weight
        if self.match.against is not None:
            return weight * (ours - theirs)
        if pair.first.fault or pair.second.fault:
            # The chances are those of a game with no forfeits, so they cannot compare these two tables.
            return weight * (ours - self._chance(_positions(game)[pair.number]))
        # Both bots have changed seats, so the tables differ by twice the gain.
        return weight * (ours - theirs) / 2

    def _keep_example(
        self, game: ComparedGame, pair: HandPair, difference: FirstDifference, swing: float
    ) -> None:
        share = self.shares[difference.decision]
        record = share.worst if swing < 0 else share.best
        if pair.is_extra or abs(swing) <= (abs(record.swing) if record else 0):
            return
        # A game's id has no place for a hand, so one file can hold only one example from each board.
        if any(each is not record and each.games[0].board == game.board for each in self.examples):
            return
        example = Example(swing, difference, self._records(game, pair))
        share.worst, share.best = (example, share.best) if swing < 0 else (share.worst, example)

    def _records(self, game: ComparedGame, pair: HandPair) -> tuple[GameRecord, GameRecord]:
        earlier = game.hands[: pair.number]

        def record(table: int, result: OneHand) -> GameRecord:
            ended: tuple[Ending, int | None]
            if result.fault:
                ended = "forfeit", 1 - partnership_of(result.fault.seat)
            else:
                ended = ending_after(game.rules, result.hand.scores, pair.number + 1) or ("stopped", None)
            line_up, hands = self.match.line_ups[table], pack_hands([*earlier, result.hand])
            return GameRecord(line_up, game.board, game.leg ^ table, game.rules, hands, *ended, result.fault)

        return record(0, pair.first), record(1, pair.second)


def _fitted_chance(match: OneOffMatch, games: Sequence[ComparedGame]) -> WinChance:
    """Head to head, the chances between equals who never forfeit. Against a third bot, side B's chances."""
    seen, forfeits, head_to_head = [], [], match.against is None
    for game in games:
        before = _positions(game)
        for pair in game.pairs:
            for result in (pair.first, pair.second) if head_to_head else (pair.second,):
                if not result.fault:
                    seen.append(SeenHand.of(before[pair.number], result.hand, game.leg))
                elif not head_to_head:
                    forfeits.append(_result_of_forfeit(game, result.fault))
    return WinChance(match.terms.rules, seen, head_to_head, forfeits)


def _positions(game: ComparedGame) -> list[Position]:
    """The first table's position after each number of hands, from side A."""
    return [
        Position(),
        *(Position.after(hand, number, game.leg) for number, hand in enumerate(game.hands, 1)),
    ]


def _result_of_forfeit(game: ComparedGame, fault: Fault) -> float:
    """1 if a forfeit gives the game to the seats that side A has at the first table, and otherwise 0."""
    return float(partnership_of(fault.seat) != game.leg)
