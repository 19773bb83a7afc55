"""Sharing a server's playing time among the entrants, in slices of about a minute.

A match is charged to whichever of its bots was entered last. New versions come first, and meet the reference
bots. After that, the next slice is for the name that has had the least time, so neither a slow bot nor a
stream of new versions takes more than its share. Only that name's matches are read.

A ladder's next wave waits for all of this one, so its time needs no sharing. Its newest wave goes first.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.bots.cost import Cost
from arena.execution.costs import time_for
from arena.execution.splitting import by_group
from arena.execution.units import Fixture, Terms, bots_of
from arena.league.schedule.ladder_waves import GROUP_SIZE
from arena.league.schedule.next_plan import next_plan
from arena.league.schedule.pairing import Schedule, pairing_of
from arena.league.schedule.plan import MissingGames, Plan
from arena.league.schedule.run_setup import RunSetup
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands
from arena.store.database import Database
from arena.store.entries import labels_as_entered
from arena.store.matches import bots_with_games
from arena.store.measurements import stored_costs

SLICE_SECONDS = 60
FIRST_BOARDS = 10
"""A new version's first slice is no longer than this, so that it has a rank soon."""

_OPPONENTS_A_JOB = 4
_SECONDS_TO_REST = 300


@dataclass(frozen=True, slots=True)
class TimeSlice:
    name: str
    """The name that its time is charged to. It is empty for voided games, and on a ladder."""
    plan: Plan
    is_first: bool = False
    """Whether these are a new version's first games."""


class Workload(NamedTuple):
    """What a round robin lacks, to be read one bot at a time."""

    setup: RunSetup
    oldest_first: Sequence[str]
    """The labels in play."""
    with_games: Collection[str]
    costs: Mapping[str, Cost]
    voided: Sequence[Fixture]
    schedule_of: Callable[[str], Schedule]
    """Gives the matches that are charged to a bot."""
    missing: Callable[[Schedule], list[Fixture]]


class _Priority(NamedTuple):
    """A bot's claim to the next slice. The bot whose priority sorts lowest gets it."""

    has_games: bool
    is_new_reference_bot: bool
    seconds_had: float


