"""What the organiser is told while a league plays."""

import math
from collections.abc import Mapping
from pathlib import Path

from arena.documents.organising import VoidDocument
from arena.league.schedule.estimate import Estimate
from arena.league.schedule.plan import Plan
from arena.league.voids import left_in_words
from arena.report.figures import duration
from arena.report.text.blocks import Blocks, Note
from arena.user_messages.text import counted


def warnings_text(plan: Plan) -> Blocks:
    for warning in plan.warnings:
        yield Note(f"warning: {warning}")


def start_text(plan: Plan) -> Blocks:
    yield Note(f"Playing {_missing(plan)}." if plan.missing_games else _nothing_missing(plan))


def interruption_text(stored: int, round_name: str | None = None) -> Blocks:
    command = f"arena run-league --round {round_name}" if round_name else "arena run-league"
    yield Note(f"Interrupted, with {counted(stored, 'game')} stored. `{command}` goes on from there.")


def end_text(seconds: float, published: Path, forfeits: Mapping[str, int]) -> Blocks:
    yield Note(f"Played them in {duration(seconds)}. The standings are in {published}.")
    for bot, count in sorted(forfeits.items()):
        yield Note(f"{bot} forfeited {counted(count, 'game')}. See why: arena logs {bot}")


def void_text(void: VoidDocument) -> Blocks:
    yield (
        f"Voided {counted(void.voided, 'game')} that {void.bot} forfeited. "
        "Each counts until `arena run-league` has played it again."
    )
    if left := left_in_words(void.not_voided):
        yield f"Not voided: {left}."
    if void.rounds:
        yield f"Closed rounds do not change: {', '.join(void.rounds)}."


def dry_run_text(estimate: Estimate) -> Blocks:
    plan = estimate.plan
    if plan.missing_games:
        yield (
            f"{_missing(plan).capitalize()} to play: about {duration(estimate.seconds)} "
            f"with {counted(estimate.jobs, 'job')}."
        )
        bot, largest = max(estimate.costs.items(), key=lambda item: item[1].memory_mb)
        limit = f", of the {estimate.memory_limit_mb:,.0f} MB allowed" * (estimate.memory_limit_mb < math.inf)
        yield (
            f"The bots would use up to {estimate.memory_mb:,.0f} MB{limit}. "
            f"The largest is {bot}, at {largest.memory_mb:,.0f} MB a process."
        )
        if ladder := estimate.ladder:
            how = (
                'This league has games, so start one with pairing = "ladder": '
                "arena -C NEW init --from DIR --pairing ladder"
                if ladder.needs_new_league
                else 'For that, set pairing = "ladder" in league.toml.'
            )
            yield (
                f"A ladder of {counted(ladder.boards_each, 'board')} each would rank these bots with "
                f"{counted(ladder.games, 'game')}, in about {duration(ladder.estimated_seconds)}. {how}"
            )
    else:
        yield _nothing_missing(plan)


def _missing(plan: Plan) -> str:
    if plan.later_games:
        return f"about {counted(plan.missing_games, 'game')} in waves"
    matches = counted(len(plan.unfinished_matches), "match", "matches")
    return f"{counted(plan.missing_games, 'game')} in {matches}"


def _nothing_missing(plan: Plan) -> str:
    boards = counted(plan.setup.boards, "board")
    if plan.setup.settings.is_ladder:
        return f"Nothing to play: the ladder has its {boards} each. A larger --boards-each extends it."
    return f"Nothing to play: every match has its {boards}. A larger --boards extends the league."
