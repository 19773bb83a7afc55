"""The entry point: the options before the command, and how a failure reaches the user."""

import errno
import gc
import io
import logging
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.commands import LazyCommands
from arena.matches.interruption import interrupt_on
from arena.user_messages.errors import BAD_PATH_ERRORS, ArenaError, InputError, MachineError
from arena.user_messages.text import one_line, printable

_INTERRUPTED = 130

app = typer.Typer(
    cls=LazyCommands, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)


@app.callback(invoke_without_command=True)
def arena(
    context: typer.Context,
    folder: Annotated[Path, typer.Option("-C", metavar="DIR", help="The league's folder.")] = Path(),
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Spades Arena: play, compare and rank Spades programs.

    A BOT is a reference bot (random, greedy, careful, tactician, searcher, learner), an entry (ada, ada@2),
    your own code (./bot.py, ./mybot/), an image (docker://IMAGE), or attach.
    """
    context.obj = folder
    if version:
        from importlib.metadata import version as installed

        print(f"spades-arena {installed('spades-arena')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    # Importing SQLAlchemy makes a great many objects and hardly any garbage.
    gc.set_threshold(50_000)
    # SIGINT too, since a script's background job starts with it ignored, and could then not be interrupted.
    interrupt_on(signal.SIGINT, signal.SIGTERM)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", newline="\n")
    _print_notices()
    try:
        status = app(standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
        try:
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
    except typer.TyperException as error:
        status = _report(InputError(error.format_message()))
    except ArenaError as error:
        status = _report(error)
    except BrokenPipeError:
        _discard_output()
        status = 0
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        if error.errno == errno.ENOSPC and error.filename2:  # A copy: it is the second file that has no room.
            problem = f"{error.filename2}: {error.strerror}; free some space, and run this again"
        status = _report(InputError(problem) if error.errno in BAD_PATH_ERRORS else MachineError(problem))
    except Exception as error:
        status = _report(
            MachineError(f"the arena has a bug; please report this: {error!r}", traceback.format_exc())
        )
    gc.freeze()  # Or Python walks them all once more on its way out.
    sys.exit(status)


def _discard_output() -> None:
    """The reader, such as `head`, is done."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_notices() -> None:
    """Print what the lower layers log: warnings always, and progress only to a terminal."""
    logger = logging.getLogger("arena")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO if sys.stderr and sys.stderr.isatty() else logging.WARNING)


def _report(error: ArenaError) -> int:
    if error.details:
        print(printable(error.details.rstrip()), file=sys.stderr)
    print(f"error: {one_line(str(error))}", file=sys.stderr)
    return error.exit_status
