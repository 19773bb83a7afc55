"""The server's templates, laid over those of the static site."""

import re
from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from arena.report.figures import duration
from arena.report.site.pages import bot_page, site_templates
from arena.user_messages.text import one_line, printable

_ISO_TIME = re.compile(r"\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?[+-]\d\d:\d\d")


def served_templates() -> Environment:
    templates = site_templates(PackageLoader("arena.server.web"))
    templates.globals |= {
        "more_pages": [("games", "Games"), ("search", "Search"), ("me", "My bot")],
        "rules_page": "rules",
        "is_served": True,
        "is_live": True,
    }
    templates.filters |= {
        "bot_page": bot_page,
        "duration": duration,
        "moment": _moment,
        "one_line": one_line,
        "printable": printable,
        "sentence": _sentence,
    }
    return templates


def _moment(time: float | datetime) -> Markup:
    """A time, or seconds since 1970, which `times.js` shows in the reader's zone."""
    utc = time.astimezone(UTC) if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)
    return Markup('<time datetime="{}">{} UTC</time>').format(
        utc.isoformat(timespec="seconds"), f"{utc:%Y-%m-%d %H:%M}"
    )


def _sentence(reason: str) -> Markup:
    """Give an error's message a capital letter and a full stop, and its times in the reader's zone."""
    first = reason.partition(" ")[0]
    is_plain_word = first.isalpha() and first.islower()
    text = (reason[0].upper() + reason[1:] if is_plain_word else reason) + "." * reason[-1:].isalnum()
    return Markup(_ISO_TIME.sub(_as_moment, str(escape(text))))


def _as_moment(found: re.Match[str]) -> str:
    try:
        return _moment(datetime.fromisoformat(found[0]))
    except (ValueError, OverflowError):  # A bot or a visitor wrote it.
        return found[0]
