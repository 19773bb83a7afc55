"""Are a ladder's matches those that its waves call for? The pairs are not chosen again."""

from collections.abc import Iterator, Sequence

from arena.documents.standings import Discrepancy, PublishedStandings
from arena.league.schedule.ladder_waves import boards_by_pair
from arena.league.verify.game_checks import game_problem
from arena.league.verify.published import claimed_pairing
from arena.records.hashes import game_number
from arena.records.label import Label
from arena.records.line_up import LEGS, LineUp
from arena.store.waves import Wave


def check_waves(claims: PublishedStandings) -> Iterator[Discrepancy]:
    """Games that the standings list and no wave has, and games that a finished wave has and they lack."""
    if claims.pairing != "ladder":
        return
    pairing, listed = claimed_pairing(claims), claims.hashes()
    schedule = pairing.schedule((), claims.boards)
    for line_up, hashes in listed.items():
        for first, last in hashes.boards:
            for board in range(max(first, schedule.get(line_up, 0)), last + 1):
                for leg in LEGS:
                    yield game_problem("added", line_up, game_number(board, leg), "no wave has it")
    stayed = _never_left(claims)
    for pair, boards in boards_by_pair(_finished(pairing.waves)).items():
        if (line_up := LineUp.of_twins(*pair)).is_among(stayed):
            for number in range(len(LEGS) * boards):
                if line_up not in listed or not listed[line_up].holds(number):
                    yield game_problem("left-out", line_up, number, "a wave that is finished has it")


def _finished(waves: Sequence[Wave]) -> Sequence[Wave]:
    """The waves that a later one waited for. Only a wave for newcomers alone does not wait."""
    seen: set[str] = set()
    finished = 0
    for earlier, wave in enumerate(waves):
        if not seen.isdisjoint(wave.levels):
            finished = earlier
        seen.update(wave.levels)
    return waves[:finished]


def _never_left(claims: PublishedStandings) -> set[str]:
    """The versions that were never replaced or retired, and so had no reason to miss a game."""
    submitted = [event.subject for event in claims.history if event.kind == "submit"]
    newest = {Label.parse(label).name: label for label in submitted}
    return set(newest.values()) - {event.subject for event in claims.history if event.kind == "retire"}
