"""What `prune` freed, and what `doctor` found."""

from collections.abc import Sequence

from arena.bots.sandbox.doctor import Finding
from arena.documents.entries import PruneDocument
from arena.documents.organising import DoctorDocument
from arena.league.entries.prune import Pruned


def pruned_json(pruned: Pruned, dry_run: bool) -> PruneDocument:
    return PruneDocument.of(pruned, pruned=[entry.label for entry in pruned.entries], dry_run=dry_run)


def doctor_json(findings: Sequence[Finding]) -> DoctorDocument:
    return DoctorDocument.of(works=all(each.works for each in findings), findings=findings)
