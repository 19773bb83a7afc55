"""The standings and the crosstable as CSV."""

import csv
import io

from arena.league.standings import LeagueTable
from arena.league.standings_documents import crosstable_cells, leaderboard_json

_FIELDS = (
    "rank,bot,name,version,digest,rating,mu,sigma,"
    "games,wins,draws,losses,win_rate,interval_low,interval_high,too_close_to_next,faults"
)
_CROSSTABLE_FIELDS = "bot,opponent,games,wins,draws,losses,win_rate,interval_low,interval_high,too_close"


def leaderboard_csv(table: LeagueTable, crosstable: bool = False) -> str:
    # Nothing needs escaping: no name can begin with a character that a spreadsheet takes for a formula.
    rows = crosstable_cells(table.standings) if crosstable else leaderboard_json(table).standings
    text = io.StringIO()
    writer = csv.DictWriter(
        text,
        (_CROSSTABLE_FIELDS if crosstable else _FIELDS).split(","),
        lineterminator="\n",
        extrasaction="ignore",
    )
    writer.writeheader()
    for row in (each.json_fields() for each in rows):
        row["interval_low"], row["interval_high"] = row.pop("interval")
        writer.writerow(
            {key: str(value).lower() if isinstance(value, bool) else value for key, value in row.items()}
        )
    return text.getvalue()
