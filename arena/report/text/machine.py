"""What `prune` freed, and what `doctor` found."""

from arena.documents.entries import PruneDocument
from arena.documents.organising import DoctorDocument
from arena.report.text.blocks import Blocks
from arena.user_messages.text import counted, one_line


def pruned_text(pruned: PruneDocument) -> Blocks:
    freed, kept = (f"{size / 2**20:,.1f} MB" for size in (pruned.freed_bytes, pruned.kept_bytes))
    if not pruned.pruned and not pruned.freed_bytes:
        yield f"There is nothing to free. The entries in play take {kept}."
        return
    if pruned.pruned:
        yield f"{counted(len(pruned.pruned), 'version')} out of play: {', '.join(pruned.pruned)}."
    yield f"{'Would free' if pruned.dry_run else 'Freed'} {freed}, leaving {kept}. No game is deleted."


def doctor_text(found: DoctorDocument) -> Blocks:
    for each in found.findings:
        yield f"{'ok' if each.works else 'FAILS':<7}{each.subject:<11}{one_line(each.detail)}"
    yield "The sandbox works." if found.works else "Mend what fails, and run `arena doctor` again."
