"""The estimate of a league's run."""

from arena.league.schedule.estimate import Estimate


def estimate_json(estimate: Estimate) -> dict[str, object]:
    plan = estimate.plan
    return {
        "boards": plan.boards,
        "missing_games": plan.missing_games,
        "unfinished_matches": len(plan.missing),
        "jobs": estimate.jobs,
        "estimated_seconds": round(estimate.seconds, 1),
    }
