"""What a table says of itself, in a terminal and on the site alike."""

from arena.league.standings import LeagueTable

EXCUSED_NOTE = (
    "Opposite cells need not add up to 100%: when a bot forfeits, its opponents win that game, "
    "but it is left out of its partner's record."
)


def gauntlet_note(table: LeagueTable) -> str:
    return (
        f"Ranked by win rate against {', '.join(table.settings.gauntlet)}. "
        "The gauntlet's own bots have no rank. A draw is half a win."
    )


def uneven_note(table: LeagueTable) -> str:
    lengths = [boards.total() for boards in table.totals.values()]
    return (
        f"Uneven: the matches have from {min(lengths):,} to {max(lengths):,} boards, "
        "so some opponents count for more than others."
    )
