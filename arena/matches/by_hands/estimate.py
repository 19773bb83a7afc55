"""From pairs of hands to a win rate, and to the decisions that it comes from.

Each hand's result is valued as a chance of winning the game. Over one game, the differences between the
two tables add up to the difference between the bots' chances. Source: the performance difference lemma, in
Kakade and Langford, "Approximately Optimal Approximate Reinforcement Learning" (2002).
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise

from arena.matches.by_hands.first_difference import DECISIONS, Decision, FirstDifference, first_difference
from arena.matches.match import OneOffMatch
from arena.matches.score import MatchScore
from arena.ratings.differences import Differences
from arena.ratings.win_chance import Position, SeenHand, WinChance
from arena.records.packing import pack_hands
from arena.records.record import GameRecord, PlayedBoard
from arena.referee.second_table import ComparedGame, Effort, HandPair, OneHand
from arena.rules.game import Ending, ending_after
from arena.rules.seats import partnership_of

LESSONS = (32, 96, 256)
"""After this many boards, the chances of winning and the effort are learned again from all boards so far."""
# A new effort takes new processes, so it is not taken up after every lesson.
_NEW_EFFORT_AFTER = (32, 256)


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
        self._start_again()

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
        """Play and add this many boards, yielding each one's game. Close the generator to stop early."""
        lessons = {min(boards, lesson) for lesson in LESSONS}
        # An attached bot would have to be started again by hand.
        stops = {
            boards,
            *(stop for stop in _NEW_EFFORT_AFTER if stop < boards and not self.match.is_attached),
        }
        for start, stop in pairwise([0, *sorted(stops)]):
            with closing(self.match.compared_games(range(start, stop), self.effort, jobs)) as played:
                for game in played:
                    self.add(game)
                    if game.board + 1 in lessons:
                        self.learn()
                    yield [game]

    def add(self, game: ComparedGame) -> None:
        self.score.outcomes.add_board([game.half_points])
        self.score.hands_played += game.hands_at_both_tables
        self.pairs += len(game.pairs)
        self.score.count_game(each.fault for pair in game.pairs for each in (pair.first, pair.second))
        for pair in game.pairs:
            if pair.first.fault or pair.second.fault:
                self.score.add_forfeits(self._records(game, pair), self.match.against is not None)
        if self.score.outcomes.boards <= LESSONS[-1] or not self._chance:
            self._early.append(game)
        if self._chance:
            self._weigh(game)

    def learn(self) -> None:
        """Fit the chances of winning and the effort to the boards so far, and weigh all of those again."""
        rules, head_to_head = self.match.terms.rules, self.match.against is None
        seen = [hand for game in self._early for hand in _seen_hands(game, head_to_head)]
        self._chance = WinChance(rules, seen, even=head_to_head)
        self.effort = Effort.learned_from(self._early)
        self._start_again()
        for game in self._early:
            self._weigh(game)

    def _start_again(self) -> None:
        reach = self.match.greatest_difference
        self.difference = Differences(reach)
        """By how much side A's win rate is over 50%. It has no boards until the first lesson."""
        self.shares = {decision: DecisionShare(Differences(reach)) for decision in DECISIONS}

    def gains(self, game: ComparedGame) -> Mapping[Decision, float]:
        """What a board adds to the win rate, by decision. Call it only after a lesson."""
        gains = dict.fromkeys(DECISIONS, 0.0)
        for pair, difference, swing in self._swings(game):
            # Head to head, the two tables differ by both bots' moves, so the swing is twice the gain.
            gains[difference.decision] += pair.weight * swing * self.match.greatest_difference
        if game.fault:
            # What the side that forfeits had gained by its play is lost with the game.
            lead = sum(gains.values()) - gains["forfeit"]
            if partnership_of(game.fault.seat) == game.leg:
                gains["forfeit"] -= max(0.0, lead)
            elif self.match.against is None:
                gains["forfeit"] -= min(0.0, lead)
        return gains

    def _weigh(self, game: ComparedGame) -> None:
        gains = self.gains(game)
        self.difference.add(sum(gains.values()))
        for decision, share in self.shares.items():
            share.gain.add(gains[decision])
        for pair, difference, swing in self._swings(game):
            self._note(game, pair, difference, swing)

    def _swings(self, game: ComparedGame) -> Iterator[tuple[HandPair, FirstDifference, float]]:
        """Each pair that was played differently, with side A's chance after it less side B's."""

        def chance(result: OneHand, number: int) -> float:
            assert self._chance
            if result.fault:
                return float(partnership_of(result.fault.seat) != game.leg)
            return self._chance(Position.after(result.hand, number + 1, game.leg))

        for pair in self._pairs_that_count(game):
            if difference := first_difference(game.rules, pair.first, pair.second):
                yield pair, difference, chance(pair.first, pair.number) - chance(pair.second, pair.number)

    def _pairs_that_count(self, game: ComparedGame) -> Sequence[HandPair]:
        """Against a third bot, side B is not in the game itself, but can still forfeit it only once."""
        if self.match.against is not None:
            for pair in game.pairs:
                if (
                    pair.second.fault
                    and not pair.is_extra
                    and partnership_of(pair.second.fault.seat) == game.leg
                ):
                    return [each for each in game.pairs if each.number <= pair.number]
        return game.pairs

    def _note(self, game: ComparedGame, pair: HandPair, difference: FirstDifference, swing: float) -> None:
        share = self.shares[difference.decision]
        share.hands += 1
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


def _seen_hands(game: ComparedGame, head_to_head: bool) -> Iterator[SeenHand]:
    """The hands that show how a game goes on. Against a third bot, those are side B's."""
    hands, ours = game.hands, game.leg
    for pair in game.pairs:
        before = Position.after(hands[pair.number - 1], pair.number, ours) if pair.number else Position()
        for result in (pair.first, pair.second) if head_to_head else (pair.second,):
            if not result.fault:
                yield SeenHand.of(before, result.hand, ours)
