"""Rates and ranks bots from their results, wherever those came from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from arena.ratings.intervals import interval, lower_bound
from arena.ratings.outcomes import Outcomes
from arena.ratings.skill import Contest, Skill, Skills
from arena.records.line_up import LineUp, half_points
from arena.records.result import BoardResult, GameResult
from arena.rules.seats import partner_of

Totals: TypeAlias = Mapping[LineUp, Counter[BoardResult]]
"""For each match, how many boards ended each way."""

_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    bot: str
    skill: Skill
    outcomes: Outcomes
    interval: tuple[float, float]
    too_close_to_next: bool
    faults: int
    by_match: Mapping[LineUp, Outcomes]

    def against(self, opponent: str) -> Outcomes:
        return sum(self._facing(opponent), Outcomes())

    def interval_against(self, opponent: str) -> tuple[float, float]:
        return interval(*self._facing(opponent))

    def _facing(self, opponent: str) -> list[Outcomes]:
        return [
            outcomes
            for line_up, outcomes in self.by_match.items()
            if opponent in (line_up.b if self.bot in line_up.a else line_up.a)
        ]


def rate(bots: Iterable[str], games: Iterable[tuple[LineUp, int, GameResult]]) -> dict[str, Skill]:
    """Rate each bot from `games`, each of which is a line-up, a leg and a result.

    They must be in order of board, then of the schedule, then of leg.
    Interleaving the matches like this keeps any one of them from having the last word.
    """
    skills = Skills(bots := list(bots))
    contests: dict[LineUp, Contest] = {}
    for line_up, leg, result in games:
        if line_up not in contests:
            contests[line_up] = Contest.of(line_up)
        skills.rate(contests[line_up], half_points(result.winner, leg), excused(line_up, leg, result))
    return {bot: skills[bot] for bot in bots}


def excused(line_up: LineUp, leg: int, result: GameResult) -> str | None:
    """The innocent partner in a forfeit. The game is left out of its rating and its record."""
    if result.fault_seat is None:
        return None
    players = line_up.players(leg)
    partner = players[partner_of(result.fault_seat)]
    return None if partner == players[result.fault_seat] else partner


def rank(skills: Mapping[str, Skill], totals: Totals) -> list[Standing]:
    """Rank the bots by μ − 3σ, best first. A bot with no games comes last."""
    by_match: dict[str, dict[LineUp, Outcomes]] = {bot: {} for bot in skills}
    faults: Counter[str] = Counter()
    for line_up, boards in totals.items():
        # A bot on both sides of a match both wins and loses.
        for bot in {*line_up.a} ^ {*line_up.b}:
            by_match[bot][line_up] = outcomes_for(bot, line_up, boards)
        for board, count in boards.items():
            for leg, result in enumerate(board):
                if result.fault_seat is not None:
                    faults[line_up.players(leg)[result.fault_seat]] += count

    overall = {bot: sum(by_match[bot].values(), Outcomes()) for bot in skills}
    order = sorted(skills, key=lambda bot: (not overall[bot].games, -skills[bot].rating, bot))
    return [
        Standing(
            rank=place,
            bot=bot,
            skill=skills[bot],
            outcomes=overall[bot],
            interval=interval(*by_match[bot].values()),
            too_close_to_next=place < len(order) and not _clearly_ahead(bot, order[place], by_match),
            faults=faults[bot],
            by_match=by_match[bot],
        )
        for place, bot in enumerate(order, 1)
    ]


def outcomes_for(bot: str, line_up: LineUp, boards: Counter[BoardResult]) -> Outcomes:
    outcomes = Outcomes()
    for board, count in boards.items():
        for_a = [
            half_points(result.winner, leg)
            for leg, result in enumerate(board)
            if excused(line_up, leg, result) != bot
        ]
        outcomes.add_board(for_a if bot in line_up.a else [2 - points for points in for_a], count)
    return outcomes


def _clearly_ahead(upper: str, lower: str, by_match: Mapping[str, Mapping[LineUp, Outcomes]]) -> bool:
    """Is the difference of two bots' win rates, each match weighing the same, clear of zero?

    σ will not do: it knows nothing of the pairing. A match that both played in is one observation.
    """
    ours, theirs = (
        {line_up: outcomes for line_up, outcomes in by_match[bot].items() if outcomes.boards}
        for bot in (upper, lower)
    )
    if not ours or not theirs:
        return False
    our_weight, their_weight = 1 / len(ours), 1 / len(theirs)
    terms, constant = [], 0.0
    for line_up, outcomes in ours.items():
        if line_up not in theirs:
            terms.append((our_weight, outcomes))
        elif (upper in line_up.a) == (lower in line_up.a):
            terms.append((our_weight - their_weight, outcomes))
        else:
            terms.append((our_weight + their_weight, outcomes))
            constant -= their_weight
    terms += [(-their_weight, outcomes) for line_up, outcomes in theirs.items() if line_up not in ours]
    return lower_bound(terms) + constant > _ROUNDING
