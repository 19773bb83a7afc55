"""A submission's result, and the league's entries."""

from collections.abc import Mapping, Sequence

from arena.bots.entry import Entry
from arena.documents.document import Version
from arena.documents.entries import (
    BotsDocument,
    BulkDocument,
    BulkResult,
    NotedEntry,
    SubmitDocument,
)
from arena.league.entries.submission import Submission, Submitted
from arena.league.standings_documents import listed_entries
from arena.report.json.check import check_json
from arena.user_messages.errors import ArenaError
from arena.user_messages.text import one_line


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
