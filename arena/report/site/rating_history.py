"""A bot's rating over time, through all of its versions."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.league.rounds import ClosedRound
from arena.league.standings import LeagueTable
from arena.user_messages.text import counted


class PastRating(NamedTuple):
    bot: str
    """The version that had it."""
    step: int
    """Its place in time: the number of its round or its wave."""
    when: str
    rating: float


def rating_history(
    table: LeagueTable, rounds: Sequence[ClosedRound], versions: Sequence[str]
) -> list[PastRating]:
    """The ratings of these versions, oldest first: at each wave of a ladder or else each round, and now."""
    if table.settings.gauntlet:
        return []
    if table.is_ladder:
        past = [
            PastRating(bot, wave.number, _after(wave.games_before), wave.ratings[bot].rating)
            for bot in versions
            for wave in table.waves
            if bot in wave.ratings
        ]
        now = len(table.waves) + 1, _after(table.games)
    else:
        past = [
            PastRating(place.bot, step, each.name, place.skill.rating)
            for step, each in enumerate(rounds)
            for place in each.places.values()
            if place.rank and place.bot in versions
        ]
        now = len(rounds), "now"
    return past + [
        PastRating(each.bot, *now, each.skill.rating) for each in table.ranked if each.bot in versions
    ]


def _after(games: int) -> str:
    return f"after {counted(games, 'game')} in the league"
