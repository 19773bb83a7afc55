"""The headings over the standings and the notes under them, for both the terminal and the site."""

from arena.league.settings import Settings
from arena.league.standings import LeagueTable
from arena.rules.ruleset import PRESETS
from arena.user_messages.text import counted

FIELD_RATE_NOTE = (
    "On a ladder a bot mostly meets its neighbours, so its win rate here is the one against the whole field "
    "that the ratings imply."
)
EXCUSED_NOTE = (
    "Opposite cells need not add up to 100%: when a bot forfeits, its opponents win that game, "
    "but it is left out of its partner's record."
)


def league_title(settings: Settings) -> str:
    return settings.title or f"League {settings.name}"


def rule_set_name(table: LeagueTable) -> str:
    unchanged = (name for name, rules in PRESETS.items() if rules == table.rules)
    return next(unchanged, f"adjusted {table.settings.rules.preset}")


def ladder_note(table: LeagueTable) -> str:
    return (
        f"Rating is TrueSkill's mu - 3 sigma, fitted to all the games of {counted(len(table.waves), 'wave')} "
        f"at once. {FIELD_RATE_NOTE}"
    )


def gauntlet_note(table: LeagueTable) -> str:
    return (
        f"Ranked by win rate against {', '.join(table.settings.gauntlet)}. "
        "The gauntlet's own bots have no rank. A draw is half a win."
    )


def voided_note(table: LeagueTable) -> str:
    note = "A voided game is a forfeit that the organiser ordered to be played again."
    if waiting := table.games_to_replay:
        return f"{note} The forfeit counts until then, as it still does in {counted(waiting, 'game')}."
    return f"{note} Only the new game counts."


def uneven_note(table: LeagueTable) -> str:
    lengths = [boards.total() for boards in table.totals.values()]
    return (
        f"Uneven: the matches have from {min(lengths):,} to {max(lengths):,} boards, "
        "so some opponents count for more than others."
    )
