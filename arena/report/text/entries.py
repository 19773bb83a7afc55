"""A league's entries."""

from collections.abc import Sequence

from arena.cli.terminal import note, say, say_json, say_table
from arena.league.entries.submit import Submitted
from arena.report.text.check import check_json, say_check
from arena.store.tables import Entry


def entries_json(entries: Sequence[Entry]) -> list[dict[str, object]]:
    newest = {entry.name: entry for entry in entries}
    return [
        {
            "bot": entry.label,
            "name": entry.name,
            "version": entry.version,
            "status": "replaced"
            if newest[entry.name] is not entry
            else "retired"
            if entry.retired
            else "playing",
            "kind": entry.kind,
            "digest": entry.digest,
        }
        for entry in entries
    ]


def say_entries(entries: Sequence[Entry]) -> None:
    if not entries:
        say("No bots yet. Enter one with `arena submit`.")
        return
    rows = (
        [str(each["bot"]), str(each["status"]), str(each["kind"]), str(each["digest"])[:19]]
        for each in entries_json(entries)
    )
    say_table(("Bot", "Status", "Kind", "Digest"), rows, left=range(4))


def say_submitted(source: str, submitted: Submitted, as_json: bool) -> None:
    entry, check = submitted.entry, submitted.check
    if as_json:
        fields = (
            {"bot": entry.label, "name": entry.name, "version": entry.version, "digest": entry.digest}
            if entry
            else {}
        )
        say_json({"entered": entry is not None, **fields, "check": check and check_json(source, check)})
        return
    if check:
        say_check(source, check)
    if entry is None:
        note(f"{source} is not entered, and nothing is changed.")
    elif check is None:
        say(f"{entry.label} already has this content, so there is no new version. It is in play.")
    else:
        say(f"Entered {entry.label} ({entry.digest[:19]}). Next: `arena run-league`.")
