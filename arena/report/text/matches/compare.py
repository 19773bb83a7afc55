"""The result of `compare`."""

from pathlib import Path

from arena.matches.compare import BoardMargin, Comparison, scores_by_side
from arena.matches.estimates import Estimate, verdict
from arena.ratings.sequential import SequentialTest
from arena.records.line_up import LEGS
from arena.report.text.blocks import Blocks, TextTable
from arena.report.text.matches.match import match_text, no_verdict, replay_command, score_text
from arena.user_messages.text import counted

_RESULTS = ("lost", "drew", "won")


def comparison_text(comparison: Comparison, test: SequentialTest, record: Path | None) -> Blocks:
    match, score, worst = comparison.match, comparison.score, comparison.worst_boards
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
    yield "\n" + (no_verdict(score) or conclusion(comparison, test, score.interval))


def _games(board: BoardMargin) -> list[str]:
    cells = []
    for leg in LEGS:
        game, (ours, theirs) = board.games[leg], scores_by_side(board.games, leg)
        how = "by forfeit" if game.fault else f"{ours} to {theirs}"
        cells += [f"{_RESULTS[game.half_points]} {how}", game.id]
    return cells


def conclusion(estimate: Estimate | Comparison, test: SequentialTest, bounds: tuple[float, float]) -> str:
    (new, old), against = estimate.match.bots, estimate.match.against
    risk = f"({100 * test.error:g}% risk of error)"

    def wins(than: str, rate: float) -> str:
        if against is None:
            return f"it wins {than} than {100 * rate:g}% of games"
        return f"against {against}, its lead is {than} than {100 * rate - 50:.6g} points"

    match verdict(estimate, test):
        case "better":
            claim = "is better than" if test.low >= 0.5 else "holds its own against"
            return f"{new} {claim} {old}: {wins('more', test.low)} {risk}."
        case "not-better" if estimate.plays_alike:
            return f"{new} is not better than {old}: they made the same move at every turn."
        case "not-better":
            # Unless it is losing, it may yet be better by less than was asked.
            is_losing = test.high <= 0.5 or bounds[1] < 0.5
            claim = "is not better than" if is_losing else "is not clearly better than"
            return f"{new} {claim} {old}: {wins('less', test.high)} {risk}."
        case "undecided":
            played = counted(estimate.score.outcomes.boards, "board")
            return (
                f"It is still unclear after {played} whether {new} is better than {old}: raise --max-boards."
            )
