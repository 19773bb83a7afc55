"""The result of a comparison by hands, or against a third bot."""

from pathlib import Path

from arena.matches.against import AgainstEstimate
from arena.matches.by_hands.estimate import Example, HandsEstimate
from arena.matches.compare import Comparison
from arena.matches.estimates import Estimate, evidence, win_rate, win_rate_interval
from arena.ratings.sequential import SequentialTest
from arena.report.figures import percent, percent_range, points, points_range
from arena.report.text.blocks import Blocks, TextTable
from arena.report.text.matches.compare import conclusion
from arena.report.text.matches.match import match_text, no_verdict, replay_command, stronger
from arena.user_messages.text import counted

_DECISION_NAMES = {"blind-nil": "Blind nil", "void": "Ruff or discard"}


def estimate_text(estimate: Estimate, test: SequentialTest | None, record: Path | None) -> Blocks:
    match, score = estimate.match, estimate.score
    if not score.has_win_rate:
        yield from match_text(match.bots, score)
        return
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

    if isinstance(estimate, HandsEstimate):
        yield from _decisions_text(estimate, record)
    else:
        yield from _worst_boards_text(estimate, record)
    if reason := no_verdict(score):
        yield f"\n{reason}"
    elif test:
        yield f"\n{conclusion(estimate, test, bounds)}"
    else:
        yield f"\n{stronger(match.bots, bounds)}"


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
            _DECISION_NAMES.get(kind, kind.capitalize()),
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
