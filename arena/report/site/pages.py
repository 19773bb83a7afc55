from arena.league.opening import League
from arena.league.table import LeagueTable


def write_site(league: League, table: LeagueTable) -> None:
    pass
