"""The results of `run-league --dry-run`, `void`, `verify`, `prune` and `doctor`."""

import math
from collections.abc import Sequence

from arena.bots.sandbox.doctor import Finding
from arena.documents.entries import PruneDocument
from arena.documents.organising import DoctorDocument, DryRunDocument, LadderEstimate, VoidDocument
from arena.documents.standings import VerifyDocument
from arena.league.entries.prune import Pruned
from arena.league.schedule.estimate import Estimate
from arena.league.standings_documents import recounted_row
from arena.league.verify.verification import Verification
from arena.league.voids import Void


def dry_run_json(estimate: Estimate) -> DryRunDocument:
    plan, ladder = estimate.plan, estimate.ladder
    return DryRunDocument(
        boards=plan.setup.boards,
        missing_games=plan.missing_games,
        unfinished_matches=len(plan.unfinished_matches),
        jobs=estimate.jobs,
        estimated_seconds=round(estimate.seconds, 1),
        estimated_memory_mb=round(estimate.memory_mb),
        memory_limit_mb=estimate.memory_limit_mb if estimate.memory_limit_mb < math.inf else None,
        peak_memory_mb={bot: round(cost.memory_mb) for bot, cost in estimate.costs.items()},
        ladder=LadderEstimate.of(ladder, estimated_seconds=round(ladder.seconds, 1)) if ladder else None,
    )


def void_json(void: Void) -> VoidDocument:
    return VoidDocument.of(void, voided=len(void.game_ids), not_voided=void.left)


def verification_json(verification: Verification) -> VerifyDocument:
    return VerifyDocument.of(
        verification,
        verified=not verification.problems,
        hands_played=verification.hands,
        standings=list(map(recounted_row, verification.standings)),
    )


def pruned_json(pruned: Pruned, dry_run: bool) -> PruneDocument:
    return PruneDocument.of(pruned, pruned=[entry.label for entry in pruned.entries], dry_run=dry_run)


def doctor_json(findings: Sequence[Finding]) -> DoctorDocument:
    return DoctorDocument.of(works=all(each.works for each in findings), findings=findings)
