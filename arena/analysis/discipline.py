"""A bot's move times and kinds of fault: the part of its report that is never published."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

from sqlmodel import Session

from arena.referee.track_record import MoveTime
from arena.store.fault_counts import faults_by_kind
from arena.store.move_times import move_times
from arena.store.tables import Match


@dataclass(frozen=True, slots=True)
class TimesAndFaults:
    time: MoveTime
    league_seconds_a_move: float | None
    league_slowest: float | None
    """The mean of each playing bot's slowest."""
    faults_by_kind: Mapping[str, int]

    @property
    def seconds_a_move(self) -> float | None:
        return self.time.seconds / self.time.turns if self.time.turns else None


def read_times_and_faults(
    session: Session, bot: str, matches: Iterable[Match], playing: Iterable[str]
) -> TimesAndFaults:
    times = move_times(session)
    league = [times[each] for each in playing if each in times and times[each].turns]
    return TimesAndFaults(
        time=times.get(bot, MoveTime()),
        league_seconds_a_move=fmean(each.seconds / each.turns for each in league) if league else None,
        league_slowest=fmean(each.slowest for each in league) if league else None,
        faults_by_kind=faults_by_kind(session, bot, matches),
    )
