"""Playing two bots against each other, with no league."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import match_options, options
from arena.cli.match_options import MatchOptions
from arena.cli.progress import games_progress, status_line
from arena.cli.terminal import note, show, show_either
from arena.execution.limits import DEFAULT_BOARDS, DEFAULT_TABLES, MAX_BOARDS
from arena.matches.by_hands.estimate import HandsEstimate
from arena.matches.compare import AgainstEstimate, Comparison
from arena.matches.estimates import play_boards, verdict
from arena.matches.illegal_moves import with_their_turns_output
from arena.matches.match import OneOffMatch
from arena.matches.resuming import Resuming
from arena.matches.score import MatchScore
from arena.protocol.limits import MAX_TABLES
from arena.ratings.sequential import SequentialTest
from arena.records.record import GameRecord
from arena.records.recording import keep_for_replay, recording
from arena.report.json.matches import comparison_json, match_json
from arena.report.text.matches.compare import comparison_text, estimate_status
from arena.report.text.matches.match import forfeits_text, match_text
from arena.user_messages.text import counted

_DEFAULT_MAX_BOARDS = 100_000


def _share(given: str | float) -> float:
    """`53%`, `53` and `0.53` are the same."""
    text = str(given)
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = 0.0
    share = round(number / 100 if text.endswith("%") or number >= 1 else number, 9)
    if not 0 < share < 1:
        raise typer.BadParameter(f"'{text}' is not a percentage above 0 and below 100, such as 53%")
    return share


def match(
    a: Annotated[str, typer.Argument(metavar="A", help="A BOT. The result is from its side.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another BOT.")],
    boards: options.Boards = None,
    by: match_options.By = "games",
    *,
    shared: MatchOptions,
    tables: options.Tables = DEFAULT_TABLES,
    format_: options.Format = "table",
) -> None:
    match, boards = shared.match(a, b, None, tables), boards or DEFAULT_BOARDS
    if by == "hands":
        _play_and_show(match, by, None, boards, shared, format_)
        return
    score = MatchScore()
    try:
        with (
            _recording(match, shared.record) as write,
            games_progress(2 * boards, not match.is_attached) as progress,
            closing(match.boards(boards, shared.jobs, progress.add_results)) as played,
        ):
            for board in played:
                write(board)
                score.add(board)
    except KeyboardInterrupt:
        score.is_interrupted = True
    with _ending(match, score, shared.record, succeeded=score.has_win_rate):
        show_either(format_, match_json, match_text, match, score)


def compare(
    new: Annotated[str, typer.Argument(metavar="NEW", help="A BOT. The result is from its side.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The BOT to beat.")],
    by: match_options.By = "games",
    against: match_options.Against = None,
    max_boards: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_BOARDS, help="Give up, undecided, after this many.")
    ] = _DEFAULT_MAX_BOARDS,
    low: Annotated[
        float, typer.Option(metavar="PERCENT", parser=_share, help="A win rate that is a no.")
    ] = 50,
    high: Annotated[
        float, typer.Option(metavar="PERCENT", parser=_share, help="A win rate that is a yes.")
    ] = 53,
    error: Annotated[
        float, typer.Option(metavar="PERCENT", parser=_share, help="The risk of a wrong answer, each way.")
    ] = 5,
    *,
    shared: MatchOptions,
    tables: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MAX_TABLES,
            help="The most games put to a bot process at once. [default: few, to stop soon]",
        ),
    ] = None,
    format_: options.Format = "table",
) -> None:
    """The exit status is 0 if it is, and 1 if it is not or there is no verdict."""
    test = SequentialTest(low, high, error)
    match = shared.match(new, old, against, tables or DEFAULT_TABLES)
    if tables is None:
        match = match.with_open_boards((1 if by == "hands" else 2) * test.fewest_boards, shared.jobs)
    _play_and_show(match, by, test, max_boards, shared, format_)


def _play_and_show(
    match: OneOffMatch, by: str, test: SequentialTest | None, boards: int, shared: MatchOptions, format_: str
) -> None:
    """Play a comparison and print its result. With no `test`, it plays every board."""

    def watch(games: Sequence[GameRecord]) -> None:
        write(games)
        show_status(estimate_status(estimate, test))

    estimate = (HandsEstimate if by == "hands" else AgainstEstimate if match.against else Comparison)(match)
    resuming = Resuming(estimate, test, shared.record) if test and shared.record else None
    if goes_on := bool(resuming and resuming.restore(boards)):
        note(f"Going on after the {counted(estimate.score.outcomes.boards, 'board')} in {shared.record}.")
    try:
        with (
            _recording(match, shared.record, goes_on) as write,
            status_line("playing the first boards", animate=not match.is_attached) as show_status,
        ):
            play_boards(estimate, boards, shared.jobs, watch, test)
    except KeyboardInterrupt:
        estimate.score.is_interrupted = True
        if test and estimate.score.has_win_rate:
            note(f"Interrupted at {estimate_status(estimate, test)}")
    if resuming and estimate.score.allows_verdict and verdict(estimate, resuming.test) == "undecided":
        resuming.save()
    # A second table's hands are no whole games, so the --record file does not hold them.
    whole, score = shared.record if by == "games" else None, estimate.score
    with _ending(match, score, whole, verdict(estimate, test) == "better" if test else score.has_win_rate):
        examples = whole or keep_for_replay(estimate.boards_to_replay)
        show_either(format_, comparison_json, comparison_text, estimate, test, examples)


@contextmanager
def _ending(match: OneOffMatch, score: MatchScore, record: Path | None, succeeded: bool) -> Iterator[None]:
    """Print the forfeits, let the block print the result, and set the exit status."""
    record = record or keep_for_replay(score.first_forfeits.values())
    # Ctrl-C has ended any reader of a pipe too. Rich answers a broken pipe by exiting.
    with suppress(BrokenPipeError, SystemExit) if score.is_interrupted else nullcontext():
        show(forfeits_text(with_their_turns_output(match, score), record, match.seed))
        yield
    if score.is_interrupted:
        raise typer.Abort
    if not succeeded:
        raise typer.Exit(1)


@contextmanager
def _recording(
    match: OneOffMatch, record: Path | None, adds: bool = False
) -> Iterator[Callable[[Sequence[GameRecord]], None]]:
    with recording(record, adds) as write:
        if match.seed_is_random:
            note(f"To repeat these deals: --seed {match.seed}")
        yield write
