"""Playing a duel in front of its user: what `match` and `compare` share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.league.duel import Duel
from arena.matches.comparison import Comparison
from arena.matches.score import MatchScore
from arena.ratings.sequential import SequentialTest
from arena.records.record import PlayedBoard
from arena.records.recording import recording
from arena.report.comparison import comparison_status
from arena.report.progress import games_progress, status_line
from arena.report.terminal import note


def play_boards(duel: Duel, boards: int, jobs: int | None, record: Path | None) -> MatchScore:
    score = MatchScore()
    with (
        _playing(duel, boards, jobs, record) as played,
        games_progress(2 * boards, animate=not duel.is_attached) as advance,
    ):
        for board in played:
            score.add(board)
            advance(2)
    return score


def play_until_clear(
    duel: Duel, test: SequentialTest, max_boards: int, jobs: int | None, record: Path | None
) -> Comparison:
    comparison = Comparison(test)
    try:
        with (
            _playing(duel, max_boards, jobs, record) as played,
            status_line("playing the first boards", animate=not duel.is_attached) as show,
        ):
            for board in played:
                comparison.add(board)
                if comparison.verdict != "undecided":
                    break
                show(comparison_status(comparison))
    except KeyboardInterrupt:
        note(f"Interrupted at {comparison_status(comparison)}")
        raise
    return comparison


@contextmanager
def _playing(
    duel: Duel, boards: int, jobs: int | None, record: Path | None
) -> Iterator[Iterator[PlayedBoard]]:
    with recording(record) as write, closing(duel.play(boards, jobs)) as played:
        if duel.seed_is_random:
            note(f"To repeat these deals: --seed {duel.seed}")

        def recorded() -> Iterator[PlayedBoard]:
            for board in played:
                write(board)
                yield board

        yield recorded()
