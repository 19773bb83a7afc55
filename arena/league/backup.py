"""Copying a league while it is played or served."""

import contextlib
import shutil
from pathlib import Path

from arena.errors import InputError
from arena.league.entries.prune import pruning_lock
from arena.league.folder import Folder
from arena.league.opening import League


def back_up(league: League, target: Path) -> None:
    """Make `target` a league folder that holds one moment of this league. It appears whole or not at all.

    The site is left out, since the next run or server writes it again.
    """
    source = league.folder
    if target.exists():
        raise InputError(f"{target} already exists; name a new folder for the backup")
    if any(target.resolve().is_relative_to(each.resolve()) for each in (source.private, league.published)):
        raise InputError(f"{target} is among the league's own files; name a folder outside them")
    draft = Folder(target.with_name(f".{target.name}.draft"))
    shutil.rmtree(draft.path, ignore_errors=True)
    try:
        draft.make_private()
        shutil.copy2(source.settings_file, draft.settings_file)
        with pruning_lock(source):
            # The database is first: every file that it names is whole by then, and the lock keeps it there.
            league.database.copy_to(draft.database)
            for each in (source.uploads, source.kept_bots, source.logs):
                _copy_what_lasts(each, draft.private / each.name)
        draft.path.rename(target)
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)


def _copy_what_lasts(source: Path, target: Path) -> None:
    """Copy a file or a folder. The scratch files of a submission in progress may go as they are copied."""
    with contextlib.suppress(FileNotFoundError):
        if source.is_symlink() or not source.is_dir():
            shutil.copy2(source, target, follow_symlinks=False)
            return
        target.mkdir()
        for child in source.iterdir():
            _copy_what_lasts(child, target / child.name)
        shutil.copymode(source, target)
