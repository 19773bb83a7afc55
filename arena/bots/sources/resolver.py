"""From a `BOT` as it was typed to its label and a program that is ready to start."""

import atexit
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.entry import Entry
from arena.bots.images.engine_images import pulled, vetted
from arena.bots.images.one_off import one_off_program
from arena.bots.options import written
from arena.bots.program import (
    AttachedProgram,
    ImageProgram,
    NamedProgram,
    Program,
    options_in_label,
    with_options,
)
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.limits import Runtimes, Sandbox
from arena.bots.sources.entry_files import entry_options, entry_program
from arena.bots.sources.finding_the_bot import named_as_sent, open_source, without_login
from arena.bots.sources.layout import language_of
from arena.bots.sources.manifest import build, local_program, read_manifest
from arena.bots.sources.naming import IMAGE_PREFIX, NameKind, is_repository, kind_in_league, kind_of
from arena.bots.sources.playing_copy import playing_copy
from arena.bots.sources.reference import reference_program
from arena.bots.sources.requirements import own_packages
from arena.bots.sources.snapshot import snapshot
from arena.records.label import Label
from arena.user_messages.errors import InputError

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class BotResolver:
    """Finds and builds the bots that a command names."""

    sandbox: Sandbox
    find_entry: Callable[[str], Entry]
    """Gives the league's entry for a name. That is slow, so it is called only for a name that needs it."""
    bots_folder: Path
    in_sandbox: bool = False
    build_args: Sequence[str] = ()
    listen: str = AttachedProgram().listen
    runtimes: Runtimes | None = None
    plays_copies: bool = False
    """Whether a local bot plays from a copy, which later edits cannot reach."""

    def resolve(self, typed: str) -> tuple[str, Program]:
        """The bot's label and its program."""
        if not typed.isprintable():
            raise InputError(f"{typed!r} has a character that cannot be printed; rename it")
        match self._kind_of(typed):
            case "attach":
                return typed, AttachedProgram(self.listen)
            case "image":
                image = program_from_image(typed, self.sandbox)
                return typed, replace(image, digest=image.image_id)
            case "code":
                sandbox = self.sandbox if self.in_sandbox else None
                return without_login(typed), program_from_code(
                    typed, sandbox, self.build_args, self.runtimes, self.plays_copies
                )
            case "reference":
                return typed, reference_program(Label.parse(typed).name)
            case _:
                entry = self.find_entry(typed)
                return entry.label, entry_program(self.bots_folder, entry)

    def resolve_as_in_game(self, typed: str, player: str, changes: Sequence[str]) -> NamedProgram:
        """The bot with the options that a recorded game's `player` had, and then with these `changes`."""
        label, program = self.resolve(typed)
        declared, inherited = program.options, []
        # An entry that is asked has its own values. Source stands for the entry that played.
        name = player.partition("[")[0]
        if declared and self._kind_of(typed) != "entry" and self._kind_of(name) == "entry":
            try:
                (entry := self.find_entry(name)).require_files()
                values = entry_options(self.bots_folder, entry)
            except InputError:
                _log.warning("warning: %s is not here. If it was entered with --option, give that too.", name)
                values = {}
            inherited = [f"{key}={written(value)}" for key, value in values.items() if key in declared]
        return with_options(label, program, [*inherited, *options_in_label(player, declared), *changes])

    def _kind_of(self, typed: str) -> NameKind:
        has_league = self.bots_folder.parent.exists()
        return kind_in_league(typed, self.find_entry) if has_league else kind_of(typed)


def program_from_code(
    typed: str,
    sandbox: Sandbox | None,
    build_args: Sequence[str] = (),
    runtimes: Runtimes | None = None,
    as_copy: bool = False,
) -> Program:
    """Build a file, folder, archive or repository, to run as a process or, with a `sandbox`, as an image."""
    source = os.path.expanduser(typed)  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not (is_repository(source) or Path(source).exists()):
        raise InputError(f"there is no file or folder {typed}")
    shown_as, limits = without_login(typed), sandbox or Sandbox()
    scratch = Path(tempfile.mkdtemp(prefix="spades-arena-source-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    with named_as_sent(scratch, shown_as):
        found = open_source(source, scratch, limits, shown_as, may_fetch=True)
        if sandbox or found.is_image:
            return one_off_program(found, limits, runtimes or {}, build_args, shown_as)
        bot = found.bot
        if bot.is_relative_to(scratch):  # The copy refuses a link that leads out of an archive.
            snapshot(found.bot, bot := scratch / "copy", limits.image_mb, _log.warning)
        return _built_program(bot, shown_as, as_copy)


def _built_program(path: Path, shown_as: str, as_copy: bool) -> Program:
    is_python = path.is_dir() and language_of(path, read_manifest(path)) == "python"
    packages = own_packages(path, shown_as) if is_python else None
    build(path, shown_as, packages)
    program = local_program(path, packages)
    return playing_copy(path, program) if as_copy else program


def program_from_image(typed: str, sandbox: Sandbox) -> ImageProgram:
    engine, name = find_engine(), typed.removeprefix(IMAGE_PREFIX)
    return vetted(engine, pulled(engine, name), name, sandbox)
