"""Choosing a ladder's next wave: a pure function of the earlier waves, their results and the secret.

Each bot climbs through a few levels, up to `boards_each`. A wave takes every bot that is not yet there one
level up. At a level, a bot is due that many boards times its share, which is larger near the top. It plays
them in groups of neighbours. Two bots that are both at the last level never meet again, so a new version
costs only its own games.

Every machine must choose the same wave. So the fitted skills are rounded, and the rest is arithmetic that
IEEE 754 defines exactly: no `pow`, `exp` or `log`, and no `sum` of floats, which Python 3.12 changed.
"""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import TypeAlias

from arena.ratings.skill import UNRATED, Skill
from arena.records.label import Label
from arena.rules.deals import match_key
from arena.store.waves import Meeting, Wave

GROUP_SIZE = 10
"""Twins have four processes, so a group fills one unit of work, and each start serves nine matches."""
FEWEST_OPPONENTS = 5
"""No opponent has more than one in this many of a bot's boards."""
LEAST_SHARE = 0.55

_FIRST_LEVEL = GROUP_SIZE - 1
_LEVELS_AT_FULL_STRIDE = 4
# The largest share is 2, or more in a large field. It bounds what one upload can cost.
_LARGEST_SHARE = 2
_BOTS_FOR_EACH_SHARE = 32
_HOPE_IN_SIGMAS = 2
# How far in mu a bot may be moved when the field is cut into groups, so that it meets many styles of play.
# A bot with several seats plays enough for styles to matter more than chance, so it is moved further.
_SHUFFLE_MU, _WIDE_SHUFFLE_MU = 3.0, 7.0
_DECIMALS = 3

Pair: TypeAlias = tuple[str, str]
"""Two labels, in order."""


def levels_reached(waves: Sequence[Wave]) -> Counter[str]:
    return Counter({bot: level for wave in waves for bot, level in wave.levels.items()})


def boards_by_pair(waves: Sequence[Wave]) -> Counter[Pair]:
    boards: Counter[Pair] = Counter()
    for wave in waves:
        for first, second, count in wave.meetings:
            boards[first, second] = boards.get((first, second), 0) + count
    return boards


def games_in_later_waves(waves: Sequence[Wave], field: Collection[str], boards_each: int) -> int:
    """About how many games the waves that are not yet chosen will hold. It is 0 only if there are none."""
    reached = levels_reached(waves)
    due = [boards_each - reached[bot] for bot in field if reached[bot] < boards_each]
    if len(field) < 2 or not due:
        return 0
    # A board is two games, and counts for both of its bots if both are due.
    return 2 * math.ceil(sum(due) * (1 - (len(due) - 1) / (len(field) - 1) / 2))


def opening_wave(
    waves: Sequence[Wave], field: Collection[str], boards_each: int, secret: bytes
) -> Wave | None:
    """The first wave of any bots that have had none. It reads no results, so it need not wait for any.

    A new version starts among the neighbours of the last one.
    """
    reached = levels_reached(waves)
    if not (levels := {bot: min(_FIRST_LEVEL, boards_each) for bot in sorted(field) if not reached[bot]}):
        return None
    by_name = {Label.parse(bot).name: skill for wave in waves for bot, skill in wave.ratings.items()}
    skills = {bot: by_name.get(Label.parse(bot).name, UNRATED) for bot in sorted(field)}
    groups = _groups(len(waves) + 1, secret, skills, levels, levels, boards_by_pair(waves), reached)
    return Wave(len(waves) + 1, levels, groups, {})


def later_wave(
    waves: Sequence[Wave],
    field: Collection[str],
    boards_each: int,
    secret: bytes,
    fitted: Mapping[str, Skill],
    played: Mapping[Pair, int],
) -> Wave:
    """The wave after these, which are played. `fitted` and `played` are the skills and boards they gave."""
    reached = levels_reached(waves)
    skills = {
        bot: Skill(*(round(figure, _DECIMALS) for figure in fitted.get(bot, UNRATED)))
        for bot in sorted(field)
    }
    levels = {bot: _next_level(reached[bot], boards_each) for bot in skills if reached[bot] < boards_each}
    needs = _needs(levels, _shares(skills), _boards_by_bot(played))
    groups = _groups(len(waves) + 1, secret, skills, levels, needs, played, reached)
    playing = sorted({bot for group in groups for meeting in group for bot in meeting[:2]} & fitted.keys())
    ratings = {bot: skills[bot] for bot in playing}
    return Wave(len(waves) + 1, levels, groups, ratings, 2 * sum(played.values()))


