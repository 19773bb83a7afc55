"""What the text reports are made of. The command line prints them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from arena.user_messages.text import printable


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


Block: TypeAlias = str | TextTable | Note | Pause
Blocks: TypeAlias = Iterator[Block]
"""A report. Each string is one or more lines of its result, for standard output."""


def indented(text: str) -> str:
    return "\n".join(f"  | {line}" for line in printable(text).strip("\n").split("\n"))


def plain_text(blocks: Blocks) -> str:
    """A report as the text of a file. Its notes and pauses are for a terminal, and are left out."""
    parts = [_aligned(each) if isinstance(each, TextTable) else each for each in blocks]
    return printable("\n".join(each for each in parts if isinstance(each, str))).rstrip() + "\n"


def _aligned(table: TextTable) -> str:
    widths = [max(map(len, column)) for column in zip(table.headings, *table.rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place in table.left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in (table.headings, ["-" * width for width in widths], *table.rows)
    )
