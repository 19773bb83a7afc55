"""Who meets whom. Each kind of league has a pairing."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import TypeAlias

from arena.documents.standings import PublishedStandings
from arena.league.schedule.ladder_waves import boards_by_pair, games_in_later_waves
from arena.league.schedule.whist_movement import whist_movement
from arena.league.settings import Settings
from arena.records.label import Label
from arena.records.line_up import LineUp, Side
from arena.store.database import Reading
from arena.store.waves import Wave, stored_waves
from arena.user_messages.errors import InputError

Schedule: TypeAlias = dict[LineUp, int]
"""A league's matches, in the order in which they are rated, and the number of boards in each."""

_Meetings: TypeAlias = Iterable[tuple[Side, Side]]
_IN_WORDS = {2: "two", 4: "four"}


class Pairing(ABC):
    """A pure function of what is published, so that `verify` can call it too."""

    waves: Sequence[Wave] = ()
    keeps_matches = True
    """Whether a newcomer leaves the matches among the other bots as they were."""
    _fewest_bots = 2

    @property
    @abstractmethod
    def description(self) -> str:
        """A few words for the league's history."""

    def require_enough(self, names: Collection[str]) -> None:
        """Refuse a field in which there would be no match."""
        if len(names) < self._fewest_bots:
            raise InputError(
                f"a {self.description} league needs {_IN_WORDS[self._fewest_bots]} bots, "
                f"and this has {len(names)}; add more with `arena submit`"
            )

    @abstractmethod
    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        """The two sides of each match. The names are in order."""

    def unranked(self, labels: Iterable[str]) -> list[str]:
        """Those of these bots that are only there to measure the others."""
        return []

    def schedule(self, labels: Iterable[str], boards: int) -> Schedule:
        meetings = self._meetings(dict(sorted((Label.parse(label).name, label) for label in labels)))
        line_ups = (LineUp(*sorted((min(side), max(side)) for side in sides)) for sides in meetings)
        return dict.fromkeys(sorted(line_ups, key=str), boards)

    def by_newest_bot(self, oldest_first: Sequence[str], boards: int) -> Callable[[str], Schedule]:
        """A function that gives the part of the schedule in which a bot is the newest."""
        age = {label: place for place, label in enumerate(oldest_first)}
        parts: defaultdict[str, Schedule] = defaultdict(dict)
        for line_up in self.schedule(oldest_first, boards):
            parts[max(line_up.bots, key=age.__getitem__)][line_up] = boards
        return parts.__getitem__

    def missing_games(self, labels: Collection[str], boards: int, played: Mapping[LineUp, int]) -> int:
        """How many games are still to be played, given the boards of each match of the schedule."""
        return 2 * sum(max(0, boards - count) for count in played.values())

    def later_games(self, labels: Collection[str], boards: int) -> int:
        """About how many games will be added to the schedule once it is played."""
        return 0

    def is_uneven(self, boards: int, played: Iterable[int]) -> bool:
        """Whether matches that should be equal would differ in length even if each had its `boards`."""
        return len({max(boards, count) for count in played}) > 1


class Twins(Pairing):
    """Every two bots meet, each with a copy of itself as its partner."""

    description = "twins"

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        return combinations([(bot, bot) for bot in labels_by_name.values()], 2)

    def by_newest_bot(self, oldest_first: Sequence[str], boards: int) -> Callable[[str], Schedule]:
        def part(bot: str) -> Schedule:
            older = oldest_first[: oldest_first.index(bot)]
            return {LineUp.of_twins(*sorted((bot, other))): boards for other in sorted(older)}

        return part


class Ladder(Pairing):
    """Twins meet their neighbours, in waves. Its `boards` are those of an average entry, in all."""

    description = "ladder"

    def __init__(self, waves: Sequence[Wave]) -> None:
        self.waves = waves

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        return self._schedule

    def schedule(self, labels: Iterable[str], boards: int) -> Schedule:
        """Every match of the waves. One whose bot has left play goes no further, but its games count."""
        return self._schedule

    def missing_games(self, labels: Collection[str], boards: int, played: Mapping[LineUp, int]) -> int:
        lacking = sum(
            max(0, count - played.get(line_up, 0))
            for line_up, count in self._schedule.items()
            if line_up.is_among(labels)
        )
        return 2 * lacking + self.later_games(labels, boards)

    def later_games(self, labels: Collection[str], boards: int) -> int:
        return games_in_later_waves(self.waves, labels, boards)

    def is_uneven(self, boards: int, played: Iterable[int]) -> bool:
        return False

    @cached_property
    def _schedule(self) -> Schedule:
        matches = ((LineUp.of_twins(*pair), boards) for pair, boards in boards_by_pair(self.waves).items())
        return dict(sorted(matches, key=lambda match: str(match[0])))


class Mixed(Pairing):
    """Every bot partners every other, in a whist movement."""

    description = "mixed"
    keeps_matches = False
    _fewest_bots = 4

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        bots = list(labels_by_name.values())
        movement = whist_movement(len(bots)) if len(bots) >= self._fewest_bots else []
        return (((bots[a], bots[b]), (bots[c], bots[d])) for (a, b), (c, d) in movement)


@dataclass(frozen=True)
class Teams(Pairing):
    """Every two of the listed partnerships meet."""

    teams: Sequence[Sequence[str]]

    @property
    def description(self) -> str:
        return "teams " + ", ".join(sorted("+".join(sorted(team)) for team in self.teams))

    def require_enough(self, names: Collection[str]) -> None:
        if sum(a in names and b in names for a, b in self.teams) < 2:
            raise InputError(
                "a teams league needs two teams in play; "
                'list them in league.toml, as teams = [["a", "b"], ["c", "d"]]'
            )

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        in_play = [(a, b) for a, b in self.teams if a in labels_by_name and b in labels_by_name]
        return combinations([(labels_by_name[a], labels_by_name[b]) for a, b in in_play], 2)


@dataclass(frozen=True)
class Gauntlet(Pairing):
    """Every other entry plays only these bots."""

    names: Sequence[str]

    @property
    def description(self) -> str:
        return "gauntlet " + ", ".join(sorted(self.names))

    def require_enough(self, names: Collection[str]) -> None:
        if set(names) <= set(self.names):
            raise InputError("there is no entry to play the gauntlet; add one with `arena submit`")

    def unranked(self, labels: Iterable[str]) -> list[str]:
        return [label for label in labels if Label.parse(label).name in self.names]

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        own = self.unranked(labels_by_name.values())
        others = [bot for bot in labels_by_name.values() if bot not in own]
        return product([(bot, bot) for bot in others], [(bot, bot) for bot in own])


def league_pairing(session: Reading, settings: Settings) -> Pairing:
    return pairing_of(settings, stored_waves(session))


def pairing_of(settings: Settings | PublishedStandings, waves: Sequence[Wave] = ()) -> Pairing:
    if settings.pairing == "ladder":
        return Ladder(waves)
    if settings.gauntlet:
        return Gauntlet(settings.gauntlet)
    return {"twins": Twins(), "mixed": Mixed(), "teams": Teams(settings.teams)}[settings.partnerships]
