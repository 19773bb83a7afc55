"""What to start for a bot, as plain data that can be sent to a worker."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from arena.bots.options import Options, read_settings, written

Transport: TypeAlias = Literal["grpc", "stdio"]


@dataclass(frozen=True, slots=True)
class Logs:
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
    logs: Logs | None = None
    is_reference: bool = False
    """It comes with the arena, which is to blame if it cannot start."""


@dataclass(frozen=True, slots=True)
class ImageProgram:
    """A container in the sandbox. If the engine lacks the image, it is loaded from `archive`."""

    image_id: str
    transport: Transport = "grpc"
    archive: Path | None = None
    options: Options = field(default_factory=dict)
    logs: Logs | None = None


@dataclass(frozen=True, slots=True)
class AttachedProgram:
    """A bot that its author starts by hand. Port 0 is any free one."""

    listen: str = "127.0.0.1:0"
    logs: Logs | None = None


Program: TypeAlias = LocalProgram | ImageProgram | AttachedProgram
NamedProgram: TypeAlias = tuple[str, Program]
"""A bot's label, and its program."""


def with_own_python(command: tuple[str, ...]) -> tuple[str, ...]:
    """`python` means the arena's interpreter, which has the SDK."""
    return (sys.executable, *command[1:]) if command[0] == "python" else command


def options_of(program: Program) -> Options:
    return {} if isinstance(program, AttachedProgram) else program.options


def with_options(label: str, program: Program, typed: Sequence[str]) -> NamedProgram:
    """A bot with options set by flags such as `depth=4`, and a label that shows them: `mybot[depth=4]`."""
    values = read_settings(options_of(program), typed, label)
    if not values or isinstance(program, AttachedProgram):
        return label, program
    settings = ",".join(f"{name}={written(value)}" for name, value in sorted(values.items()))
    return f"{label}[{settings}]", replace(program, options={**program.options, **values})
