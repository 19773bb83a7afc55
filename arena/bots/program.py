"""What to start for a bot, as plain data that can be sent to a worker."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from arena.bots.options import Options

Transport: TypeAlias = Literal["grpc", "stdio"]


@dataclass(frozen=True, slots=True)
class LocalProgram:
    """A process with no sandbox."""

    command: tuple[str, ...]
    folder: Path | None = None
    env: dict[str, str] = field(default_factory=dict)
    transport: Transport = "grpc"
    options: Options = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ImageProgram:
    """A container in the sandbox. If the engine lacks the image, it is loaded from `archive`."""

    image_id: str
    transport: Transport = "grpc"
    archive: Path | None = None
    options: Options = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class AttachedProgram:
    """A bot that its author starts by hand. Port 0 is any free one."""

    listen: str = "127.0.0.1:0"


Program: TypeAlias = LocalProgram | ImageProgram | AttachedProgram


def with_own_python(command: tuple[str, ...]) -> tuple[str, ...]:
    """`python` means the arena's interpreter, which has the SDK."""
    return (sys.executable, *command[1:]) if command[0] == "python" else command
