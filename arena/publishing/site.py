"""Rating the league, and writing `leaderboards/NAME/`. Nothing private goes there."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from arena.analysis.bot_report import LeagueAnalysis
from arena.files.writing import write_whole
from arena.league.folder import ROUNDS, STANDINGS
from arena.league.opening import League
from arena.league.rounds import closed_rounds, round_results, round_table
from arena.league.standings import LeagueTable, rated
from arena.league.standings_documents import published_standings
from arena.publishing.overwriting import require_own_site
from arena.report.csv_files import leaderboard_csv
from arena.report.site.pages import GENERATED_FILES, site_files
from arena.report.text.league.leaderboard import leaderboard_markdown
from arena.store.database import Reading
from arena.store.league_state import league_state
from arena.store.rounds import StoredRound


def publish(league: League) -> LeagueTable:
    with publishing_lock(league), rated(league) as (session, table):
        write_published(league, session, table)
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


def write_published(
    league: League, session: Reading, table: LeagueTable, analysis: LeagueAnalysis | None = None
) -> None:
    """Write the standings and the site. A caller that has analysed this table already passes `analysis`."""
    require_own_site(league)
    secret = write_standings(session, table, league.published)
    analysis = analysis or LeagueAnalysis(session, table)
    write_site(league.published, site_files(table, analysis, round_results(session), secret))


def write_standings(session: Reading, table: LeagueTable, folder: Path) -> str | None:
    """Write the table and each closed round's, and return the secret if it is revealed.

    A round's table is written again only to add the secret.
    """
    secret = league_state(session).revealed_secret
    for closed in closed_rounds(session):
        if secret or not (folder / ROUNDS / closed.name / STANDINGS).exists():
            then = round_table(session, table.settings, closed)
            _write_table(session, folder / ROUNDS / closed.name, then, closed)
    _write_table(session, folder, table, None)
    return secret


def _write_table(session: Reading, folder: Path, table: LeagueTable, closed: StoredRound | None) -> None:
    files = {
        "leaderboard.csv": leaderboard_csv(table),
        "leaderboard.md": leaderboard_markdown(table),
        "crosstable.csv": leaderboard_csv(table, crosstable=True),
        "crosstable.md": leaderboard_markdown(table, crosstable=True),
        STANDINGS: published_standings(session, table, closed).json_text(),
    }
    for name, text in files.items():
        write_whole(folder / name, text)


def write_site(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Write the pages, and remove those of bots that have left."""
    written = set()
    for name, text in files:
        write_whole(folder / name, text)
        written.add(folder / name)
    for stale in {path for pattern in GENERATED_FILES for path in folder.glob(pattern)} - written:
        stale.unlink(missing_ok=True)
