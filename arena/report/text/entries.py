"""A league's entries."""

from collections.abc import Sequence

from arena.bots.entry import Entry
from arena.league.entries.submit import Submitted
from arena.report.json.entries import entries_json
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.report.text.check import check_text


def entries_text(entries: Sequence[Entry]) -> Blocks:
    if not entries:
        yield "No bots yet. Enter one with `arena submit`."
        return
    rows = [
        [str(each["bot"]), str(each["status"]), str(each["kind"]), str(each["digest"])[:19]]
        for each in entries_json(entries)
    ]
    yield TextTable(("Bot", "Status", "Kind", "Digest"), rows, left=range(4))


def submitted_text(source: str, submitted: Submitted) -> Blocks:
    entry, check = submitted.entry, submitted.check
    if check:
        yield from check_text(source, check)
    if entry is None:
        yield Note(f"{source} is not entered, and nothing is changed.")
    elif check is None:
        yield f"{entry.label} already has this content, so there is no new version. It is in play."
    else:
        yield f"Entered {entry.label} ({entry.digest[:19]}). Next: `arena run-league`."
