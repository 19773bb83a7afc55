"""Rating the league, and writing `leaderboards/NAME/`. Nothing private goes there."""

from arena.files import write_whole
from arena.league.opening import League
from arena.league.table import LeagueTable, read_table, store_ratings
from arena.report.leaderboard import leaderboard_csv, leaderboard_json, leaderboard_markdown
from arena.report.terminal import json_document


def publish(league: League) -> LeagueTable:
    with league.database.reading() as session:
        table = read_table(session, league.settings)
    store_ratings(league, table)
    files = {
        "leaderboard.json": json_document(leaderboard_json(table, crosstable=True)),
        "leaderboard.csv": leaderboard_csv(table),
        "leaderboard.md": leaderboard_markdown(table),
        "crosstable.csv": leaderboard_csv(table, crosstable=True),
        "crosstable.md": leaderboard_markdown(table, crosstable=True),
    }
    for name, text in files.items():
        write_whole(league.published / name, text)
    return table
