"""The starter kits: a folder for each language, from which a new bot is copied."""

import re
from dataclasses import dataclass
from pathlib import Path

from arena.bots.sources.manifest import MANIFEST, read_manifest
from arena.files.shipped import shipped
from arena.user_messages.errors import InputError, suggestion


@dataclass(frozen=True, slots=True)
class Kit:
    strategy: str
    """The file that the author edits."""
    tools: tuple[str, ...]
    """The programs that a bot in this language is started or built with."""
    dependencies: tuple[str, ...] = ()
    """The files that name the kit's libraries, which its runtime holds."""
    short_names: tuple[str, ...] = ()
    proto: str = "spades.proto"
    """Where the kit's build expects the protocol. A kit with no stubs has it for its comments."""


KITS = {
    "python": Kit("bot.py", ("python", "python3"), short_names=("py",)),
    "typescript": Kit("src/strategy.ts", ("node", "npm", "npx", "tsc"), ("package.json",), ("ts", "node")),
    "go": Kit("strategy.go", ("go",), ("go.mod", "go.sum"), ("golang",)),
    "rust": Kit("src/strategy.rs", ("cargo", "rustc"), ("Cargo.toml",), ("rs",)),
    "java": Kit(
        "src/main/java/bot/Strategy.java",
        ("mvn", "java", "javac"),
        ("pom.xml",),
        proto="src/main/proto/spades.proto",
    ),
    "cpp": Kit("strategy.cpp", ("make", "g++", "gcc", "c++", "cc"), short_names=("c++",)),
}

TEMPLATES = ("search", "learning")
"""Starters in Python. Each is a folder, `python-NAME`, whose files are laid over the Python kit's."""


def language_named(typed: str) -> str:
    return next((name for name, kit in KITS.items() if typed.lower() in kit.short_names), typed.lower())


def write_kit(folder: Path, language: str, template: str | None = None) -> Path:
    """Fill a new or empty folder with a bot that plays, and return the file to edit."""
    language = language_named(language)
    if language not in KITS:
        raise InputError(f"there is no kit for '{language}'; {suggestion(language, KITS)}")
    if template is not None and template not in TEMPLATES:
        raise InputError(f"there is no template '{template}'; {suggestion(template, TEMPLATES)}")
    if template and language != "python":
        raise InputError(f"the template '{template}' is only in Python; use --lang python, or leave it out")
    files = kit_files(language, _name_for(folder), template)
    if folder.is_file() or (folder.is_dir() and any(path.name != ".git" for path in folder.iterdir())):
        raise InputError(f"{folder} already exists; name a new folder, or an empty one")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    return folder / KITS[language].strategy


def kit_files(language: str, name: str, template: str | None = None) -> dict[str, str]:
    """The path and the text of each file of a new bot with this name."""
    kits = shipped("reference_bots") / "kits"
    folders = [kits / language, kits / f"{language}-{template}"] if template else [kits / language]
    sources = {
        path.relative_to(folder).as_posix(): path
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".pyc"  # pip compiles the Python kit as it installs it.
    }
    sources[KITS[language].proto] = shipped("proto") / "spades" / "v1" / "spades.proto"
    files = {target: source.read_text(encoding="utf-8") for target, source in sources.items()}
    files[MANIFEST] = files[MANIFEST].replace('name = "mybot"', f'name = "{name}"')
    # `.arena` holds a league's secret, and a bot's folder is often the league's too.
    ignored = "".join(f"{pattern}\n" for pattern in [".arena", *read_manifest(folders[-1]).ignore])
    return files | {".gitignore": ignored, ".dockerignore": ignored}


def _name_for(folder: Path) -> str:
    """The folder's name, as near as a league allows."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", folder.resolve().name).strip("-_")[:40] or "mybot"
