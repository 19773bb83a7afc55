"""Who meets whom. Each kind of league has a pairing, and nothing else asks which kind a league is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Protocol, TypeAlias

from arena.league.schedule.whist_movement import whist_movement
from arena.records.label import Label
from arena.records.line_up import LineUp, Side
from arena.user_messages.errors import InputError

Schedule: TypeAlias = dict[LineUp, int]
"""A league's matches, in the order in which they are rated, and the number of boards in each."""

_Meetings: TypeAlias = Iterable[tuple[Side, Side]]


class Pairing(ABC):
    """A pure function of the settings and the labels in play, so that `verify` can call it too."""

    @property
    @abstractmethod
    def description(self) -> str:
        """A few words for the league's history."""

    @abstractmethod
    def require_enough(self, names: Collection[str]) -> None:
        """Refuse a field in which there would be no match."""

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


class Twins(Pairing):
    """Every two bots meet, each with a copy of itself as its partner."""

    description = "twins"

    def require_enough(self, names: Collection[str]) -> None:
        if len(names) < 2:
            raise _too_few(self, "two", names)

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        return combinations([(bot, bot) for bot in labels_by_name.values()], 2)


class Mixed(Pairing):
    """Every bot partners every other, in a whist movement."""

    description = "mixed"

    def require_enough(self, names: Collection[str]) -> None:
        if len(names) < 4:
            raise _too_few(self, "four", names)

    def _meetings(self, labels_by_name: dict[str, str]) -> _Meetings:
        bots = list(labels_by_name.values())
        movement = whist_movement(len(bots)) if len(bots) >= 4 else []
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


class PairingSettings(Protocol):
    """The keys that choose a pairing, as both `league.toml` and the published standings have them."""

    @property
    def partnerships(self) -> str: ...
    @property
    def teams(self) -> Sequence[Sequence[str]]: ...
    @property
    def gauntlet(self) -> Sequence[str]: ...


def pairing_of(settings: PairingSettings) -> Pairing:
    if settings.gauntlet:
        return Gauntlet(settings.gauntlet)
    return {"twins": Twins(), "mixed": Mixed(), "teams": Teams(settings.teams)}[settings.partnerships]


def _too_few(pairing: Pairing, needed: str, names: Collection[str]) -> InputError:
    return InputError(
        f"a {pairing.description} league needs {needed} bots, and this has {len(names)}; "
        "add more with `arena submit`"
    )
