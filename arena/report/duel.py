"""Playing a match in front of its user: what `match` and `compare` share."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.cli.progress import games_progress, status_line
from arena.cli.terminal import note
from arena.league.duel import OneOffMatch
from arena.matches.compare import Comparison
from arena.matches.score import MatchScore
from arena.ratings.sequential import SequentialTest
from arena.records.record import PlayedBoard
from arena.records.recording import recording
from arena.report.text.compare import comparison_status


def play_boards(match: OneOffMatch, boards: int, jobs: int | None, record: Path | None) -> MatchScore:
    score = MatchScore()
    with (
        _recording(match, record) as write,
        games_progress(2 * boards, animate=not match.is_attached) as progress,
        closing(match.play(boards, jobs, progress.add_results)) as played,
    ):
        for board in played:
            write(board)
            score.add(board)
    return score


def play_until_clear(
    match: OneOffMatch, test: SequentialTest, max_boards: int, jobs: int | None, record: Path | None
) -> Comparison:
    comparison = Comparison(test)
    try:
        with (
            _recording(match, record) as write,
            status_line("playing the first boards", animate=not match.is_attached) as show,
            closing(match.play(max_boards, jobs, watch=lambda _: None)) as played,
        ):
            for board in played:
                write(board)
                comparison.add(board)
                if comparison.verdict != "undecided":
                    break
                show(comparison_status(comparison))
    except KeyboardInterrupt:
        note(f"Interrupted at {comparison_status(comparison)}")
        raise
    return comparison


@contextmanager
def _recording(match: OneOffMatch, record: Path | None) -> Iterator[Callable[[PlayedBoard], None]]:
    with recording(record) as write:
        if match.seed_is_random:
            note(f"To repeat these deals: --seed {match.seed}")
        yield write
