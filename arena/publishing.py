"""Rating the league, and writing `leaderboards/NAME/`. Nothing private goes there."""

from arena.analysis.bot_report import LeagueAnalysis
from arena.files import write_whole
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.standings import LeagueTable, read_table
from arena.league.verify.proof import read_proof
from arena.report.json.document import json_document
from arena.report.json.standings import leaderboard_json, proof_json
from arena.report.site.pages import BOT_PAGES, site_files
from arena.report.standings_csv import leaderboard_csv
from arena.report.text.leaderboard import leaderboard_markdown
from arena.store.matches import store_hashes
from arena.store.ratings import store_ratings


def publish(league: League) -> LeagueTable:
    with league.database.writing() as session:
        store_hashes(session)
    with league.database.reading() as session:
        table, proof = read_table(session, league.settings), read_proof(session, league.settings)
    with league.database.writing() as session:
        store_ratings(session, {each.bot: each.skill for each in table.standings}, table.rated_games)
    files = {
        STANDINGS: json_document(leaderboard_json(table, crosstable=True) | proof_json(proof)),
        "leaderboard.csv": leaderboard_csv(table),
        "leaderboard.md": leaderboard_markdown(table),
        "crosstable.csv": leaderboard_csv(table, crosstable=True),
        "crosstable.md": leaderboard_markdown(table, crosstable=True),
    }
    for name, text in files.items():
        write_whole(league.published / name, text)
    _write_site(league, table)
    return table


def _write_site(league: League, table: LeagueTable) -> None:
    written = set()
    with league.database.reading() as session:
        for name, text in site_files(table, LeagueAnalysis(session, table)):
            write_whole(league.published / name, text)
            written.add(league.published / name)
    for page in set((league.published / BOT_PAGES).glob("*.html")) - written:
        page.unlink()
