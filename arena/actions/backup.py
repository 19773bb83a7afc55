"""Copying a league while it is played or served."""

import contextlib
import logging
import shutil
from pathlib import Path

from arena.actions.upload_queue import settle_uploads
from arena.bots.running.cleanup import Owner
from arena.league.entries.prune import pruning_lock
from arena.league.folder import Folder
from arena.league.opening import League
from arena.user_messages.errors import ArenaError, InputError

_log = logging.getLogger(__name__)


def back_up(league: League, target: Path) -> None:
    """Make `target` a league folder that holds one moment of this league. It appears whole or not at all.

    The site is left out, since the next run or server writes it again.
    """
    source = league.folder
    _require_new(target)
    if any(target.resolve().is_relative_to(each.resolve()) for each in (source.private, league.published)):
        raise InputError(f"{target} is among the league's own files; name a folder outside them")
    try:
        settle_uploads(league)
    except ArenaError as error:  # A backup is needed most when the machine is failing.
        _log.warning(f"warning: {error}. The backup holds the queue as it is")
    # The draft is this league's own, so under its lock only a killed backup can have left one.
    draft = Folder(target.with_name(f".{target.name}.{Owner.of_league(source.path).league}.draft"))
    with pruning_lock(source):
        _require_new(target)
        shutil.rmtree(draft.path, ignore_errors=True)
        try:
            draft.make_private()
            shutil.copy2(source.settings_file, draft.settings_file)
            # The database is first: every file that it names is whole by then, and the lock keeps it there.
            league.database.copy_to(draft.database)
            for each in (source.uploads, source.bots_folder, source.logs, source.peoples_games):
                _copy_if_present(each, draft.private / each.name)
            _require_new(target)
            draft.path.rename(target)
        finally:
            shutil.rmtree(draft.path, ignore_errors=True)


def _require_new(target: Path) -> None:
    if target.exists():
        raise InputError(f"{target} already exists; name a new folder for the backup")


def _copy_if_present(source: Path, target: Path) -> None:
    """Copy a file or a folder. The scratch files of a submission in progress may go as they are copied."""
    with contextlib.suppress(FileNotFoundError):
        if source.is_symlink() or not source.is_dir():
            shutil.copy2(source, target, follow_symlinks=False)
            return
        target.mkdir()
        for child in source.iterdir():
            _copy_if_present(child, target / child.name)
        shutil.copymode(source, target)
