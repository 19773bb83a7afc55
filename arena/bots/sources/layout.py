"""Finding the bot among what was sent, and telling its language."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from arena.bots.sources.archives import ARCHIVE_ENDINGS
from arena.bots.sources.kits import language_named
from arena.bots.sources.manifest import DOCKERFILE, MAIN_FILES, MANIFEST, WITHOUT_DOCKERFILE, Manifest
from arena.bots.sources.snapshot import MAX_DEPTH, MAX_FILES, is_litter, is_venv
from arena.user_messages.errors import InputError

_TOOLS = {
    "python": ("python", "python3"),
    "typescript": ("node", "npm", "npx", "tsc"),
    "go": ("go",),
    "rust": ("cargo", "rustc"),
    "java": ("mvn", "java", "javac"),
    "cpp": ("make", "g++", "gcc", "c++", "cc"),
}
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
    for level in _levels(folder, shown_as):
        levels.append(level)
        if found := sorted({path.parent for path in level if path.name in marks}):
            return _the_only(found, folder, shown_as)
    files = [path for level in levels for path in level if path.is_file() and not path.is_symlink()]
    for level in levels:
        if found := sorted({path.parent for path in level if path.suffix == ".py"}):
            return _the_only(found, folder, shown_as)
    if archives := [path for path in files if path.name.lower().endswith(ARCHIVE_ENDINGS)]:
        return _the_only(archives, folder, shown_as)
    fix = f"add a {MANIFEST} with its `command` (`arena new-bot` writes one), or a bot.py"
    if any(path.name == DOCKERFILE for path in files):
        fix = f"{fix}; {WITHOUT_DOCKERFILE}"
    if near := next((path for path in files if path.name.lower().startswith((MANIFEST, "bot.py"))), None):
        fix = f"rename {near.name} to {MANIFEST if 'toml' in near.name.lower() else 'bot.py'}"
    raise InputError(f"{shown_as} has no {MANIFEST} and no Python file; {fix}")


def language_of(folder: Path, manifest: Manifest) -> str | None:
    """The kit's language that a bot is in, going by its commands and then by its files."""
    if (named := language_named(manifest.runtime or "")) in _TOOLS:
        return named
    for tool in (manifest.command[0], *manifest.build[:1]):
        if language := next((name for name, tools in _TOOLS.items() if tool in tools), None):
            return language
    by_files = next((name for name, sign in _SIGNS.items() if any(folder.glob(sign))), None)
    # A shell script, or a program that is compiled already, needs no more than any runtime has.
    is_own = manifest.command[0] in ("sh", "bash") or (folder / manifest.command[0].split()[0]).exists()
    return by_files or ("python" if is_own else None)


def _levels(folder: Path, shown_as: str) -> Iterator[list[Path]]:
    """What is in the folder, then what is in its folders, and so on down."""
    folders, room = [folder], MAX_FILES
    for _ in range(MAX_DEPTH):
        inside = (path for each in folders for path in each.iterdir())
        level = list(islice((path for path in inside if not is_litter(path.name)), room + 1))
        yield level
        if (room := room - len(level)) < 0:
            raise InputError(f"{shown_as} holds over {MAX_FILES:,} files; send only the bot's own")
        folders = [path for path in level if path.is_dir() and not (path.is_symlink() or _is_others(path))]


def _is_others(folder: Path) -> bool:
    return folder.name == "node_modules" or folder.name.startswith(".") or is_venv(folder)


def _the_only(found: list[Path], top: Path, shown_as: str) -> Path:
    if len(found) == 1:
        return found[0]
    names = ", ".join(path.relative_to(top).as_posix() for path in found[:4]) + (", ..." * (len(found) > 4))
    raise InputError(
        f"{shown_as} holds {len(found)} bots ({names}); send only one, "
        f"or add a {MANIFEST} at the top with the `command` that starts it"
    )
