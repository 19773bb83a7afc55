"""What to start for a bot, as plain data that can be sent to a worker."""

import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Literal, TypeAlias

from arena.bots.options import Options, read_settings, written

Transport: TypeAlias = Literal["grpc", "stdio"]


@dataclass(frozen=True, slots=True)
class LogOptions:
    """A folder in which to keep each process's output and, with `trace`, its messages."""

    folder: Path
    trace: bool = False


@dataclass(frozen=True, slots=True)
class LocalProgram:
    """A process with no sandbox."""

    command: tuple[str, ...]
    folder: Path | None = None
    env: dict[str, str] = field(default_factory=dict)
    transport: Transport = "grpc"
    options: Options = field(default_factory=dict)
    logs: LogOptions | None = None
    is_reference: bool = False
    """Whether it is a reference bot. If one cannot start, the arena is to blame."""
    advice: str = ""
    """The likely cause, and its fix, if it does not start."""
    digest: str = ""
    """A hash of an author's own files, which changes when they are edited. An entry's label does that job."""


@dataclass(frozen=True, slots=True)
class ImageProgram:
    """A container in the sandbox. If the engine lacks the image, it is loaded from `archive`."""

    image_id: str
    transport: Transport = "grpc"
    archive: Path | None = None
    options: Options = field(default_factory=dict)
    logs: LogOptions | None = None
    command: tuple[str, ...] = ()
    """What to run in `/bot`, in place of the image's own command."""
    env: dict[str, str] = field(default_factory=dict)
    advice: str = ""
    digest: str = ""


@dataclass(frozen=True, slots=True)
class AttachedProgram:
    """A bot that its author starts by hand. Port 0 is any free one."""

    listen: str = "127.0.0.1:0"
    logs: LogOptions | None = None
    options: ClassVar[Options] = {}
    advice: ClassVar[str] = ""
    digest: ClassVar[str] = ""


Program: TypeAlias = LocalProgram | ImageProgram | AttachedProgram
NamedProgram: TypeAlias = tuple[str, Program]
"""A bot's label, and its program."""


def runnable(command: tuple[str, ...], folder: Path | None) -> tuple[str, ...]:
    """A bot's command, as this machine must be given it to start it in `folder`."""
    first = command[0]
    if first in ("python", "python3"):  # The arena's own interpreter has the SDK.
        first = sys.executable
    elif sys.platform == "win32":
        # Windows looks for a program from the parent's folder, and of the endings it tries only .exe.
        first = str(folder / first) if folder and Path(first).name != first else first
        first = shutil.which(first) or first
    return (first, *command[1:])


def options_in_label(label: str, declared: Options) -> list[str]:
    """The flags that `with_options` wrote into this label, for those options that are `declared`."""
    found = re.search(r"\[(\w+=.*)\]$", label)
    typed: list[str] = []
    is_in_text = False
    for piece in found[1].split(",") if found else ():
        if (name := piece.partition("=")[0]) in declared and name != piece:
            typed.append(piece)
            is_in_text = isinstance(declared[name], str)
        elif is_in_text:  # A text may have commas of its own.
            typed[-1] += f",{piece}"
    return typed


def with_options(label: str, program: Program, typed: Sequence[str]) -> NamedProgram:
    """A bot with options set by flags such as `depth=4`, and a label that shows them: `mybot[depth=4]`."""
    values = read_settings(program.options, typed, label)
    if not values or isinstance(program, AttachedProgram):
        return label, program
    settings = ",".join(f"{name}={written(value)}" for name, value in sorted(values.items()))
    return f"{label}[{settings}]", replace(program, options={**program.options, **values})
