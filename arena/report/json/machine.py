"""What `prune` freed, and what `doctor` found."""

from collections.abc import Sequence

from arena.bots.sandbox.doctor import Finding
from arena.league.entries.prune import Pruned


def pruned_json(pruned: Pruned, dry_run: bool) -> dict[str, object]:
    return {
        "pruned": [entry.label for entry in pruned.entries],
        "freed_bytes": pruned.freed_bytes,
        "kept_bytes": pruned.kept_bytes,
        "dry_run": dry_run,
    }


def doctor_json(findings: Sequence[Finding]) -> dict[str, object]:
    return {
        "works": all(each.works for each in findings),
        "findings": [
            {"subject": each.subject, "works": each.works, "detail": each.detail} for each in findings
        ],
    }
