"""The server's templates, laid over those of the static site."""

from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader

from arena.report.figures import duration
from arena.report.site.pages import bot_page, site_templates


def served_templates() -> Environment:
    templates = site_templates(PackageLoader("arena.server.web"))
    templates.globals |= {
        "more_pages": [("games", "Games"), ("rules", "Rules"), ("me", "My bot")],
        "has_game_search": True,
        "is_live": True,
    }
    templates.filters |= {
        "bot_page": bot_page,
        "duration": duration,
        "moment": _moment,
        "sentence": _sentence,
    }
    return templates


def _moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _sentence(reason: str) -> str:
    """Give an error's message a capital letter and a full stop."""
    first = reason.partition(" ")[0]
    is_plain_word = first.isalpha() and first.islower()
    return (reason[0].upper() + reason[1:] if is_plain_word else reason) + "." * reason[-1:].isalnum()
