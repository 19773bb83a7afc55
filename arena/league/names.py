"""What a bot or a league may be called."""

import re

from arena.user_messages.errors import InputError

# A name goes into file names, pages, tables and the label that picks a match's deals.
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


class BadNameError(InputError, ValueError):
    """It is a `ValueError` too, so that pydantic reports it with the key that holds the name."""


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadNameError(
            f"{name!r:.60} is not a valid name: use up to 40 letters (a to z), digits, - and _, "
            "starting with a letter or digit"
        )
    return name
