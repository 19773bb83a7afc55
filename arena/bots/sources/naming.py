"""What a user may type to name a bot outside a league, and turning it into a `Program`."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.bots.program import ImageProgram, Program
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.image_build import build_bot_image
from arena.bots.sandbox.images import find_image, vetted
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.manifest import build, local_program
from arena.bots.sources.snapshot import snapshot
from arena.errors import InputError

IMAGE_PREFIX = "docker://"
ATTACH = "attach"


def is_written_as_path(typed: str) -> bool:
    """A bare word is a name, even if a folder has that name too."""
    return not typed.startswith(IMAGE_PREFIX) and (
        "/" in typed or os.sep in typed or typed.endswith(".py") or typed in (".", "..")
    )


def written_as_path(path: Path) -> str:
    """How to name this file or folder as a `BOT`, in a shell."""
    typed = path.as_posix()
    return shlex.quote(typed if is_written_as_path(typed) else f"./{typed}")


def is_code(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and path.suffix == ".py")


def code_at(typed: str) -> Path:
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not path.exists():
        raise InputError(f"there is no file or folder {typed}")
    if not is_code(path):
        raise InputError(
            f"{typed} is not a Python file; put it in a folder with a bot.toml, and name the folder"
        )
    return path


def program_from_code(typed: str, sandbox: Sandbox | None, build_args: Sequence[str] = ()) -> Program:
    """Built and ready: as a local process, or with a `sandbox`, as an image."""
    path = code_at(typed)
    if sandbox is None:
        build(path, typed)
        return local_program(path)
    engine = find_engine()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "bot"
        snapshot(path, copy, sandbox.image_mb)
        return vetted(engine, build_bot_image(engine, copy, typed, build_args), typed, sandbox)


def program_from_image(typed: str, sandbox: Sandbox) -> ImageProgram:
    return find_image(find_engine(), typed.removeprefix(IMAGE_PREFIX), sandbox)
