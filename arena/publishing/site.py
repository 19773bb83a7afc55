"""Rating the league, and writing `leaderboards/NAME/`. Nothing private goes there."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock

from arena.analysis.bot_report import LeagueAnalysis
from arena.files.writing import FileText, write_whole
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.rounds import closed_rounds, round_table
from arena.league.standings import LeagueTable, rated
from arena.league.standings_documents import published_standings
from arena.publishing.overwriting import require_own_site
from arena.report.csv_files import leaderboard_csv
from arena.report.site.pages import GENERATED_FILES, Site
from arena.report.text.league.leaderboard import leaderboard_markdown
from arena.store.database import Reading
from arena.store.league_state import league_state
from arena.store.rounds import ClosedRound

_Makers: TypeAlias = Mapping[str, Callable[[], FileText]]


def publish(league: League) -> LeagueTable:
    with publishing_lock(league), rated(league) as (session, table):
        for _ in write_one_by_one(league, session, table):
            pass
    return table


@contextmanager
def republishing(league: League) -> Iterator[None]:
    """Wrap a change to the league. If it has a site, that is checked before and written again after."""
    require_own_site(league)
    yield
    if league.published.exists():
        publish(league)


def publishing_lock(league: League) -> FileLock:
    """Without it, of two processes that publish at once, the one with the older standings could be last."""
    return FileLock(league.folder.private / "publishing.lock")


def write_one_by_one(league: League, session: Reading, table: LeagueTable) -> Iterator[None]:
    """Write the standings and the site, and yield after each file.

    A closed round's table is written again only to add the secret.
    """
    require_own_site(league)
    secret = league_state(session).revealed_secret
    for closed in closed_rounds(session):
        if secret or not (league.published_round(closed.name) / STANDINGS).exists():
            yield from _write(
                league.published_round(closed.name),
                standings_files(session, round_table(session, table.settings, closed), closed),
            )
    yield from _write(league.published, standings_files(session, table))
    site = Site(table, LeagueAnalysis(session, table), closed_rounds(session), secret).files()
    yield from _write(league.published, site)
    generated = {path for pattern in GENERATED_FILES for path in league.published.glob(pattern)}
    for stale in generated - {league.published / name for name in site}:
        stale.unlink(missing_ok=True)


def standings_files(session: Reading, table: LeagueTable, closed: ClosedRound | None = None) -> _Makers:
    """The table in each of its formats."""
    files: dict[str, Callable[[], FileText]] = {
        "leaderboard.csv": lambda: leaderboard_csv(table),
        "leaderboard.md": lambda: leaderboard_markdown(table),
        "crosstable.csv": lambda: leaderboard_csv(table, crosstable=True),
        "crosstable.md": lambda: leaderboard_markdown(table, crosstable=True),
        STANDINGS: lambda: published_standings(session, table, closed).json_pieces(),
    }
    if table.is_ladder:
        del files["crosstable.md"]  # Most pairs never meet, so it would be a vast grid of blanks.
    return files


def _write(folder: Path, files: _Makers) -> Iterator[None]:
    for name, make in files.items():
        write_whole(folder / name, make())
        yield
