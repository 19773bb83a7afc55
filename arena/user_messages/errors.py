"""The failures that a user is told about in one message, each with its exit status."""

import errno
from collections.abc import Iterable

BAD_PATH_ERRORS = (
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.EEXIST,
    errno.EACCES,
    errno.ENAMETOOLONG,
    errno.ELOOP,
)
"""The kinds of `OSError` that a wrong path causes. Any other is the machine's."""


class ArenaError(Exception):
    """Names a cause and a fix. `details` is further text, such as a compiler's output."""

    exit_status = 3

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details


class RejectedError(ArenaError):
    """The request was understood, and the answer is no."""

    exit_status = 1


class InputError(ArenaError):
    """A setting, name, path or file is wrong."""

    exit_status = 2


class MachineError(ArenaError):
    """The arena, the container engine or the machine failed. No bot is to blame."""

    exit_status = 3


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest right word, or else the choices."""
    import difflib  # Here, since every bot process imports this module.

    choices = list(known)
    if nearest := difflib.get_close_matches(wrong.lower(), choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    if not choices:
        return "there are none yet"
    return "choose from " + ", ".join(choices[:12]) + (", ..." if len(choices) > 12 else "")
