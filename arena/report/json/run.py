"""The estimate of a league's run."""

import math

from arena.league.schedule.estimate import Estimate
from arena.league.voids import Void


def estimate_json(estimate: Estimate) -> dict[str, object]:
    plan = estimate.plan
    return {
        "boards": plan.boards,
        "missing_games": plan.missing_games,
        "unfinished_matches": len(plan.unfinished_matches),
        "jobs": estimate.jobs,
        "estimated_seconds": round(estimate.seconds, 1),
        "estimated_memory_mb": round(estimate.memory_mb),
        "memory_limit_mb": estimate.memory_limit_mb if estimate.memory_limit_mb < math.inf else None,
        "peak_memory_mb": {bot: round(cost.memory_mb) for bot, cost in estimate.costs.items()},
    }


def void_json(void: Void) -> dict[str, object]:
    return {
        "bot": void.bot,
        "reason": void.reason,
        "voided": len(void.game_ids),
        "game_ids": void.game_ids,
        "not_voided": void.left,
    }
