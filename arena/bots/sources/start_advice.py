"""Common mistakes that keep a bot from starting, in words to add to the system's own complaint."""

import contextlib
import json
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from arena.bots.sources.listing import is_ordinary_file, levels_of
from arena.user_messages.errors import InputError
from arena.user_messages.text import printable

_SDK_IMPORTS = {"arena", "google", "grpc"}
_LFS_HEADER = b"version https://git-lfs.github.com/spec/"
_LFS_POINTER_BYTES = range(100, 1024)


def advice_for(folder: Path, command: Sequence[str]) -> str:
    """The likely cause and its fix, should the bot in this folder fail, or "" if none is seen."""
    return start_advice(folder, command) or lfs_advice(folder)


def lfs_advice(folder: Path) -> str:
    """Name the files that Git LFS has left as pointers, as it does in a zip from a repository's page."""
    pointers = []
    with contextlib.suppress(OSError, InputError):
        for path in chain.from_iterable(levels_of(folder, "")):
            is_small = is_ordinary_file(path) and path.stat().st_size in _LFS_POINTER_BYTES
            if is_small and path.read_bytes().startswith(_LFS_HEADER):
                pointers.append(path.relative_to(folder).as_posix())
    if not pointers:
        return ""
    return printable(
        f"Git LFS has left a pointer in place of the real {', '.join(sorted(pointers)[:5])}; "
        "run `git lfs pull` in your own copy, and send a zip of that folder"
    )


def start_advice(folder: Path, command: Sequence[str]) -> str:
    """The likely cause and its fix, should this command fail in this folder, or "" if none is seen."""
    first, *rest = command
    try:
        return _about_the_program(folder, first, rest) or _about_modules(folder, command)
    except OSError:
        return ""


def _about_the_program(folder: Path, first: str, rest: Sequence[str]) -> str:
    if not (folder / first).is_file():
        if len(words := first.split()) > 1:
            return f"in bot.toml, write each word apart: {json.dumps([*words, *rest])}"
        if first not in ("sh", "bash") or not rest or not (folder / rest[0]).is_file():
            return ""
        first = rest[0]
    elif "/" not in first:
        fixed = ["python", first] if first.endswith(".py") else [f"./{first}"]
        return f"a bare name is looked for on the PATH, so in bot.toml write {json.dumps([*fixed, *rest])}"
    if not (folder / first).resolve().is_relative_to(folder.resolve()):
        return ""
    with (folder / first).open("rb") as file:
        line = file.readline(256)
    if line.endswith(b"\r\n") and b"\0" not in line:
        return f"{first} has Windows line ends (CRLF); save it with LF"
    if line.startswith(b"\xef\xbb\xbf#!"):
        return f"{first} starts with a byte-order mark; save it as UTF-8 without one"
    return ""


def _about_modules(folder: Path, command: Sequence[str]) -> str:
    script = next((word for word in command if word.endswith(".py")), None)
    beside = (folder / script).parent if script else folder
    if not beside.resolve().is_relative_to(folder.resolve()):
        return ""
    taken = sys.stdlib_module_names | _SDK_IMPORTS
    hiding = sorted(
        path.name
        for path in beside.iterdir()
        if path.stem in taken and (path.suffix == ".py" or (path / "__init__.py").is_file())
    )
    if not hiding or not (script or command[0].startswith("python")):
        return ""
    return f"the bot's own {', '.join(hiding)} hides the Python module of the same name; rename it"
