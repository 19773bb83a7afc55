"""Sharing a server's playing time among the entrants, in slices of about a minute.

A match is charged to whichever of its bots was entered last. New versions come first, and meet the reference
bots. After that, the next slice is for the name that has had the least time, so neither a slow bot nor a
stream of new versions takes more than its share.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.bots.cost import Cost
from arena.execution.costs import time_for
from arena.execution.units import Fixture, Terms, bots_of
from arena.league.schedule.plan import Plan
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands

SLICE_SECONDS = 60
FIRST_BOARDS = 10
"""A new version's first slice is no longer than this, so that it has a rank soon."""

_OPPONENTS_A_JOB = 4
_SECONDS_TO_REST = 300


@dataclass(frozen=True, slots=True)
class TimeSlice:
    name: str
    """The name that its time is charged to. It is empty for voided games."""
    plan: Plan
    is_first: bool = False
    """Whether these are a new version's first games."""


class _Priority(NamedTuple):
    """A bot's claim to the next slice. The bot whose priority sorts lowest gets it."""

    has_had_first_games: bool
    is_new_reference_bot: bool
    seconds_had: float
    order_of_entry: int


class FairShares:
    """Chooses each slice, and remembers the time that each name has had and the matches that failed."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._failed_until: dict[LineUp, float] = {}

    @property
    def has_failures(self) -> bool:
        return bool(self._failed_until)

    def next_slice(
        self, plan: Plan, entered: Sequence[str], costs: Mapping[str, Cost], jobs: int, now: float
    ) -> TimeSlice | None:
        """`entered` is every label, oldest first. `None` means that nothing can be played now."""
        for settled in self._failed_until.keys() - plan.unfinished_matches:
            del self._failed_until[settled]
        entries, age = plan.setup.entries_by_label, {label: place for place, label in enumerate(entered)}
        owned: defaultdict[str, list[Fixture]] = defaultdict(list)
        for fixture in (each for each in plan.fixtures if self._failed_until.get(each.line_up, 0.0) <= now):
            if len(fixture.legs) == 1:
                return TimeSlice("", replace(plan, fixtures=[fixture]))
            owned[max(fixture.bots, key=age.__getitem__)].append(fixture)
        if not owned:
            return None
        self._keep_only({entries[bot].name for bot in owned})
        first = _first_fixtures(plan, owned)

        def priority(bot: str) -> _Priority:
            is_new_reference_bot = bool(first[bot]) and entries[bot].kind == "reference"
            return _Priority(not first[bot], is_new_reference_bot, self._seconds[entries[bot].name], age[bot])

        bot = min(owned, key=priority)
        waiting = sorted(first[bot] or owned[bot], key=lambda each: -len(each.boards))
        # A match that failed among others is tried alone, so that one broken entry holds up no other.
        sound = [each for each in waiting if each.line_up not in self._failed_until] or waiting[:1]
        if first[bot]:
            sound = [replace(each, boards=each.boards[:FIRST_BOARDS]) for each in sound]
        fixtures = _cut_to_a_slice(sound, costs, plan.setup.terms, jobs)
        return TimeSlice(
            entries[bot].name, replace(plan, fixtures=fixtures, matches_by_bot={}), bool(first[bot])
        )

    def charge(self, played: TimeSlice, seconds: float) -> None:
        if played.name in self._seconds:
            self._seconds[played.name] += seconds

    def succeeded(self, played: TimeSlice) -> None:
        for line_up in played.plan.unfinished_matches:
            self._failed_until.pop(line_up, None)

    def failed(self, played: TimeSlice, now: float) -> None:
        matches = played.plan.unfinished_matches
        rests = len(matches) == 1 and matches <= self._failed_until.keys()
        self._failed_until |= dict.fromkeys(matches, now + _SECONDS_TO_REST * rests)

    def forget_failures(self) -> None:
        self._failed_until.clear()

    def _keep_only(self, names: set[str]) -> None:
        """A name that had nothing to play comes back level with the others: idle time is not saved up."""
        least = min((self._seconds[name] for name in names & self._seconds.keys()), default=0.0)
        self._seconds = {name: self._seconds.get(name, least) for name in names}


def _first_fixtures(plan: Plan, owned: Mapping[str, list[Fixture]]) -> dict[str, list[Fixture]]:
    """For each bot, its matches with reference bots that are not begun; or all, if it has begun none."""
    entries = plan.setup.entries_by_label
    not_begun = {each.line_up for each in plan.fixtures if len(each.boards) == plan.setup.boards}
    counts = Counter(bot for line_up in not_begun for bot in line_up.bots)

    def first(bot: str) -> list[Fixture]:
        with_references = [
            each
            for each in owned[bot]
            if each.line_up in not_begun
            and all(entries[other].kind == "reference" for other in each.bots - {bot})
        ]
        return with_references or (owned[bot] if counts[bot] == plan.matches_by_bot[bot] else [])

    return {bot: first(bot) for bot in owned}


def _cut_to_a_slice(
    fixtures: Sequence[Fixture], costs: Mapping[str, Cost], terms: Terms, jobs: int
) -> list[Fixture]:
    """The first of these fixtures, and the first boards of each, that make about a slice's work."""

    def cut(chosen: Sequence[Fixture], boards: int) -> list[Fixture]:
        return [replace(each, boards=each.boards[:boards]) for each in chosen]

    def fits(chosen: Sequence[Fixture]) -> bool:
        return time_for(chosen, costs, terms, usual_hands(terms.rules)).playing <= SLICE_SECONDS * jobs

    chosen = list(fixtures[:1])
    for fixture in fixtures[1:]:
        more = [*chosen, fixture]
        if len(bots_of(more)) > 1 + _OPPONENTS_A_JOB * jobs or not fits(cut(more, 1)):
            break
        chosen = more
    boards = len(chosen[0].boards)
    while boards > 1 and not fits(cut(chosen, boards)):
        boards = boards * 3 // 4
    return cut(chosen, boards)
