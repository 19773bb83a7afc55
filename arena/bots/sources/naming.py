"""What a user may type to name a bot, and what kind of thing each name stands for."""

import contextlib
import os
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from arena.bots.entry import Entry
from arena.bots.sources.archives import ARCHIVE_ENDINGS
from arena.bots.sources.reference import ADDED_LATER, REFERENCE_BOTS, is_its_own_reference_bot
from arena.records.label import Label
from arena.user_messages.errors import InputError, suggestion

IMAGE_PREFIX = "docker://"
ATTACH = "attach"

NameKind: TypeAlias = Literal["attach", "image", "code", "reference", "entry"]

_FILE_ENDINGS = (".py", *ARCHIVE_ENDINGS)
_REPOSITORY_URL = re.compile(r"git\+|(https?|ssh|git|file)://|git@[\w.-]+:")
_TAGGED_IMAGE = re.compile(r"[\w.-]+:[\w.-]+")


def kind_of(typed: str) -> NameKind:
    """What a `BOT` stands for. The text alone decides, so no file can take the place of a named bot."""
    if typed == ATTACH:
        return "attach"
    if typed.startswith(IMAGE_PREFIX):
        return "image"
    if "/" in typed or os.sep in typed or typed in (".", ".."):
        return "code"
    if typed.lower().endswith(_FILE_ENDINGS) or _REPOSITORY_URL.match(typed):
        return "code"
    if _TAGGED_IMAGE.fullmatch(typed):
        return "image"
    name, version = Label.parse(typed)
    if name in REFERENCE_BOTS and version in (None, REFERENCE_BOTS[name]):
        return "reference"
    return "entry"


def kind_in_league(typed: str, find_entry: Callable[[str], Entry]) -> NameKind:
    """As `kind_of`, but an entry that had a name before a reference bot took it is still meant by it."""
    if (kind := kind_of(typed)) == "reference" and Label.parse(typed).name in ADDED_LATER:
        with contextlib.suppress(InputError):
            return kind if is_its_own_reference_bot(find_entry(typed)) else "entry"
    return kind


def kind_of_source(typed: str, entries: Sequence[Entry]) -> NameKind:
    """What the `SOURCE` of a submission stands for. Here a bare word may be a folder or an image too.

    `code` is any file, folder or repository, since only opening it shows whether it holds a saved image.
    """
    kind, path = kind_of(typed), Path(typed)
    newest = next((entry for entry in reversed(entries) if entry.name == typed), None)
    is_taken = typed in ADDED_LATER and (path.exists() or (newest and not is_its_own_reference_bot(newest)))
    if kind in ("attach", "image") or (typed in REFERENCE_BOTS and not is_taken):
        return kind
    if newest and newest.retired and not newest.pruned:
        return "entry"
    if is_repository(typed) or path.exists():
        return "code"
    if any(Label.parse(typed).name == entry.name for entry in entries):
        return "entry"
    if typed.startswith((".", "/", "~")) or typed.lower().endswith((*_FILE_ENDINGS, "/")):
        raise InputError(f"there is no file or folder {typed}")
    return "image"


def is_repository(typed: str) -> bool:
    """Whether a source is git's to fetch: a URL, or a bare repository. A working copy is just a folder."""
    if _REPOSITORY_URL.match(typed):
        return True
    return (Path(typed) / "HEAD").is_file() and (Path(typed) / "objects").is_dir()


def written_as_path(path: Path) -> str:
    """How to name this file or folder as a `BOT`, in a shell."""
    typed = path.as_posix()
    return shlex.quote(typed if kind_of(typed) == "code" else f"./{typed}")


def entry_named(entries: Sequence[Entry], typed: str, others: Sequence[str] = ()) -> Entry:
    """The entry that `ada` (the newest version) or `ada@2` names. An error may also suggest `others`."""
    name = Label.parse(typed).name
    versions = [entry for entry in entries if entry.name == name]
    for entry in reversed(versions):
        if typed in (entry.name, entry.label):
            return entry
    if versions:
        raise InputError(f"there is no {typed}; {name}'s newest version is {versions[-1].label}")
    if Path(typed).exists():
        raise InputError(f"there is no bot named '{typed}'; for the file or folder, write ./{typed}")
    names = dict.fromkeys([*others, *(entry.name for entry in entries)])
    raise InputError(f"there is no bot named '{typed}'; {suggestion(name, names)}")


def default_name(source: str) -> str:
    """The name that a submission gets if neither `--name` nor its `bot.toml` gives one."""
    path = Path(source)
    if source in REFERENCE_BOTS:
        return source
    if is_repository(source):
        return re.split("[/:]", split_ref(source)[0].rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    if path.exists():
        return path.resolve().name.partition(".")[0]
    return source.removeprefix(IMAGE_PREFIX).rpartition("/")[2].partition(":")[0].partition("@")[0]


def split_ref(source: str) -> tuple[str, str]:
    """A repository's address, and its branch, tag or commit. An @ before the path is a user's name."""
    source = source.removeprefix("git+")
    host = re.match(r"\w+://[^/]*|[^/:]*:|", source)
    assert host
    path, _, ref = source[host.end() :].partition("@")
    return host[0] + path, ref or "HEAD"
