"""Freeing the files of versions that are out of play. Their games stay."""

import contextlib
import shutil
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from arena.bots.images.engine_images import remove_images
from arena.bots.images.shared_files import LIST_SUFFIX, SHARED
from arena.bots.images.stored_image import IMAGE_FILE, StoredImage, stored_name
from arena.bots.sandbox.engine import find_engine
from arena.bots.sources.entry_files import shared_layers
from arena.documents.entries import PruneDocument
from arena.league.course.latest_submission import waiting_receipts
from arena.league.folder import Folder
from arena.league.opening import League, is_locked
from arena.league.rounds import unfinished_round
from arena.store.database import Reading
from arena.store.entries import all_entries, playing_entries, set_pruned
from arena.store.submissions import all_receipts
from arena.user_messages.errors import InputError, MachineError

_IN_PROGRESS = "in-progress"
_SUBMITTING = "submitting.lock"
_PRUNING = "pruning.lock"


@contextlib.contextmanager
def in_progress(entry_folder: Path) -> Iterator[None]:
    """Keep `prune` away while a submission, which may be counting on any shared file, fills this folder."""
    with FileLock(entry_folder / _SUBMITTING):
        (entry_folder / _IN_PROGRESS).touch()  # It stays if the arena is killed.
        if (entry_folder.parent / _PRUNING).exists():
            with FileLock(entry_folder.parent / _PRUNING):
                pass
        yield
        (entry_folder / _IN_PROGRESS).unlink()
    (entry_folder / _SUBMITTING).unlink(missing_ok=True)


def pruning_lock(folder: Folder) -> FileLock:
    """While this is held, nobody else deletes a bot's files or an upload, and no submission begins."""
    folder.bots_folder.mkdir(exist_ok=True)
    return FileLock(folder.bots_folder / _PRUNING)


def prune(league: League, dry_run: bool = False) -> PruneDocument:
    """Free each replaced or retired version's files, and the shared ones that nothing else needs."""
    bots_folder = league.folder.bots_folder
    with league.running(), pruning_lock(league.folder):
        folders = [path for path in bots_folder.iterdir() if path.is_dir() and path.name != SHARED]
        if any(is_locked(folder / _SUBMITTING) for folder in folders):
            raise InputError("a bot is being submitted to this league; prune when that has ended")
        with league.database.writing() as session:
            needed = _needed(session)
            entries = [each for each in all_entries(session) if each.kind != "reference" and not each.pruned]
            spare = [each for each in entries if each.location not in needed]
            locations = {each.location for each in spare}
            gone = [
                folder
                for folder in folders
                if folder.name not in needed
                and (folder.name in locations or (folder / _IN_PROGRESS).exists())
            ]
            if not dry_run:
                set_pruned(session, locations)
                for folder in gone:  # So that the next prune finishes the work, if this one is cut short.
                    (folder / _IN_PROGRESS).touch()
        staying = [folder for folder in folders if folder not in gone]
        names = {name for image in _images(gone) for name in image.names}
        names |= {stored_name(each.digest) for each in spare if each.kind == "image"}
        names -= {name for image in _images(staying) for name in image.names}
        names -= {stored_name(each.digest) for each in entries if each.location in needed}
        gone += _unused_shared_files(bots_folder / SHARED, staying)
        before, kept = _size(bots_folder, without=()), _size(bots_folder, without=set(gone))
        if not dry_run:
            _remove(gone, sorted(names))
    labels = [each.label for each in spare]
    return PruneDocument(pruned=labels, freed_bytes=before - kept, kept_bytes=kept, dry_run=dry_run)


def _needed(session: Reading) -> set[str]:
    """The folders of the entries in play, of an unfinished round's, and of late bots that are waiting."""
    unfinished = unfinished_round(session)
    fixed = [each for each in all_entries(session) if unfinished and each.label in unfinished.bots]
    late = [each.late_entry for each in waiting_receipts(all_receipts(session)).values() if each.late_entry]
    return {each.location for each in (*playing_entries(session).values(), *fixed, *late)}


def _images(folders: Sequence[Path]) -> list[StoredImage]:
    return [StoredImage.read(folder / IMAGE_FILE) for folder in folders if (folder / IMAGE_FILE).exists()]


def _unused_shared_files(shared: Path, folders: Sequence[Path]) -> list[Path]:
    used = {layer.name for folder in folders for layer in shared_layers(folder)}

    def is_used(file: Path) -> bool:
        return used.issuperset(file.read_text().split() if file.suffix == LIST_SUFFIX else [file.name])

    return [file for file in shared.glob("*") if not is_used(file)]


def _size(folder: Path, without: Collection[Path]) -> int:
    """The bytes of a folder's files, but for these files and folders. Hard links to one file count once."""
    files = (each for each in folder.rglob("*") if not each.is_dir())
    found = (file.lstat() for file in files if not any(each in without for each in (file, *file.parents)))
    return sum({status.st_ino: status.st_size for status in found}.values())


def _remove(paths: Sequence[Path], images: Sequence[str]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    if images:
        with contextlib.suppress(MachineError):  # With no engine, there is nothing in one to free.
            remove_images(find_engine(), *images)
