"""Finding the bot among what was sent, and telling its language."""

import os
import re
from pathlib import Path

from arena.bots.sources.archives import ARCHIVE_ENDINGS
from arena.bots.sources.kits import KITS, language_named
from arena.bots.sources.listing import (
    code_in,
    is_litter,
    is_ordinary_file,
    is_python,
    is_tooling,
    levels_of,
)
from arena.bots.sources.main_script import MAIN_FILES
from arena.bots.sources.manifest import DOCKERFILE, MANIFEST, WITHOUT_DOCKERFILE, Manifest
from arena.bots.sources.requirements_file import REQUIREMENTS
from arena.user_messages.errors import InputError

_SIGNS = {
    "go": "go.mod",
    "rust": "Cargo.toml",
    "java": "pom.xml",
    "typescript": "package.json",
    "python": "*.py",
    "cpp": "Makefile",
}


def find_bot(folder: Path, shown_as: str, dockerfiles: bool = False) -> Path:
    """Find the bot's folder at or below this one, or else the one archive that may hold it."""
    levels = []
    marks = {MANIFEST, *MAIN_FILES, *([DOCKERFILE] if dockerfiles else [])}
    for level in levels_of(folder, shown_as):
        levels.append(level)
        if found := sorted({path.parent for path in level if path.name in marks}):
            bot = _the_only(found, folder, shown_as)
            says_how_to_start = any((bot / name).exists() for name in marks - {*MAIN_FILES})
            return bot if says_how_to_start else _with_what_it_uses(bot, folder, shown_as)
    files = [path for level in levels for path in level if is_ordinary_file(path)]
    for level in levels:
        if found := sorted({path.parent for path in level if is_python(path)}):
            return _with_what_it_uses(_the_only(found, folder, shown_as), folder, shown_as)
    if archives := [path for path in files if path.name.lower().endswith(ARCHIVE_ENDINGS)]:
        return _the_only(archives, folder, shown_as)
    fix = f"add a {MANIFEST} with its `command` (`arena new-bot` writes one), or a bot.py"
    if notebook := next((path for path in files if path.suffix == ".ipynb"), None):
        fix = f"copy the code of {notebook.name} into a plain file called bot.py"
    if any(path.name == DOCKERFILE for path in files):
        fix = f"{fix}; {WITHOUT_DOCKERFILE}"
    if near := next((path for path in files if path.name.lower().startswith((MANIFEST, "bot.py"))), None):
        fix = f"rename {near.name} to {MANIFEST if 'toml' in near.name.lower() else 'bot.py'}"
    raise InputError(f"{shown_as} has no {MANIFEST} and no Python file; {fix}")


def language_of(folder: Path, manifest: Manifest) -> str | None:
    """The kit's language that a bot is in, going by its commands and then by its files."""
    if (named := language_named(manifest.runtime or "")) in KITS:
        return named
    for tool in (manifest.command[0], *manifest.build[:1]):
        if language := next((name for name, kit in KITS.items() if tool in kit.tools), None):
            return language
    by_files = next((name for name, sign in _SIGNS.items() if any(folder.glob(sign))), None)
    # A shell script, or a program that is compiled already, needs no more than any runtime has.
    is_own = manifest.command[0] in ("sh", "bash") or (folder / manifest.command[0].split()[0]).exists()
    return by_files or ("python" if is_own else None)


def left_outside(bot: Path, top: Path) -> list[Path]:
    """What `top` holds outside the bot's folder, apart from litter and editors' files."""
    on_the_way = [each for each in (bot, *bot.parents) if top in each.parents]
    beside = (path for each in on_the_way for path in sorted(each.parent.iterdir()) if path != each)
    return [path for path in beside if not (is_litter(path.name) or is_tooling(path))]


def _with_what_it_uses(scripts: Path, top: Path, shown_as: str) -> Path:
    """The lowest folder that holds these scripts, their requirements, and each file that they name."""
    if not (outside := left_outside(scripts, top)):
        return scripts
    code = code_in(path for level in levels_of(scripts, shown_as) for path in level)
    words = set(re.findall(rb"\w+", code))

    def is_used(path: Path) -> bool:
        if (scripts / path.name).exists():
            return False
        name = os.fsencode(path.stem if is_python(path) else path.name)
        return path.name == REQUIREMENTS or (words.issuperset(re.findall(rb"\w+", name)) and name in code)

    return next((path.parent for path in reversed(outside) if is_used(path)), scripts)


def _the_only(found: list[Path], top: Path, shown_as: str) -> Path:
    if len(found) == 1:
        return found[0]
    names = ", ".join(path.relative_to(top).as_posix() for path in found[:4]) + (", ..." * (len(found) > 4))
    raise InputError(
        f"{shown_as} holds {len(found)} bots ({names}); send only one, "
        f"or add a {MANIFEST} at the top with the `command` that starts it"
    )
