"""Printing. Every string is shown as it is: no markup, emoji codes or escape codes are obeyed."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.records.json_lines import FORMAT_VERSION
from arena.text import printable

_UNLIMITED_WIDTH = 100_000


def say(text: str) -> None:
    """A result, on standard output."""
    print(printable(text))


def note(text: str) -> None:
    """Progress or a warning, on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def json_document(fields: Mapping[str, object]) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **fields}, indent=2) + "\n"


def say_json(fields: Mapping[str, object]) -> None:
    sys.stdout.write(json_document(fields))


def say_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], left: Sequence[int] = (0,)
) -> None:
    """The columns in `left` are text, and the rest are figures. A narrow terminal never cuts a figure."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="left" if place in left else "right", no_wrap=True)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(cell)) for cell in row))
    Console(width=_UNLIMITED_WIDTH).print(table)


def indented(text: str) -> str:
    return "\n".join(f"  | {line}" for line in printable(text).strip("\n").split("\n"))