class FairShares:
    """Chooses each slice, and remembers the time that each name has had and the matches that failed."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._failed_until: dict[LineUp, float] = {}
        self._finished: set[str] = set()
        """The bots that have no games left in the matches that are charged to them."""
        self._schedule: tuple[str, int] | None = None
        self._field: set[str] = set()

    @property
    def failed_matches(self) -> int:
        return len(self._failed_until)

    def next_slice(self, database: Database, setup: RunSetup, jobs: int, now: float) -> TimeSlice | None:
        """`None` means that all is played, but for any `failed_matches`."""
        wave = next_plan(database, setup) if setup.settings.is_ladder else None
        with database.reading() as session:
            costs, with_games = stored_costs(session), bots_with_games(session)
            if wave:
                return self.slice_of_wave(wave, with_games, costs, jobs, now)
            labels = [label for label in labels_as_entered(session) if label in setup.entries_by_label]
            schedule_of = pairing_of(setup.settings).by_newest_bot(labels, setup.boards)
            missing = MissingGames(session, setup)
            voided = missing.voided(lambda each: each in schedule_of(max(each.bots, key=labels.index)))
            workload = Workload(setup, labels, with_games, costs, voided, schedule_of, missing.of)
            return self.slice_of_round_robin(workload, jobs, now)

    def slice_of_round_robin(self, work: Workload, jobs: int, now: float) -> TimeSlice | None:
        entries = work.setup.entries_by_label
        self._notice_changes(work)
        if voided := self._rested(work.voided, now):
            return TimeSlice("", Plan(work.setup, voided[:1], {}))
        bots = [bot for bot in work.oldest_first if bot not in self._finished]
        self._keep_only({entries[bot].name for bot in bots})

        def priority(bot: str) -> _Priority:
            has_games, entry = bot in work.with_games, entries[bot]
            return _Priority(
                has_games, not has_games and entry.kind == "reference", self._seconds[entry.name]
            )

        resting = {each.line_up for each in work.voided}
        for bot in sorted(bots, key=priority):
            if not (fixtures := work.missing(work.schedule_of(bot))):
                self._finished.add(bot)
            elif waiting := self._rested(fixtures, now):
                if is_first := bot not in work.with_games:
                    waiting = _first_fixtures(bot, waiting, work.setup)
                waiting = self._sound(sorted(waiting, key=lambda each: -len(each.boards)))
                chosen = _cut_to_a_slice(waiting, work.costs, work.setup.terms, jobs)
                return TimeSlice(entries[bot].name, Plan(work.setup, chosen, {}), is_first)
            resting.update(each.line_up for each in fixtures)
        self._keep_failures(resting.__contains__)
        return None

    def slice_of_wave(
        self, wave: Plan, with_games: Collection[str], costs: Mapping[str, Cost], jobs: int, now: float
    ) -> TimeSlice | None:
        self._keep_failures(wave.unfinished_matches.__contains__)
        if not (waiting := self._sound(self._rested(wave.fixtures, now))):
            return None
        newcomers = wave.setup.entries_by_label.keys() - with_games
        first = [each for each in waiting if each.bots & newcomers] if len(newcomers) < GROUP_SIZE else []
        if voided := [each for each in waiting if len(each.legs) == 1]:
            chosen = voided[:1]
        elif first:
            chosen = first[:1]  # One match gives it a rank, and starts only two bots.
        else:
            chosen = _whole_groups(by_group(waiting)[::-1], costs, wave.setup.terms, jobs)
        return TimeSlice("", replace(wave, fixtures=chosen, matches_by_bot={}, later_games=0), bool(first))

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

    def _notice_changes(self, work: Workload) -> None:
        """A finished bot stays finished while only newer bots join, unless they change its matches."""
        pairing, field = pairing_of(work.setup.settings), set(work.oldest_first)
        if (
            self._schedule != (schedule := (pairing.description, work.setup.boards))
            or not self._field.issuperset(work.oldest_first[: len(field & self._field)])
            or (field != self._field and not pairing.keeps_matches)
        ):
            self._finished.clear()
        self._schedule, self._field = schedule, field
        self._finished &= field
        self._keep_failures(lambda line_up: line_up.is_among(field))

    def _keep_failures(self, is_unfinished: Callable[[LineUp], bool]) -> None:
        self._failed_until = {
            each: until for each, until in self._failed_until.items() if is_unfinished(each)
        }

    def _rested(self, fixtures: Sequence[Fixture], now: float) -> list[Fixture]:
        return [each for each in fixtures if self._failed_until.get(each.line_up, 0.0) <= now]

    def _sound(self, fixtures: list[Fixture]) -> list[Fixture]:
        """A match that failed among others is tried alone, so that one broken entry holds up no other."""
        return [each for each in fixtures if each.line_up not in self._failed_until] or fixtures[:1]

    def _keep_only(self, names: set[str]) -> None:
        """A name that had nothing to play comes back level with the others: idle time is not saved up."""
        least = min((self._seconds[name] for name in names & self._seconds.keys()), default=0.0)
        self._seconds = {name: self._seconds.get(name, least) for name in names}


def _first_fixtures(bot: str, fixtures: Sequence[Fixture], setup: RunSetup) -> list[Fixture]:
    """A few boards of a new version's matches with the reference bots, or of all if it has none with them."""
    references = {label for label, entry in setup.entries_by_label.items() if entry.kind == "reference"}
    with_references = [each for each in fixtures if each.bots - {bot} <= references]
    return [replace(each, boards=each.boards[:FIRST_BOARDS]) for each in with_references or fixtures]


def _whole_groups(
    groups: Sequence[Sequence[Fixture]], costs: Mapping[str, Cost], terms: Terms, jobs: int
) -> list[Fixture]:
    """As many of these groups as make a slice's work, or else a part of the first."""
    chosen: list[Fixture] = []
    seconds = 0.0
    for group in groups:
        seconds += sum(time_for(group, costs, terms, usual_hands(terms.rules)))
        if seconds > SLICE_SECONDS * jobs:
            break
        chosen += group
    return chosen or _cut_to_a_slice(groups[0], costs, terms, jobs)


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
