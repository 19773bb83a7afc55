"""Rating the league, and writing `leaderboards/NAME/`. Nothing private goes there."""

from arena.cli.terminal import json_document
from arena.files import write_whole
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.standings import LeagueTable, read_table, store_ratings
from arena.league.verify.proof import read_proof
from arena.report.site.pages import write_site
from arena.report.text.leaderboard import leaderboard_csv, leaderboard_json, leaderboard_markdown
from arena.report.text.verify import proof_json
from arena.store.hashes import store_hashes


def publish(league: League) -> LeagueTable:
    with league.database.writing() as session:
        store_hashes(session)
    with league.database.reading() as session:
        table, proof = read_table(session, league.settings), read_proof(session, league.settings)
    store_ratings(league, table)
    files = {
        STANDINGS: json_document(leaderboard_json(table, crosstable=True) | proof_json(proof)),
        "leaderboard.csv": leaderboard_csv(table),
        "leaderboard.md": leaderboard_markdown(table),
        "crosstable.csv": leaderboard_csv(table, crosstable=True),
        "crosstable.md": leaderboard_markdown(table, crosstable=True),
    }
    for name, text in files.items():
        write_whole(league.published / name, text)
    write_site(league, table)
    return table
