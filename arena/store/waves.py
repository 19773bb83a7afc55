"""A ladder's waves: who was to meet whom, and for how many boards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sys import intern
from typing import NamedTuple

from sqlmodel import col, delete, select

from arena.ratings.skill import Skill
from arena.store.database import Reading, Writing
from arena.store.tables import WaveRow


class Meeting(NamedTuple):
    """Two bots, in the order of their labels, and the boards that a wave adds to their match."""

    first: str
    second: str
    boards: int


@dataclass(frozen=True, slots=True)
class Wave:
    number: int
    """From 1."""
    levels: Mapping[str, int]
    """The bots that the wave is played for, each with the `boards_each` that it brings that bot up to."""
    groups: Sequence[Sequence[Meeting]]
    """The meetings of each group of neighbours, whose bots are started together."""
    ratings: Mapping[str, Skill]
    """The skills of the wave's bots before it. An opening wave, which is for newcomers, has none."""
    games_before: int = 0
    """How many games the earlier waves had played. An opening wave does not wait for them, and has 0."""

    @property
    def meetings(self) -> list[Meeting]:
        return [meeting for group in self.groups for meeting in group]


def stored_waves(session: Reading) -> list[Wave]:
    return [
        Wave(
            row.number,
            row.levels,
            [[Meeting(intern(a), intern(b), boards) for a, b, boards in group] for group in row.groups],
            {bot: Skill(*skill) for bot, skill in row.ratings.items()},
            row.games_before,
        )
        for row in session.exec(select(WaveRow).order_by(col(WaveRow.number)))
    ]


def add_wave(session: Writing, wave: Wave) -> None:
    session.add(
        WaveRow(
            number=wave.number,
            levels=dict(wave.levels),
            groups=list(wave.groups),
            ratings=dict(wave.ratings),
            games_before=wave.games_before,
        )
    )


def drop_waves(session: Writing) -> None:
    session.exec(delete(WaveRow))
