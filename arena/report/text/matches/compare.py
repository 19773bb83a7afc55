"""The result of `compare`."""

from pathlib import Path

from arena.matches.compare import BoardMargin, Comparison, scores_by_side
from arena.matches.match import OneOffMatch
from arena.ratings.intervals import interval
from arena.ratings.sequential import SequentialTest, Verdict
from arena.records.line_up import LEGS
from arena.report.figures import percent
from arena.report.text.blocks import Blocks, TextTable
from arena.report.text.matches.match import match_text, no_verdict, replay_command, score_text
from arena.text import counted

_RESULTS = ("lost", "drew", "won")


def comparison_text(match: OneOffMatch, comparison: Comparison, record: Path | None) -> Blocks:
    score, worst = comparison.score, comparison.worst_boards
    if not score.has_win_rate:
        yield from match_text(match.bots, score)
        return
    yield from score_text(match.bots, score)
    if worst:
        yield f"\nWhere {match.bots[0]} lost most:"
        rows = [[str(each.number), f"{each.points:+,}", *_games(each)] for each in worst]
        yield TextTable(
            ("Board", "Points", "As North-South", "Game", "As East-West", "Game"), rows, range(2, 6)
        )
        lost = min(worst[0].games, key=lambda game: game.half_points)
        yield f"Watch one: {replay_command(lost.id, record, match.seed)}"
    boards, bounds = score.outcomes.boards, interval(score.outcomes)
    yield "\n" + (
        no_verdict(score)
        or conclusion(match, comparison.test, comparison.verdict, boards, bounds, comparison.plays_alike)
    )


def comparison_status(comparison: Comparison) -> str:
    outcomes, bound = comparison.score.outcomes, comparison.test.bound
    return (
        f"{counted(outcomes.boards, 'board')}, {percent(outcomes.win_rate)} won; "
        f"evidence {comparison.evidence:+.2f} (no at {-bound:.2f}, yes at {bound:+.2f})"
    )


def _games(board: BoardMargin) -> list[str]:
    cells = []
    for leg in LEGS:
        game, (ours, theirs) = board.games[leg], scores_by_side(board.games, leg)
        how = "by forfeit" if game.fault else f"{ours} to {theirs}"
        cells += [f"{_RESULTS[game.half_points]} {how}", game.id]
    return cells


def conclusion(
    match: OneOffMatch,
    test: SequentialTest,
    verdict: Verdict,
    boards: int,
    bounds: tuple[float, float],
    plays_alike: bool,
) -> str:
    new, old = match.bots
    risk = f"({100 * test.error:g}% risk of error)"

    def wins(than: str, rate: float) -> str:
        if match.against is None:
            return f"it wins {than} than {100 * rate:g}% of games"
        return f"against {match.against}, its lead is {than} than {100 * rate - 50:.6g} points"

    match verdict:
        case "better":
            claim = "is better than" if test.low >= 0.5 else "holds its own against"
            return f"{new} {claim} {old}: {wins('more', test.low)} {risk}."
        case "not-better" if plays_alike:
            return f"{new} is not better than {old}: they made the same move at every turn."
        case "not-better":
            # Unless it is losing, it may yet be better by less than was asked.
            is_losing = test.high <= 0.5 or bounds[1] < 0.5
            claim = "is not better than" if is_losing else "is not clearly better than"
            return f"{new} {claim} {old}: {wins('less', test.high)} {risk}."
        case "undecided":
            played = counted(boards, "board")
            return (
                f"It is still unclear after {played} whether {new} is better than {old}: raise --max-boards."
            )
