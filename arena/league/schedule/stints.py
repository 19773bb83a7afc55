"""Sharing a ladder's play among the entrants, in stints of about a minute.

A match is charged to whichever of its bots was entered last. New versions come first, and meet the reference
bots. After that, the next stint is for the name that has had the least time, so neither a slow bot nor a
stream of new versions takes more than its share.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.bots.cost import Cost
from arena.execution.costs import time_for
from arena.execution.units import Fixture, Terms
from arena.league.schedule.plan import Plan
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands

STINT_SECONDS = 60
PLACING_BOARDS = 10
"""A new version's first stint is no longer than this, so that it has a rank soon."""

_OPPONENTS_A_JOB = 4
_SECONDS_TO_REST = 300


@dataclass(frozen=True, slots=True)
class Stint:
    name: str
    """The name that its time is charged to. It is empty for voided games."""
    plan: Plan
    is_placing: bool = False


class FairShares:
    """Chooses each stint, and remembers the time that each name has had and the matches that failed."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._failed_until: dict[LineUp, float] = {}

    @property
    def has_failures(self) -> bool:
        return bool(self._failed_until)

    def next_stint(
        self, plan: Plan, entered: Sequence[str], costs: Mapping[str, Cost], jobs: int, now: float
    ) -> Stint | None:
        """`entered` is every label, oldest first. `None` means that nothing can be played now."""
        for settled in self._failed_until.keys() - plan.unfinished_matches:
            del self._failed_until[settled]
        if replays := self._replays(plan, now):
            return replays
        age = {label: place for place, label in enumerate(entered)}
        owned: defaultdict[str, list[LineUp]] = defaultdict(list)
        for line_up in plan.missing:
            if self._failed_until.get(line_up, 0.0) <= now:
                owned[max(line_up.bots, key=age.__getitem__)].append(line_up)
        if not owned:
            return None
        self._keep_only({plan.entries[bot].name for bot in owned})
        unplayed = Counter(
            bot for each, lacking in plan.missing.items() if lacking == plan.boards for bot in each.bots
        )
        placing = {
            bot: _first_matches(plan, bot, matches) or (matches if unplayed[bot] == plan.matches[bot] else [])
            for bot, matches in owned.items()
        }

        def turn(bot: str) -> tuple[bool, bool, float, int]:
            entry = plan.entries[bot]
            is_reference = bool(placing[bot]) and entry.kind == "reference"
            return not placing[bot], is_reference, self._seconds[entry.name], age[bot]

        bot = min(owned, key=turn)
        waiting = sorted(placing[bot] or owned[bot], key=lambda each: -plan.missing[each])
        # A match that failed among others is tried alone, so that one broken entry holds up no other.
        sound = [each for each in waiting if each not in self._failed_until] or waiting[:1]
        most = PLACING_BOARDS if placing[bot] else plan.boards
        return Stint(plan.entries[bot].name, _sized(plan, sound, costs, jobs, most), bool(placing[bot]))

    def charge(self, stint: Stint, seconds: float) -> None:
        if stint.name in self._seconds:
            self._seconds[stint.name] += seconds

    def succeeded(self, stint: Stint) -> None:
        for line_up in stint.plan.unfinished_matches:
            self._failed_until.pop(line_up, None)

    def failed(self, stint: Stint, now: float) -> None:
        matches = stint.plan.unfinished_matches
        rests = len(matches) == 1 and matches <= self._failed_until.keys()
        self._failed_until |= dict.fromkeys(matches, now + _SECONDS_TO_REST * rests)

    def forget_failures(self) -> None:
        self._failed_until.clear()

    def _replays(self, plan: Plan, now: float) -> Stint | None:
        """The voided games of one leg of one match."""
        for fixture in (each for leg in plan.replays for each in leg):
            if self._failed_until.get(fixture.line_up, 0.0) <= now:
                entries = {bot: plan.entries[bot] for bot in fixture.bots}
                return Stint("", replace(plan, missing={}, replays=[[fixture]], entries=entries))
        return None

    def _keep_only(self, names: set[str]) -> None:
        """A name that had nothing to play comes back level with the others: idle time is not saved up."""
        least = min((self._seconds[name] for name in names & self._seconds.keys()), default=0.0)
        self._seconds = {name: self._seconds.get(name, least) for name in names}


def _first_matches(plan: Plan, bot: str, matches: Sequence[LineUp]) -> list[LineUp]:
    """Those of a bot's matches that are against reference bots, and have no games yet."""
    return [
        each
        for each in matches
        if plan.missing[each] == plan.boards
        and all(other == bot or plan.entries[other].kind == "reference" for other in each.bots)
    ]


def _sized(plan: Plan, matches: Sequence[LineUp], costs: Mapping[str, Cost], jobs: int, most: int) -> Plan:
    """The first of these matches, and up to `most` more boards of each, that make about a stint's work."""
    settings = plan.settings
    terms = Terms(settings.rules.resolved(), settings.clock.resolved())
    least_played = plan.boards - plan.missing[matches[0]]

    def fits(chosen: Sequence[LineUp], boards: int) -> bool:
        fixtures = [Fixture(each, b"", range(boards)) for each in chosen]
        return time_for(fixtures, costs, terms, usual_hands(terms.rules)).playing <= STINT_SECONDS * jobs

    chosen = list(matches[:1])
    for line_up in matches[1:]:
        bots = {bot for each in (*chosen, line_up) for bot in each.bots}
        if len(bots) > 1 + _OPPONENTS_A_JOB * jobs or not fits([*chosen, line_up], 1):
            break
        chosen.append(line_up)
    more = min(most, plan.boards - least_played)
    while more > 1 and not fits(chosen, more):
        more = more * 3 // 4
    boards = least_played + more
    missing = {each: lacking for each in chosen if (lacking := plan.missing[each] - plan.boards + boards) > 0}
    entries = {bot: plan.entries[bot] for each in missing for bot in each.bots}
    return replace(plan, boards=boards, missing=missing, replays=[], entries=entries, matches={})
