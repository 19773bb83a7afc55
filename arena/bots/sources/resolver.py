"""From a `BOT` as it was typed to its label and its program."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots.program import AttachedProgram, Program
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.naming import (
    ATTACH,
    IMAGE_PREFIX,
    is_written_as_path,
    program_from_code,
    program_from_image,
)
from arena.bots.sources.reference import REFERENCE_BOTS, reference_program
from arena.errors import InputError
from arena.league.folder import Folder


@dataclass(frozen=True, slots=True)
class Naming:
    """What decides the meaning of a `BOT`. `folder` need not hold a league."""

    folder: Folder
    in_sandbox: bool = False
    build_args: Sequence[str] = ()
    listen: str = AttachedProgram().listen

    @property
    def sandbox(self) -> Sandbox:
        return self.folder.read_settings()[1].sandbox

    def resolve(self, typed: str) -> tuple[str, Program]:
        if not typed.isprintable():
            raise InputError(f"{typed!r} has a character that cannot be printed; rename it")
        if typed == ATTACH:
            return typed, AttachedProgram(self.listen)
        if typed.startswith(IMAGE_PREFIX):
            return typed, program_from_image(typed, self.sandbox)
        if is_written_as_path(typed):
            return typed, program_from_code(typed, self.sandbox if self.in_sandbox else None, self.build_args)
        name = typed.partition("@")[0]
        if name in REFERENCE_BOTS and typed in (name, f"{name}@{REFERENCE_BOTS[name]}"):
            return typed, reference_program(name)
        # The store is slow to import, and most matches never need it.
        from arena.bots.sources.kept_files import entry_program
        from arena.league.entries.versions import find_entry

        entry = find_entry(self.folder, typed)
        return entry.label, entry_program(self.folder.kept_bots, entry)
