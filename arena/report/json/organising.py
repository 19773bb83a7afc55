"""The results of `run-league --dry-run` and `verify`."""

import math

from arena.documents.organising import DryRunDocument
from arena.documents.standings import VerifyDocument
from arena.league.schedule.estimate import Estimate
from arena.league.standings_documents import recounted_row
from arena.league.verify.verification import Verification


def dry_run_json(estimate: Estimate) -> DryRunDocument:
    plan = estimate.plan
    return DryRunDocument(
        boards=plan.setup.boards,
        missing_games=plan.missing_games,
        unfinished_matches=len(plan.unfinished_matches),
        jobs=estimate.jobs,
        estimated_seconds=round(estimate.seconds, 1),
        estimated_memory_mb=round(estimate.memory_mb),
        memory_limit_mb=estimate.memory_limit_mb if estimate.memory_limit_mb < math.inf else None,
        peak_memory_mb={bot: round(cost.memory_mb) for bot, cost in estimate.costs.items()},
        ladder=estimate.ladder,
    )


def verification_json(verification: Verification) -> VerifyDocument:
    return VerifyDocument.of(
        verification,
        verified=not verification.problems,
        hands_played=verification.hands,
        standings=list(map(recounted_row, verification.standings)),
    )
