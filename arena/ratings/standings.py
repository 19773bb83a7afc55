"""Rates and ranks bots from their results, wherever those came from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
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
    rank: int | None
    """From 1, or `None` for a bot that has no games or is one of a gauntlet's own."""
    bot: str
    skill: Skill
    outcomes: Outcomes
    interval: tuple[float, float]
    too_close_to_next: bool
    faults: int
    games_played: int
    """How many games it sat in, including those that are left out of its `outcomes`."""
    by_match: Mapping[LineUp, Outcomes]
    by_opponent: Mapping[str, Sequence[Outcomes]]
    field_win_rate: float | None = None
    """On a ladder, the win rate against the whole field that the ratings imply."""
    rank_interval: tuple[int, int] | None = None
    """On a ladder, the best and the worst rank that it may well hold, at 95%."""

    @property
    def win_rate(self) -> float:
        """The rate to show and to grade, of which `interval` is the interval."""
        return self.outcomes.win_rate if self.field_win_rate is None else self.field_win_rate

    def against(self, opponent: str) -> Outcomes:
        return sum(self.by_opponent.get(opponent, ()), Outcomes())

    def interval_against(self, opponent: str) -> tuple[float, float]:
        return interval(*self.by_opponent.get(opponent, ()))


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
    """The bot whose partner forfeited this game, if any. The game is left out of its rating and record."""
    if result.fault_seat is None:
        return None
    players = line_up.players(leg)
    partner = players[partner_of(result.fault_seat)]
    return None if partner == players[result.fault_seat] else partner


def rank(skills: Mapping[str, Skill], totals: Totals, gauntlet: Collection[str] = ()) -> list[Standing]:
    """Rank the bots by μ − 3σ, best first. The unranked come last.

    Against a `gauntlet` they are ranked by win rate, which no other entry's games can move, and bots with
    the same win rate share a rank.
    """
    by_match: dict[str, dict[LineUp, Outcomes]] = {bot: {} for bot in skills}
    for line_up, boards in totals.items():
        # A bot on both sides of a match both wins and loses.
        for bot in {*line_up.a} ^ {*line_up.b}:
            by_match[bot][line_up] = outcomes_for(bot, line_up, boards)
    overall = {bot: sum(by_match[bot].values(), Outcomes()) for bot in skills}
    merit = {bot: overall[bot].win_rate if gauntlet else skills[bot].rating for bot in skills}

    order = sorted(skills, key=lambda bot: (not overall[bot].games, -merit[bot], bot))
    ranked = [bot for bot in order if overall[bot].games and bot not in gauntlet]
    ranks = {bot: place for place, bot in enumerate(ranked, 1)}
    too_close = set()
    for upper, lower in pairwise(ranked):
        if gauntlet and merit[upper] == merit[lower]:
            ranks[lower] = ranks[upper]
        if not is_clearly_ahead(upper, by_match[upper], lower, by_match[lower]):
            too_close.add(upper)

    faults, played = count_faults(totals), count_games_played(totals)
    return [
        Standing(
            rank=ranks.get(bot),
            bot=bot,
            skill=skills[bot],
            outcomes=overall[bot],
            interval=interval(*by_match[bot].values()),
            too_close_to_next=bot in too_close,
            faults=faults[bot],
            games_played=played[bot],
            by_match=by_match[bot],
            by_opponent=by_opponent(bot, by_match[bot]),
        )
        for bot in sorted(order, key=lambda bot: bot not in ranks)
    ]


def count_faults(totals: Totals) -> Counter[str]:
    """How many games each bot forfeited."""
    faults: Counter[str] = Counter()
    for line_up, boards in totals.items():
        for board, count in boards.items():
            for leg, result in enumerate(board):
                if result.fault_seat is not None:
                    faults[line_up.players(leg)[result.fault_seat]] += count
    return faults


def count_games_played(totals: Totals) -> Counter[str]:
    """How many games each bot sat in, however many seats it had."""
    played: Counter[str] = Counter()
    for line_up, boards in totals.items():
        played.update(dict.fromkeys(line_up.bots, 2 * boards.total()))
    return played


def by_opponent(bot: str, by_match: Mapping[LineUp, Outcomes]) -> dict[str, list[Outcomes]]:
    """A bot's matches against each opponent. One that was also its partner there is no opponent."""
    matches = defaultdict(list)
    for line_up, outcomes in by_match.items():
        ours, theirs = line_up if bot in line_up.a else reversed(line_up)
        for opponent in {*theirs} - {*ours}:
            matches[opponent].append(outcomes)
    return dict(matches)


def by_partner(bot: str, by_match: Mapping[LineUp, Outcomes]) -> dict[str, list[Outcomes]]:
    """A bot's matches with each partner. A twin's partner is itself."""
    matches = defaultdict(list)
    for line_up, outcomes in by_match.items():
        ours = line_up.a if bot in line_up.a else line_up.b
        matches[ours[1 - ours.index(bot)]].append(outcomes)
    return dict(matches)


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


def is_clearly_ahead(
    upper: str, its_matches: Mapping[LineUp, Outcomes], lower: str, their_matches: Mapping[LineUp, Outcomes]
) -> bool:
    """Is the difference of two bots' win rates, each match weighing the same, clear of zero?

    σ will not do: it knows nothing of the pairing. A match that both played in is one observation.
    """
    ours, theirs = (
        {line_up: outcomes for line_up, outcomes in matches.items() if outcomes.boards}
        for matches in (its_matches, their_matches)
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
