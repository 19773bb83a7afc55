"""What the organiser is told while a league plays."""

from collections import Counter
from time import monotonic

from arena.league.opening import League
from arena.league.plan import Plan
from arena.league.run import RunOptions, play_plan
from arena.matches.work import Results
from arena.report.figures import duration
from arena.report.progress import games_progress
from arena.report.terminal import note
from arena.text import counted


def play_with_progress(league: League, plan: Plan, options: RunOptions) -> None:
    for warning in plan.warnings:
        note(f"warning: {warning}")
    if not plan.missing:
        note(
            f"Nothing to play: every match has its {counted(plan.boards, 'board')}. "
            "A larger --boards extends the league."
        )
        return
    note(
        f"Playing {counted(plan.missing_games, 'game')} in {counted(len(plan.missing), 'match', 'matches')}."
    )
    started, stored = monotonic(), 0
    forfeits: Counter[str] = Counter()

    def on_stored(results: Results) -> None:
        nonlocal stored
        games = [game for board in results.boards for game in board]
        stored += len(games)
        forfeits.update(game.players[game.fault.seat] for game in games if game.fault)
        advance(len(games))

    try:
        with games_progress(plan.missing_games) as advance:
            play_plan(league, plan, options, on_stored)
    except KeyboardInterrupt:
        note(f"Interrupted, with {counted(stored, 'game')} stored. `arena run-league` goes on from there.")
        raise
    note(f"Played them in {duration(monotonic() - started)}. The standings are in {league.published}.")
    for bot, count in sorted(forfeits.items()):
        note(f"{bot} forfeited {counted(count, 'game')}. See why: arena logs {bot}")
