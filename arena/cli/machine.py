"""Commands about this machine: its container engine, and its disk."""

from typing import Annotated

import typer

from arena.bots.images.runtimes import build_python_base
from arena.bots.sandbox.doctor import examine
from arena.bots.sandbox.engine import find_engine
from arena.cli import options
from arena.cli.terminal import show_document
from arena.documents.organising import DoctorDocument
from arena.league.entries.prune import prune as prune_league
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.report.text.machine import doctor_text, pruned_text


def doctor(folder: Folder, format_: options.Format = "table") -> None:
    _, settings = folder.read_settings()
    findings = list(examine(settings.sandbox, settings.runtimes))
    found = DoctorDocument(works=all(each.works for each in findings), findings=findings)
    show_document(format_, found, doctor_text(found))
    if not found.works:
        raise typer.Exit(1)


def prune(
    folder: Folder,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be freed.")] = False,
    format_: options.Format = "table",
) -> None:
    """Their games stay."""
    with open_league(folder) as league:
        pruned = prune_league(league, dry_run)
    show_document(format_, pruned, pruned_text(pruned))


def base_image(
    platform: Annotated[
        str | None,
        typer.Option(metavar="OS/ARCH", help="The league's, such as linux/amd64. [default: yours]"),
    ] = None,
) -> None:
    print(f"Built. Begin your Dockerfile with: FROM {build_python_base(find_engine(), platform)}")
