"""A bot's check, and its submission."""

from collections.abc import Mapping, Sequence

from arena.bots.entry import Entry
from arena.documents.document import Version
from arena.documents.entries import (
    BotsDocument,
    BulkDocument,
    BulkResult,
    CheckDocument,
    CheckProblem,
    NotedEntry,
    SubmitDocument,
)
from arena.league.entries.submission import Submission, Submitted
from arena.league.standings_documents import listed_entries
from arena.matches.check import CheckReport
from arena.report.positions import describe_position
from arena.user_messages.errors import ArenaError
from arena.user_messages.text import one_line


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


def submitted_json(source: str, submitted: Submitted) -> SubmitDocument:
    entry = submitted.entry
    return SubmitDocument.of(
        entered=entry is not None,
        **dict(Version.of(entry, bot=entry.label)) if entry else {},
        reason=submitted.reason,
        output=submitted.details,
        late=submitted.is_late,
        replaces=submitted.replaced and submitted.replaced.label,
        replaced_source=submitted.replaced_source,
        identical_to=submitted.identical_to,
        commit=submitted.commit,
        packages=submitted.packages,
        notes=submitted.notes,
        check=submitted.check and check_json(source, submitted.check),
    )


def unread_json(error: ArenaError) -> SubmitDocument:
    """A submission that could not be read or built, and so was never checked."""
    return submitted_json("", Submitted("", reason=one_line(str(error)), details=error.details))


def bulk_json(submissions: Sequence[Submission], results: Sequence[Submitted]) -> BulkDocument:
    return BulkDocument(
        results=[
            BulkResult.of(
                source=sent.source, **{"name": each.name} | submitted_json(sent.source, each).json_fields()
            )
            for sent, each in zip(submissions, results, strict=True)
        ]
    )


def bots_json(entries: Sequence[Entry], entered_at: Mapping[str, str]) -> BotsDocument:
    return BotsDocument(
        entries=[
            NotedEntry.of(listed, entry, entered_at=entered_at.get(entry.label))
            for listed, entry in zip(listed_entries(entries), entries, strict=True)
        ]
    )
