"""The reference bots. Their code comes with the arena, so a version number pins each one."""

import hashlib
from importlib import import_module

from arena.bots.entry import Entry
from arena.bots.program import LocalProgram
from arena.records.label import Label

REFERENCE_BOTS: dict[str, int] = import_module("arena.reference_bots").VERSIONS
"""Each reference bot's version, which changes whenever its play does."""

IN_A_DEFAULT_LEAGUE = ("random", "greedy", "careful", "tactician")
ADDED_LATER = ("learner",)
"""The reference bots whose names were once free. In a league where an entrant has one, it stays theirs."""

# numpy would start a thread for each of the machine's cores, and a bot or a review's process has one.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def reference_program(name: str) -> LocalProgram:
    if name == "searcher":
        # Its lock's library is slow to import, and most commands never need it.
        from arena.bots.sources.searcher_build import built_searcher

        return LocalProgram((str(built_searcher()),), is_reference=True)
    # -P keeps the current folder, which may hold strangers' files, off the import path.
    command = "python", "-P", "-m", f"arena.reference_bots.{name}"
    return LocalProgram(command, env=dict(ONE_THREAD), is_reference=True)


def is_its_own_reference_bot(entry: Entry) -> bool:
    """True for a reference bot that is entered under its own name."""
    return entry.kind == "reference" and entry.name == entry.location


def reference_digest(bot: str) -> str:
    return "sha256:" + hashlib.sha256(str(Label(bot, REFERENCE_BOTS[bot])).encode()).hexdigest()


def reference_entry(bot: str, name: str) -> Entry:
    digest, version = reference_digest(bot), REFERENCE_BOTS[bot] if name == bot else 1
    return Entry(
        name=name, version=version, kind="reference", digest=digest, source_digest=digest, location=bot
    )
