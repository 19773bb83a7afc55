"""Printing. Every string is shown as it is: no markup, emoji codes or escape codes are obeyed."""

import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, ParamSpec

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.report.text.blocks import Block, Blocks, Note, Pause, TextTable
from arena.user_messages.text import printable

if TYPE_CHECKING:
    from arena.documents.document import JsonObject

_UNLIMITED_WIDTH = 100_000
_Result = ParamSpec("_Result")


def say(text: str) -> None:
    """Print a result, on standard output."""
    print(printable(text))


def note(text: str) -> None:
    """Print progress or a warning, on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def say_json(document: "JsonObject") -> None:
    sys.stdout.write(document.json_text())


def show(blocks: Iterable[Block]) -> None:
    """Print a report. It stops at a pause if the reader types q."""
    for block in blocks:
        match block:
            case str():
                say(block)
            case Note(text):
                note(text)
            case TextTable():
                _say_table(block)
            case Pause(text):
                # On a terminal, the reader's Enter ends the line.
                end = " " if sys.stdin.isatty() and sys.stdout.isatty() else "\n"
                print(printable(text), end=end, flush=True)
                if sys.stdin.readline().strip().lower() == "q":
                    return


def show_document(format_: str, document: "JsonObject", text: Iterable[Block]) -> None:
    """Print a document or else its text, as `--format` asks."""
    if format_ == "json":
        say_json(document)
    else:
        show(text)


def show_either(
    format_: str,
    as_json: Callable[_Result, "JsonObject"],
    as_text: Callable[_Result, Blocks],
    *result: _Result.args,
    **named: _Result.kwargs,
) -> None:
    """Print a result in the `--format` that was asked for. Only that form is made."""
    if format_ == "json":
        say_json(as_json(*result, **named))
    else:
        show(as_text(*result, **named))


def _say_table(given: TextTable) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(given.headings):
        justify: Literal["left", "right"] = "left" if place in given.left else "right"
        table.add_column(Text(printable(heading)), justify=justify, no_wrap=True)
    for row in given.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    # At the terminal's own width, a figure could be cut.
    Console(width=_UNLIMITED_WIDTH).print(table)
