"""Fetching and unpacking what was sent, until the bot's own folder or file is found."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.images.image_archive import is_image_archive
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.archives import not_a_bot, unpack
from arena.bots.sources.build_runner import BuildLimits, run_build
from arena.bots.sources.layout import find_bot, left_outside
from arena.bots.sources.listing import is_document, is_python
from arena.bots.sources.naming import is_repository, split_ref
from arena.user_messages.errors import InputError, MachineError
from arena.user_messages.text import printable

MAX_NESTED_ARCHIVES = 3

_LOGIN = re.compile(r"(?<=://)[^/\s]*@")


@dataclass(frozen=True, slots=True)
class Unpacked:
    bot: Path
    """A folder, a Python file, or a saved image."""
    origin: str
    """The whole path, or the URL without any password."""
    commit: str | None = None
    notes: Sequence[str] = ()
    """What was sent beside the bot, and is left out."""

    @property
    def is_image(self) -> bool:
        return self.bot.is_file() and not is_python(self.bot)


def open_source(
    source: str, scratch: Path, sandbox: Sandbox, shown_as: str, may_fetch: bool = False
) -> Unpacked:
    """Fetch and unpack a source in the empty folder `scratch`, as far as it needs, and find the bot in it."""
    path, origin, commit = Path(source), str(Path(source).resolve()), None
    if may_fetch and is_repository(source):
        origin = without_login(source)
        path, commit = _fetch(source, scratch / "repository", sandbox)
    notes: list[str] = []
    for nesting in range(MAX_NESTED_ARCHIVES + 1):
        if (top := path).is_dir():
            path = find_bot(top, shown_as, sandbox.dockerfiles)
            notes += _left_out_notes(path, top)
        if path.is_dir() or is_python(path):
            return Unpacked(path, origin, commit, notes)
        if is_document(path):  # Word's files are zips.
            raise not_a_bot(path, shown_as)
        if not path.is_file():
            raise InputError(f"{shown_as} is not an ordinary file or a folder")
        if is_image_archive(path, sandbox.image_mb):
            return Unpacked(path, origin, commit)
        if nesting < MAX_NESTED_ARCHIVES:
            unpack(path, unpacked := scratch / str(nesting), sandbox.image_mb, shown_as)
            path = unpacked
    raise InputError(f"{shown_as} has archives nested over {MAX_NESTED_ARCHIVES} deep; send the innermost")


def _left_out_notes(bot: Path, top: Path) -> list[str]:
    if not (names := [path.relative_to(top).as_posix() for path in left_outside(bot, top)]):
        return []
    listed = ", ".join(names[:10]) + (", ..." if len(names) > 10 else "")
    return [printable(f"Only {bot.relative_to(top).as_posix()} is taken. Left out: {listed}.")]


@contextlib.contextmanager
def named_as_sent(scratch: Path, shown_as: str) -> Iterator[None]:
    """In errors, call the copies that are made under `scratch` by the name of what was sent."""
    try:
        yield
    except InputError as error:
        copy = re.escape(str(scratch)) + r"/(unpacked/\d|\d|source|copy)\b"
        raise InputError(re.sub(copy, lambda _: shown_as.rstrip("/"), str(error)), error.details) from None


def without_login(url: str) -> str:
    return _LOGIN.sub("", url)


def _fetch(source: str, folder: Path, sandbox: Sandbox) -> tuple[Path, str]:
    """One commit of a repository as a tar file, and the commit's hash. Nothing is checked out."""
    if not shutil.which("git"):
        raise MachineError("git is not installed; install it, or submit a zip of the repository")
    url, ref = split_ref(source)
    url = str(Path(url).absolute()) if Path(url).exists() else url
    doing = f"fetch {without_login(source)}"
    env = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}

    def git(*arguments: str) -> str:
        command = ["git", "--git-dir=.", *arguments]
        done = run_build(command, None, folder, env, BuildLimits(doing, sandbox))
        if done.returncode:
            raise InputError(
                f"cannot {doing}; check the address, the branch, tag or commit, and your access to it",
                without_login(done.stdout),
            )
        return done.stdout

    folder.mkdir()
    git("init", "--quiet", "--bare", "--template=")
    if re.fullmatch("[0-9a-f]{7,40}", ref):  # A server gives a commit only by its whole hash, if at all.
        git("fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/heads/*")
    else:
        git("fetch", "--quiet", "--depth=1", "--", url, ref)
        ref = "FETCH_HEAD"
    commit = git("rev-parse", "--verify", f"{ref}^{{commit}}").split()[-1]
    git("archive", "--format=tar", "--output=source.tar", commit)
    return folder / "source.tar", commit
