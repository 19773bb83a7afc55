"""What the organiser is told while a league plays."""

from collections import Counter
from contextlib import closing
from time import monotonic

from arena.cli.progress import games_progress
from arena.cli.terminal import note, say, say_json
from arena.league.opening import League
from arena.league.run import RunOptions, play_plan
from arena.league.schedule.estimate import Estimate
from arena.league.schedule.plan import Plan
from arena.report.figures import duration
from arena.text import counted


def play_with_progress(league: League, plan: Plan, options: RunOptions) -> None:
    for warning in plan.warnings:
        note(f"warning: {warning}")
    if not plan.missing:
        note(_nothing_missing(plan))
        return
    note(f"Playing {_missing(plan)}.")
    started, stored = monotonic(), 0
    forfeits: Counter[str] = Counter()

    try:
        with (
            games_progress(plan.missing_games) as progress,
            closing(play_plan(league, plan, options, note)) as arriving,
        ):
            for results in arriving:
                games = [game for board in results.played for game in board]
                stored += len(games)
                forfeits.update(game.players[game.fault.seat] for game in games if game.fault)
                progress.add_results(results)
    except KeyboardInterrupt:
        note(f"Interrupted, with {counted(stored, 'game')} stored. `arena run-league` goes on from there.")
        raise
    note(f"Played them in {duration(monotonic() - started)}. The standings are in {league.published}.")
    for bot, count in sorted(forfeits.items()):
        note(f"{bot} forfeited {counted(count, 'game')}. See why: arena logs {bot}")


def say_estimate(estimate: Estimate, as_json: bool) -> None:
    plan = estimate.plan
    for warning in plan.warnings:
        note(f"warning: {warning}")
    if as_json:
        missing = {"missing_games": plan.missing_games, "unfinished_matches": len(plan.missing)}
        say_json(
            {
                "boards": plan.boards,
                **missing,
                "jobs": estimate.jobs,
                "estimated_seconds": round(estimate.seconds, 1),
            }
        )
    elif plan.missing:
        say(
            f"{_missing(plan)} to play: about {duration(estimate.seconds)} "
            f"with {counted(estimate.jobs, 'job')}."
        )
    else:
        say(_nothing_missing(plan))


def _missing(plan: Plan) -> str:
    return f"{counted(plan.missing_games, 'game')} in {counted(len(plan.missing), 'match', 'matches')}"


def _nothing_missing(plan: Plan) -> str:
    boards = counted(plan.boards, "board")
    return f"Nothing to play: every match has its {boards}. A larger --boards extends the league."
