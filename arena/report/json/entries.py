"""A bot's check, its submission, and a league's list of entries."""

from collections.abc import Sequence

from arena.bots.entry import Entry, statuses
from arena.errors import ArenaError
from arena.league.entries.submission import Submission, Submitted
from arena.matches.check import CheckReport
from arena.report.positions import describe_position
from arena.text import one_line


def check_json(bot: str, report: CheckReport) -> dict[str, object]:
    problem = report.problem
    singly, batched = (report.move_times[key] for key in (False, True))
    return {
        "bot": bot,
        "passed": problem is None,
        "questions": dict(report.questions),
        "start_ms": round(1000 * report.start_seconds, 3),
        "single_move_ms": round(1000 * singly.seconds / max(1, singly.turns), 3),
        "batched_move_ms": round(1000 * batched.seconds / max(1, batched.turns), 3),
        "slowest_move_ms": round(1000 * max(singly.slowest, batched.slowest), 3),
        "max_tables": report.max_tables,
        "repeatable": report.repeatable,
        "keeps_the_clock": None if problem else report.too_slow is None,
        "peak_memory_mb": report.cost and round(report.cost.memory_mb),
        "problem": problem
        and {
            "kind": problem.failure.kind,
            "reason": problem.failure.reason,
            "rule_set": problem.rules_name,
            "exercise": problem.exercise,
            "position": problem.view and describe_position(problem.view),
            "output": problem.failure.output,
        },
    }


def entries_json(entries: Sequence[Entry]) -> list[dict[str, object]]:
    return [
        {
            "bot": entry.label,
            "name": entry.name,
            "version": entry.version,
            "status": status,
            "kind": entry.kind,
            "digest": entry.digest,
        }
        for entry, status in statuses(entries).items()
    ]


def submitted_json(source: str, submitted: Submitted) -> dict[str, object]:
    entry, check = submitted.entry, submitted.check
    fields = (
        {"bot": entry.label, "name": entry.name, "version": entry.version, "digest": entry.digest}
        if entry
        else {}
    )
    return {
        "entered": entry is not None,
        **fields,
        "reason": submitted.reason,
        "output": submitted.details,
        "late": submitted.is_late,
        "replaces": submitted.replaced and submitted.replaced.label,
        "replaced_source": submitted.replaced_source,
        "identical_to": list(submitted.identical_to),
        "commit": submitted.commit,
        "packages": list(submitted.packages),
        "notes": list(submitted.notes),
        "check": check and check_json(source, check),
    }


def unread_json(error: ArenaError) -> dict[str, object]:
    """A submission that could not be read or built, and so was never checked."""
    return submitted_json("", Submitted("", reason=one_line(str(error)), details=error.details))


def bulk_json(submissions: Sequence[Submission], results: Sequence[Submitted]) -> dict[str, object]:
    return {
        "results": [
            {"source": sent.source, "name": submitted.name, **submitted_json(sent.source, submitted)}
            for sent, submitted in zip(submissions, results, strict=True)
        ]
    }
