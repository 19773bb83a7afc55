"""What `prune` freed, and what `doctor` found."""

from collections.abc import Sequence

from arena.bots.sandbox.doctor import Finding
from arena.league.entries.prune import Pruned
from arena.report.text.blocks import Blocks
from arena.user_messages.text import counted, one_line


def pruned_text(pruned: Pruned, dry_run: bool) -> Blocks:
    freed, kept = (f"{size / 2**20:,.1f} MB" for size in (pruned.freed_bytes, pruned.kept_bytes))
    if not pruned.entries and not pruned.freed_bytes:
        yield f"There is nothing to free. The entries in play take {kept}."
        return
    if pruned.entries:
        labels = ", ".join(each.label for each in pruned.entries)
        yield f"{counted(len(pruned.entries), 'version')} out of play: {labels}."
    yield f"{'Would free' if dry_run else 'Freed'} {freed}, leaving {kept}. No game is deleted."


def doctor_text(findings: Sequence[Finding]) -> Blocks:
    for each in findings:
        yield f"{'ok' if each.works else 'FAILS':<7}{each.subject:<11}{one_line(each.detail)}"
    works = all(each.works for each in findings)
    yield "The sandbox works." if works else "Mend what fails, and run `arena doctor` again."
