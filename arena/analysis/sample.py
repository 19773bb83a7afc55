"""A sample of boards for the statistics of play and the viewer. Its size is limited in any league."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.store.database import Reading
from arena.store.games import first_games_of
from arena.store.matches import StoredMatch, match_with_id

SAMPLE_HANDS = 50_000
"""About how many hands a sample holds at most, unless one board of each of its matches is already more."""
SAMPLE_MATCHES = 500


@dataclass(frozen=True, slots=True)
class Sample:
    games: Sequence[GameRecord]
    """The games of whole boards, by match and then by board."""
    boards_a_match: int
    complete: bool
    """Whether it holds every board of every match."""
    match_step: int = 1
    """It has one match in this many."""


def sample_of_league(session: Reading, played: Sequence[LineUp]) -> Sample:
    step = _match_step(len(played))
    matches = filter(None, (match_with_id(session, each.id) for each in played[::step]))
    return _read(session, list(matches), step, SAMPLE_HANDS)


def sample_of_bot(session: Reading, matches: Iterable[StoredMatch], share: float) -> Sample:
    """A sample of one bot's matches, with about this `share` of the hands of a league's sample."""
    played = [match for match in matches if match.boards]
    step = _match_step(len(played))
    return _read(session, played[::step], step, share * SAMPLE_HANDS)


def _match_step(matches: int) -> int:
    return math.ceil(matches / SAMPLE_MATCHES) or 1


def _read(session: Reading, matches: Sequence[StoredMatch], step: int, hands: float) -> Sample:
    """Read the same number of first boards from each match. Deals are random, so the sample is fair."""
    boards = longest = max((match.boards for match in matches), default=0)
    if sum(match.hands for match in matches) > hands:
        boards = min(longest, max(1, int(hands / sum(match.hands / match.boards for match in matches))))
    games = first_games_of(session, matches, boards if boards < longest else None)
    return Sample(games, boards, complete=boards == longest and step == 1, match_step=step)
