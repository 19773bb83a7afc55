"""A bot's rating over time, through all of its versions."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.league.rounds import RoundResult
from arena.league.standings import LeagueTable
from arena.ratings.skill import Skill
from arena.user_messages.text import counted


class PastRating(NamedTuple):
    bot: str
    """The version that had it."""
    step: int
    """Its place in time: the number of its round or its wave."""
    when: str
    rating: float


def rating_history(
    table: LeagueTable, rounds: Sequence[RoundResult], versions: Sequence[str]
) -> list[PastRating]:
    """The ratings of these versions, oldest first: at each wave of a ladder or else each round, and now."""
    if table.settings.gauntlet:
        return []
    if table.is_ladder:
        return [
            PastRating(
                bot, each.wave, f"after {counted(each.games_before, 'game')} in the league", each.skill.rating
            )
            for bot in versions
            for each in table.rating_history(bot)
        ]
    past = [
        PastRating(place.bot, step, each.name, Skill(place.mu, place.sigma).rating)
        for step, each in enumerate(rounds)
        for place in each.places.values()
        if place.rank and place.bot in versions
    ]
    now = [
        PastRating(each.bot, len(rounds), "now", each.skill.rating)
        for each in table.ranked
        if each.bot in versions
    ]
    return past + now
