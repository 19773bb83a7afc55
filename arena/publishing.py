"""Rating the league, and writing `leaderboards/NAME/`. Nothing private goes there."""

from pathlib import Path

from arena.analysis.bot_report import LeagueAnalysis
from arena.files import write_whole
from arena.league.earlier_sites import protect_earlier_sites
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.rounds import closed_rounds, round_results, round_table
from arena.league.standings import LeagueTable, read_table
from arena.league.verify.proof import Proof, read_proof, round_proof
from arena.report.json.document import json_document
from arena.report.json.standings import leaderboard_json, proof_json
from arena.report.site.pages import GENERATED_FILES, site_files
from arena.report.standings_csv import leaderboard_csv
from arena.report.text.league.leaderboard import leaderboard_markdown
from arena.store.matches import store_hashes
from arena.store.ratings import store_ratings


def publish(league: League) -> LeagueTable:
    protect_earlier_sites(league)
    with league.database.writing() as session:
        store_hashes(session)
    with league.database.reading() as session:
        table, proof = read_table(session, league.settings), read_proof(session, league.settings)
    with league.database.writing() as session:
        store_ratings(session, {each.bot: each.skill for each in table.standings}, table.rated_games)
    _write_rounds(league, proof)
    _write_standings(league.published, table, proof)
    _write_site(league, table, proof.secret)
    return table


def _write_rounds(league: League, proof: Proof) -> None:
    """A closed round never changes, so it is written again only to add the secret."""
    with league.database.reading() as session:
        for closed in closed_rounds(session):
            folder = league.published_round(closed.name)
            if proof.secret or not (folder / STANDINGS).exists():
                table = round_table(session, league.settings, closed)
                _write_standings(folder, table, round_proof(session, table, closed))


def _write_standings(folder: Path, table: LeagueTable, proof: Proof) -> None:
    files = {
        "leaderboard.csv": leaderboard_csv(table),
        "leaderboard.md": leaderboard_markdown(table),
        "crosstable.csv": leaderboard_csv(table, crosstable=True),
        "crosstable.md": leaderboard_markdown(table, crosstable=True),
        STANDINGS: json_document(leaderboard_json(table, crosstable=True) | proof_json(proof)),
    }
    for name, text in files.items():
        write_whole(folder / name, text)


def _write_site(league: League, table: LeagueTable, secret: str | None) -> None:
    written = set()
    with league.database.reading() as session:
        for name, text in site_files(table, LeagueAnalysis(session, table), round_results(session), secret):
            write_whole(league.published / name, text)
            written.add(league.published / name)
    for stale in {path for pattern in GENERATED_FILES for path in league.published.glob(pattern)} - written:
        stale.unlink()
