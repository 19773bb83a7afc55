"""The ratings as they were last published. Rating a million games again takes many seconds."""

from collections.abc import Mapping

from sqlmodel import delete, select

from arena.ratings.skill import Skill
from arena.store.database import Reading, Writing
from arena.store.tables import LeagueRow, RatingRow


def stored_ratings(session: Reading, fingerprint: str) -> dict[str, Skill] | None:
    """Each bot's skill, if the ratings were made from the games that have this fingerprint."""
    if session.exec(select(LeagueRow.rated_games)).one() != fingerprint:
        return None
    return {row.bot: Skill(row.mu, row.sigma) for row in session.exec(select(RatingRow))}


def store_ratings(session: Writing, skills: Mapping[str, Skill], fingerprint: str) -> None:
    session.exec(delete(RatingRow))
    session.add_all(RatingRow(bot=bot, mu=skill.mu, sigma=skill.sigma) for bot, skill in skills.items())
    session.get_one(LeagueRow, 1).rated_games = fingerprint
