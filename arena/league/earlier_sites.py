"""Standings in `leaderboards/` that this league did not write, or wrote under another name."""

import logging
import shutil
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from arena.league.folder import ROUNDS, STANDINGS
from arena.league.opening import League
from arena.rules.deals import secret_hash
from arena.store.league_state import Event, history, league_state

_log = logging.getLogger(__name__)


class _Origin(BaseModel):
    """The fields of published standings that tell which league wrote them, and when."""

    secret_hash: str
    history: list[Event]
    matches: list[object]


def protect_earlier_sites(league: League) -> None:
    """Keep a copy of standings that the database cannot make again, and point out a site left behind."""
    # The files are read first, since the database may gain events and publish them meanwhile.
    sites = {path.parent: _origin(path) for path in sorted(league.published.parent.glob(f"*/{STANDINGS}"))}
    with league.database.reading() as session:
        own_hash, events = secret_hash(league_state(session).secret), history(session)
    for site, origin in sites.items():
        if origin is None:
            continue
        is_ours = origin.secret_hash == own_hash and origin.history == events[: len(origin.history)]
        if league.published.exists() and site.samefile(league.published):
            if origin.matches and not is_ours:
                _keep_a_copy(league, has_their_secret=origin.secret_hash == own_hash)
        elif is_ours and "." not in site.name:
            _log.warning(
                f"warning: {site} is this league's site under an earlier name, and is no longer updated; "
                f"the new one is {league.published}. Delete the old one when nobody needs it."
            )


def _keep_a_copy(league: League, has_their_secret: bool) -> None:
    site = league.published
    # No league's name has a dot, so no league publishes there.
    names = (site.with_name(f"{site.name}.old{number if number > 1 else ''}") for number in count(1))
    kept = next(path for path in names if not path.exists())
    # It is copied, since the organiser may keep files of their own there, such as a repository.
    shutil.copytree(site, kept, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    shutil.rmtree(site / ROUNDS, ignore_errors=True)
    cause = "another copy of their league" if has_their_secret else "a new league, with a new secret"
    _log.warning(
        f"warning: the standings in {site} did not come from {league.folder.database}, which is "
        f"{cause}. They are kept in {kept}. "
        f"To go on with them, restore their {league.folder.private.name} folder."
    )


def _origin(path: Path) -> _Origin | None:
    try:
        return _Origin.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
