"""What the text reports are made of. The command line prints them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from arena.text import printable


class TextTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Sequence[int] = (0,)
    """The columns that hold text. The rest hold figures, and line up on the right."""


class Note(NamedTuple):
    """A warning or a hint, for standard error."""

    text: str


class Pause(NamedTuple):
    """A line after which the reader presses Enter to go on."""

    text: str


Blocks: TypeAlias = Iterator[str | TextTable | Note | Pause]
"""A report. Each string is one or more lines of its result, for standard output."""


def indented(text: str) -> str:
    return "\n".join(f"  | {line}" for line in printable(text).strip("\n").split("\n"))