def _next_level(level: int, boards_each: int) -> int:
    """Each wave starts the bots again, so there are few levels: 9, 27, 81, 156, 231 and 300 by default."""
    stride = max(_FIRST_LEVEL, min(2 * level, boards_each // _LEVELS_AT_FULL_STRIDE))
    return boards_each if level + stride * 3 // 2 >= boards_each else level + stride


def _shares(skills: Mapping[str, Skill]) -> dict[str, float]:
    """Each bot's boards against the average. They go as (the best rank it can hope for + 3) ** -0.75."""
    mus = sorted(skill.mu for skill in skills.values())
    weights = {}
    for bot, skill in skills.items():
        rank = 1 + len(mus) - bisect_right(mus, skill.mu + _HOPE_IN_SIGMAS * skill.sigma)
        weights[bot] = 1 / math.sqrt((rank + 3) * math.sqrt(rank + 3))
    largest = max(_LARGEST_SHARE, len(skills) / _BOTS_FOR_EACH_SHARE)
    shares, scale = weights, 1.0
    for _ in range(20):  # The limits move the mean, and each turn brings it nearer to 1.
        scale *= len(shares) / math.fsum(shares.values())
        shares = {bot: min(largest, max(LEAST_SHARE, scale * weight)) for bot, weight in weights.items()}
    return shares


def _needs(levels: Mapping[str, int], shares: Mapping[str, float], had: Counter[str]) -> dict[str, float]:
    """The boards that each bot lacks at its level.

    Some have had more than their share, since they were thought better. The others at that level make up for
    it, so that the average holds, but nobody falls below the least share.
    """
    cohorts = defaultdict(list)
    for bot, level in levels.items():
        cohorts[level].append(bot)
    needs: dict[str, float] = {}
    for level, bots in cohorts.items():
        lacking = {bot: level * shares[bot] - had[bot] for bot in bots}
        least = {bot: max(0.0, level * LEAST_SHARE - had[bot]) for bot in bots}
        more = {bot: max(0.0, lacking[bot] - least[bot]) for bot in bots}
        spare = max(0.0, math.fsum(lacking.values()) - math.fsum(least.values()))
        scale = spare / (math.fsum(more.values()) or 1)
        needs |= {bot: least[bot] + scale * more[bot] for bot in bots}
    return needs


def _groups(
    number: int,
    secret: bytes,
    skills: Mapping[str, Skill],
    levels: Mapping[str, int],
    needs: Mapping[str, float],
    played: Mapping[Pair, int],
    reached: Counter[str],
) -> list[list[Meeting]]:
    if len(skills) <= GROUP_SIZE:
        groups = [_evenly(list(skills), levels, played)]
    else:
        # Python promises the same numbers in every version from `random()` alone.
        rng = Random(int.from_bytes(match_key(secret, f"wave {number}")))
        seats = {bot: round(need / (levels[bot] - reached[bot])) for bot, need in needs.items()}
        size = max(3, min(GROUP_SIZE, 1 + max(levels.values())))
        groups = _within_limit(_meetings(_neighbours(skills, seats, size, rng), needs, rng), played)
    return [group for group in groups if group]


def _evenly(field: Sequence[str], levels: Mapping[str, int], played: Mapping[Pair, int]) -> list[Meeting]:
    """A field that is only one group has no neighbours to choose, so every two bots play equally."""
    meetings = []
    for pair in combinations(field, 2):
        if level := max(levels.get(bot, 0) for bot in pair):
            meetings.append(Meeting(*pair, max(1, round(level / (len(field) - 1))) - played.get(pair, 0)))
    return [each for each in meetings if each.boards > 0]


def _neighbours(
    skills: Mapping[str, Skill], seats: Mapping[str, int], size: int, rng: Random
) -> list[list[str]]:
    """Cut the field into groups, best first. A bot that needs many boards has `seats` in several."""
    drawn = [
        (skill.mu + (_WIDE_SHUFFLE_MU if seat else _SHUFFLE_MU) * (rng.random() - rng.random()), bot)
        for bot, skill in skills.items()
        for seat in range(max(1, min(seats.get(bot, 1), len(skills) // size)))
    ]
    groups: list[list[str]] = []
    unfilled: list[list[str]] = []
    for _, bot in sorted(drawn, reverse=True):
        if (group := next((each for each in unfilled if bot not in each), None)) is None:
            groups.append(group := [])
            unfilled.append(group)
        group.append(bot)
        if len(group) == size:
            unfilled.remove(group)
    for group in unfilled:
        others = sorted(
            (abs(skill.mu - skills[group[0]].mu), rng.random(), bot)
            for bot, skill in skills.items()
            if bot not in group
        )
        group += [bot for *_, bot in others[: size - len(group)]]
    return groups


def _meetings(
    groups: Sequence[Sequence[str]], needs: Mapping[str, float], rng: Random
) -> list[list[Meeting]]:
    """Spread each bot's boards over the others in its groups. Two bots that both need some split the bill."""
    opponents: Counter[str] = Counter()
    for group in groups:
        opponents.update(dict.fromkeys(group, len(group) - 1))
    meetings: list[list[Meeting]] = []
    waiting = {bot for bot, need in needs.items() if need}
    owed = rng.random()  # The fraction of a board that rounding has left over.
    for group in groups:
        meetings.append([])
        for pair in combinations(sorted(group), 2):
            if asked := [needs[bot] / opponents[bot] for bot in pair if bot in needs]:
                boards, owed = divmod(owed + math.fsum(asked) / len(asked), 1)
                meetings[-1].append(Meeting(*pair, max(int(boards), 0 if waiting.isdisjoint(pair) else 1)))
                waiting.difference_update(pair)
    return meetings


def _within_limit(groups: Sequence[Sequence[Meeting]], played: Mapping[Pair, int]) -> list[list[Meeting]]:
    """Give each pair one meeting, cut so that neither has over a fifth of its boards with the other."""
    new: Counter[Pair] = Counter()
    for group in groups:
        for first, second, boards in group:
            new[first, second] += boards
    totals = _boards_by_bot(played) + _boards_by_bot(new)
    is_settled = False
    while not is_settled:
        is_settled = True
        for pair, boards in new.items():
            most = max(1, min(totals[bot] for bot in pair) // FEWEST_OPPONENTS)
            if (cut := min(boards, played.get(pair, 0) + boards - most)) > 0:
                new[pair] -= cut
                totals.subtract(dict.fromkeys(pair, cut))
                is_settled = False
    return [
        [Meeting(first, second, kept) for first, second, _ in group if (kept := new.pop((first, second), 0))]
        for group in groups
    ]


def _boards_by_bot(boards: Mapping[Pair, int]) -> Counter[str]:
    by_bot: Counter[str] = Counter()
    for (first, second), count in boards.items():
        by_bot[first] += count
        by_bot[second] += count
    return by_bot
