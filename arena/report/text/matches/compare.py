"""The progress and the result of a comparison: by games, by hands, or against a third bot."""

from pathlib import Path

from arena.matches.by_hands.estimate import Example, HandsEstimate
from arena.matches.compare import AgainstEstimate, BoardMargin, Comparison, scores_by_side
from arena.matches.estimates import Estimate, evidence, verdict, win_rate, win_rate_interval
from arena.ratings.sequential import SequentialTest
from arena.records.line_up import LEGS
from arena.report.figures import decision_name, percent, percent_range, points, points_range
from arena.report.text.blocks import Blocks, TextTable
from arena.report.text.matches.match import (
    forfeit_counts,
    match_text,
    no_verdict,
    replay_command,
    score_text,
    stronger,
)
from arena.user_messages.text import counted

_RESULTS = ("lost", "drew", "won")


def comparison_text(
    estimate: Estimate | Comparison, test: SequentialTest | None, record: Path | None
) -> Blocks:
    match, score = estimate.match, estimate.score
    if not score.has_win_rate:
        yield from match_text(match, score)
        return
    if isinstance(estimate, Comparison):
        bounds = score.interval
        yield from _whole_games_text(estimate, record)
    else:
        bounds = win_rate_interval(estimate)
        yield from _estimate_text(estimate, record)
    if reason := no_verdict(score):
        yield f"\n{reason}"
    else:
        yield f"\n{_conclusion(estimate, test, bounds) if test else stronger(match.bots, bounds)}"


def _whole_games_text(comparison: Comparison, record: Path | None) -> Blocks:
    match, worst = comparison.match, comparison.worst_boards
    yield from score_text(match.bots, comparison.score)
    if worst:
        yield f"\nWhere {match.bots[0]} lost most:"
        rows = [[str(each.number), f"{each.points:+,}", *_games(each)] for each in worst]
        yield TextTable(
            ("Board", "Points", "As North-South", "Game", "As East-West", "Game"), rows, range(2, 6)
        )
        lost = min(worst[0].games, key=lambda game: game.half_points)
        yield f"Watch one: {replay_command(lost.id, record, match.seed)}"


def _games(board: BoardMargin) -> list[str]:
    cells = []
    for leg in LEGS:
        game, (ours, theirs) = board.games[leg], scores_by_side(board.games, leg)
        how = "by forfeit" if game.fault else f"{ours} to {theirs}"
        cells += [f"{_RESULTS[game.half_points]} {how}", game.id]
    return cells


def _conclusion(estimate: Estimate | Comparison, test: SequentialTest, bounds: tuple[float, float]) -> str:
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


def _estimate_text(estimate: Estimate, record: Path | None) -> Blocks:
    match, score = estimate.match, estimate.score
    (a, b), bounds = match.bots, win_rate_interval(estimate)
    players = f"{a} against {b}" if match.against is None else f"{a} and {b}, each against {match.against}"
    size = f"{counted(score.outcomes.boards, 'board')}, {counted(score.hands_played, 'hand')}"
    if isinstance(estimate, HandsEstimate):
        yield f"{players}, by hands: {size} at two tables"
    else:
        yield f"{players}: {size}"
        ours, theirs = score.outcomes.win_rate, estimate.other_outcomes.win_rate
        yield f"{a} won {percent(ours)}, and {b} {percent(theirs)}"
    if match.against is None:
        rate = percent(win_rate(estimate))
        yield f"chance of winning a game: {rate} (95% interval {percent_range(bounds)})"
    else:
        lead, lead_bounds = estimate.difference.mean, estimate.difference.interval(score.z)
        yield f"difference in win rate: {points(lead)} points (95% interval {points_range(lead_bounds)})"
    yield from forfeit_counts(score)

    if isinstance(estimate, HandsEstimate):
        yield from _decisions_text(estimate, record)
    else:
        yield from _worst_boards_text(estimate, record)


def estimate_status(estimate: Estimate | Comparison, test: SequentialTest | None) -> str:
    score = estimate.score
    status = f"{counted(score.outcomes.boards, 'board')}, {counted(score.hands_played, 'hand')}"
    if isinstance(estimate, Comparison):
        status += f", {percent(score.outcomes.win_rate)} won"
    elif not estimate.difference.boards:
        return f"{status}; learning what a lead is worth"
    elif estimate.match.against is None:
        status += f", {percent(win_rate(estimate))} to win"
    else:
        status += f", {points(estimate.difference.mean)} points"
    if test is None:
        return status
    so_far = evidence(estimate, test)
    return f"{status}; evidence {so_far:+.2f} (no at {-test.bound:.2f}, yes at {test.bound:+.2f})"


def _decisions_text(estimate: HandsEstimate, record: Path | None) -> Blocks:
    match, shares = estimate.match, {kind: each for kind, each in estimate.shares.items() if each.hands}
    if not shares:
        return
    differing = sum(share.hands for share in shares.values())
    yield (
        f"\nThey differed on {differing:,} of {counted(estimate.pairs, 'deal')}. "
        f"What {match.bots[0]} gained, in points of win rate:"
    )
    rows = [
        [
            decision_name(kind),
            f"{share.hands:,}",
            points(share.gain.mean),
            points_range(share.gain.interval(estimate.score.z)),
            *map(_example, (share.worst, share.best)),
        ]
        for kind, share in shares.items()
    ]
    yield TextTable(("First difference", "Deals", "Gain", "95% interval", "Worst", "Best"), rows, (0, 4, 5))
    if example := min(estimate.examples, key=lambda each: each.swing, default=None):
        hand = example.games[0].hands_played
        yield f"Watch {'the worst' if example.swing < 0 else 'one'}, at each of the two tables:"
        yield from (
            f"  {replay_command(game.id, record, match.seed)} --hand {hand}" for game in example.games
        )
        yield "That file has every example. The viewer of any league's site opens it."


def _example(example: Example | None) -> str:
    if example is None:
        return "-"
    game, (ours, theirs) = example.games[0], example.moves
    return f"board {game.board}, hand {game.hands_played}: {ours}, not {theirs}"


def _worst_boards_text(estimate: AgainstEstimate, record: Path | None) -> Blocks:
    if worst := estimate.boards_to_replay:
        a, b = estimate.match.bots
        yield f"\nWhere {a} did worse:"
        rows = [[str(ours.board), ours.id, theirs.id] for ours, theirs in worst]
        yield TextTable(("Board", f"Game of {a}", f"Game of {b}"), rows, (1, 2))
        yield f"Watch one: {replay_command(worst[0][0].id, record, estimate.match.seed)}"
