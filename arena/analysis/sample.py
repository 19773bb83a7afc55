"""A sample of boards for the statistics of play and the viewer. Its size is limited in any league."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.store.database import Reading
from arena.store.games import games_of
from arena.store.matches import StoredMatch

SAMPLE_HANDS = 50_000
"""About how many hands a sample holds at most, unless one board of each match is already more."""


@dataclass(frozen=True, slots=True)
class Sample:
    games: Sequence[GameRecord]
    """The games of whole boards, by match and then by board."""
    boards_a_match: int
    complete: bool
    """Whether it holds every board of its matches."""


def read_sample(session: Reading, matches: Mapping[LineUp, StoredMatch]) -> Sample:
    """Read the same number of first boards from each match. Deals are random, so the sample is fair."""
    played = [match for match in matches.values() if match.boards]
    longest = max((match.boards for match in played), default=0)
    boards = longest if sum(match.hands for match in played) <= SAMPLE_HANDS else _boards_that_fit(played)
    games = [game for match in played for game in games_of(session, match, limit=2 * boards)]
    return Sample(games, min(boards, longest), complete=boards >= longest)


def _boards_that_fit(matches: Iterable[StoredMatch]) -> int:
    return max(1, int(SAMPLE_HANDS / sum(match.hands / match.boards for match in matches)))
