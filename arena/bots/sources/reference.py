"""The reference bots, by name."""

from importlib import import_module

from arena.bots.program import LocalProgram

REFERENCE_BOTS: dict[str, int] = import_module("arena.reference_bots").VERSIONS
"""Each one's version, which changes whenever its play does."""

IN_A_DEFAULT_LEAGUE = ("random", "greedy", "careful", "tactician")


def reference_program(name: str) -> LocalProgram:
    if name == "searcher":
        # Its lock's library is slow to import, and most commands never need it.
        from arena.bots.sources.searcher_build import built_searcher

        return LocalProgram((str(built_searcher()),))
    # -P keeps the current folder, which may hold strangers' files, off the import path.
    return LocalProgram(("python", "-P", "-m", f"arena.reference_bots.{name}"))
