"""Finding the file that starts a Python bot which names no `command`, and how to start it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from arena.bots.sources.listing import code_in, is_python, levels_of
from arena.user_messages.errors import InputError

MAIN_FILES = ("bot.py", "main.py")

_IN_ITS_OWN_FOLDER = (
    "import os, runpy, sys; sys.argv[:] = [os.path.abspath(sys.argv[1])]; "
    "os.chdir(os.path.dirname(sys.argv[0])); runpy.run_path(sys.argv[0], run_name='__main__')"
)


def main_script(folder: Path) -> Path:
    """The highest `bot.py` or `main.py` at or below this folder, or else the highest Python file."""
    highest: list[Path] = []
    for level in levels_of(folder, str(folder)):
        scripts = [path for path in level if is_python(path) and path.is_file() and path.name[0] != "."]
        if named := [path for path in scripts if path.name in MAIN_FILES]:
            return _the_only(named, folder)
        highest = highest or scripts
    if not highest:
        raise InputError(f"{folder} has no Python file, and so needs a bot.toml with the bot's `command`")
    return _the_only([path for path in highest if path.name.lower() in MAIN_FILES] or highest, folder)


def starting_command(folder: Path, script: Path) -> list[str]:
    """The command for a script. One in `src/` starts there, unless its paths are written from the top."""
    name = script.relative_to(folder).as_posix()
    name = f"./{name}" if name.startswith("-") else name
    if script.parent == folder or _has_paths_from(folder, script):
        return ["python", name]
    return ["python", "-c", _IN_ITS_OWN_FOLDER, name]


def _has_paths_from(top: Path, script: Path) -> bool:
    code = code_in(filter(is_python, script.parent.iterdir()))
    only_at_top = (path.name for path in top.iterdir() if not (script.parent / path.name).exists())
    names = b"|".join(re.escape(os.fsencode(name)) for name in only_at_top)
    goes_up = re.search(rb"""["']\.\.["'/]""", code)
    return bool(re.search(rb"""["'](\./)?(%s)["'/]""" % names, code) and not goes_up)


def _the_only(scripts: Sequence[Path], folder: Path) -> Path:
    if len(scripts) == 1:
        return scripts[0]
    names = sorted(path.relative_to(folder).as_posix() for path in scripts)
    rename = "" if scripts[0].name.lower() in MAIN_FILES else "rename the one that starts it to bot.py, or "
    raise InputError(
        f"in {folder}, any of {', '.join(names[:5])} could be the bot; "
        f'{rename}add a bot.toml with a line such as command = ["python", "{names[0]}"]'
    )
