"""The reference bots. Their code comes with the arena, so a version number pins each one."""

import hashlib
from importlib import import_module

from arena.bots.entry import Entry
from arena.bots.program import LocalProgram
from arena.records.label import Label

REFERENCE_BOTS: dict[str, int] = import_module("arena.reference_bots").VERSIONS
"""Each reference bot's version, which changes whenever its play does."""

IN_A_DEFAULT_LEAGUE = ("random", "greedy", "careful", "tactician")


def reference_program(name: str) -> LocalProgram:
    if name == "searcher":
        # Its lock's library is slow to import, and most commands never need it.
        from arena.bots.sources.searcher_build import built_searcher

        return LocalProgram((str(built_searcher()),), is_reference=True)
    # -P keeps the current folder, which may hold strangers' files, off the import path.
    return LocalProgram(("python", "-P", "-m", f"arena.reference_bots.{name}"), is_reference=True)


def reference_digest(bot: str) -> str:
    return "sha256:" + hashlib.sha256(str(Label(bot, REFERENCE_BOTS[bot])).encode()).hexdigest()


def reference_entry(bot: str, name: str) -> Entry:
    digest, version = reference_digest(bot), REFERENCE_BOTS[bot] if name == bot else 1
    return Entry(
        name=name, version=version, kind="reference", digest=digest, source_digest=digest, location=bot
    )
