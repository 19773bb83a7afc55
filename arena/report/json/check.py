"""The result of a bot's check."""

from arena.documents.entries import (
    CheckDocument,
    CheckProblem,
)
from arena.matches.check import CheckReport
from arena.report.positions import describe_position


def check_json(bot: str, report: CheckReport) -> CheckDocument:
    problem = report.problem
    singly, batched = (report.move_times[key] for key in (False, True))
    return CheckDocument.of(
        report,
        bot=bot,
        passed=problem is None,
        start_ms=round(1000 * report.start_seconds, 3),
        single_move_ms=round(1000 * singly.seconds / max(1, singly.turns), 3),
        batched_move_ms=round(1000 * batched.seconds / max(1, batched.turns), 3),
        slowest_move_ms=round(1000 * max(singly.slowest, batched.slowest), 3),
        keeps_the_clock=None if problem else report.too_slow is None,
        peak_memory_mb=report.cost and round(report.cost.memory_mb),
        problem=problem
        and CheckProblem.of(
            problem.failure,
            rule_set=problem.rules_name,
            exercise=problem.exercise,
            position=problem.view and describe_position(problem.view),
        ),
    )
