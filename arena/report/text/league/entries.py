"""A league's entries."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from arena.bots.entry import Entry, statuses
from arena.league.entries.submission import Submission, Submitted
from arena.report.text.blocks import Blocks, Note, TextTable, indented
from arena.report.text.matches.check import check_text
from arena.user_messages.text import one_line

_LINES_SHOWN = 5


def entries_text(entries: Sequence[Entry], entered_at: Mapping[str, str]) -> Blocks:
    if not entries:
        yield "No bots yet. Enter one with `arena submit`."
        return
    rows = [
        [each.label, status, each.kind, each.digest[:19], _local_time(entered_at.get(each.label)), each.note]
        for each, status in statuses(entries).items()
    ]
    yield TextTable(("Bot", "Status", "Kind", "Digest", "Entered", "Note"), rows, left=range(6))


def _local_time(at: str | None) -> str:
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}" if at else "-"


def submitted_text(source: str, submitted: Submitted) -> Blocks:
    entry, check = submitted.entry, submitted.check
    yield from map(Note, submitted.notes)
    if check:
        yield from check_text(source, check)
    if submitted.is_waiting:
        yield f"It is kept, but is not in play: {submitted.reason}."
        yield Note(f"To let it play: arena submit {submitted.name} --accept-late")
        return
    if entry is None:
        if submitted.is_superseded:
            yield f"It is left out: {submitted.reason}. To let it play, give a later --submitted-at."
        yield Note(f"{source} is not entered, and nothing is changed.")
        return
    if check is None:
        yield f"{entry.label} already has this content, so there is no new version. It is in play."
        return
    if submitted.commit:
        yield f"  commit      {submitted.commit}"
    if submitted.packages:
        yield f"  packages    {', '.join(submitted.packages)}"
    if replaced := submitted.replaced:
        yield f"It replaces {replaced.label}" + (
            f", which came from {submitted.replaced_source}. If that is another entrant's bot, bring it back "
            f"with `arena submit {replaced.label}`, and submit this one again with --name."
            if submitted.replaced_source
            else "."
        )
    if submitted.is_late:
        yield "It is marked late."
    if submitted.identical_to:
        yield f"It is identical to {', '.join(submitted.identical_to)}."
    yield f"Entered {entry.label} ({entry.digest[:19]}). Next: `arena run-league`."


def progress_line(done: int, total: int, submission: Submission, submitted: Submitted) -> str:
    return one_line(f"[{done}/{total}] {submission.shown_as}: {_outcome(submitted)}")


def bulk_text(submissions: Sequence[Submission], results: Sequence[Submitted]) -> Blocks:
    pairs = list(zip(submissions, results, strict=True))
    rows = [
        [one_line(sent.shown_as), each.entry.label if each.entry else each.name, _outcome(each)]
        for sent, each in pairs
    ]
    yield TextTable(("Source", "Bot", "Result"), rows, left=range(3))
    older = sum(each.is_superseded for each in results)
    refused = [
        (sent, each) for sent, each in pairs if each.reason and not (each.is_waiting or each.is_superseded)
    ]
    waiting_late = [(sent, each) for sent, each in pairs if each.is_waiting]
    for sent, each in pairs:
        for line in each.notes:
            yield one_line(f"{sent.shown_as}: {line}")
        if each.replaced and each.replaced_source:
            yield one_line(
                f"{sent.shown_as}: It replaces {each.replaced.label}, from {each.replaced_source}."
            )
    for sent, each in refused:
        yield one_line(f"{sent.shown_as} is refused: {each.reason}.")
        if last_lines := each.details.strip().splitlines()[-_LINES_SHOWN:]:
            yield indented("\n".join(last_lines))
    for sent, each in waiting_late:
        yield one_line(f"{sent.shown_as} is kept, but is not in play: {each.reason}.")
    if waiting_late:
        yield (
            f"To let one play: arena submit {waiting_late[0][1].name} --accept-late. "
            "If they were handed in on time, submit them again with --submitted-at TIME."
        )
    for names in sorted(
        {tuple(sorted([each.name, *each.identical_to])) for each in results if each.identical_to}
    ):
        yield f"Identical: {', '.join(names)}."
    if older:
        yield "An older submission is left out, since its entrant sent other work after it, or was retired."
    others = "".join(
        f", {count:,} {word}" for count, word in ((older, "older"), (len(waiting_late), "late")) if count
    )
    playing = len(pairs) - len(refused) - len(waiting_late) - older
    yield f"{playing:,} in play{others}, {len(refused):,} refused. Next: `arena run-league`."


def _outcome(submitted: Submitted) -> str:
    if submitted.is_superseded:
        return "older"
    outcome = "refused" if submitted.entry is None else "entered" if submitted.check else "unchanged"
    return "late" if submitted.is_waiting else f"{outcome}, late" if submitted.is_late else outcome
