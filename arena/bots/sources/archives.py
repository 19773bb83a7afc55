"""Unpacking a zip or a tar of source that a stranger made. Nothing is written outside the target folder."""

import contextlib
import errno
import functools
import gzip
import lzma
import os
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Literal, NamedTuple

from arena.bots.sources.listing import MAX_DEPTH, MAX_FILES, VENV_MARK, is_litter
from arena.user_messages.errors import BAD_PATH_ERRORS, InputError

MAX_LISTED = 200_000
"""The most names in an archive, counting those that are left out."""
ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    EOFError,
    zlib.error,
    gzip.BadGzipFile,
    lzma.LZMAError,
    ValueError,
    RecursionError,
)
"""What reading a damaged archive may raise."""

_MAX_HEADER_BYTES = 64 * 2**10
_ENCRYPTED = 0x1
_UTF_8 = 0x800


class BoundedMember(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """`tarfile`'s hook for subclasses. It reads a long name or an extended header into memory whole."""
        if self.size < 0 or (not self.isreg() and self.size > _MAX_HEADER_BYTES):
            raise ValueError("a header is too long")
        member: tarfile.TarInfo = super()._proc_member(archive)  # type: ignore[misc]
        if member.size < 0:
            raise ValueError("a size is negative")
        return member


class _Item(NamedTuple):
    name: str
    kind: Literal["file", "folder", "link", "other"]
    size: int
    mode: int
    open: Callable[[], IO[bytes] | None]
    link: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))


def unpack(archive: Path, target: Path, limit_mb: int, shown_as: str) -> None:
    """Fill the new folder `target`. Links are made last and never followed, and `snapshot` judges them."""
    try:
        with _items(archive, shown_as) as items:
            wanted = _wanted(items, limit_mb, shown_as)
            target.mkdir()
            for item in wanted:
                place = target / item.path
                (place if item.kind == "folder" else place.parent).mkdir(parents=True, exist_ok=True)
            for item in sorted(wanted, key=lambda item: item.kind == "link"):
                _write(item, target / item.path)
    except NotImplementedError:
        raise InputError(f"{shown_as} is packed in a way that cannot be read; make a plain zip") from None
    except (*DAMAGE, OSError) as error:
        number = error.errno if isinstance(error, OSError) else None
        if number in (errno.EEXIST, errno.ENOTDIR, errno.EISDIR):
            raise InputError(f"{shown_as} has two files with one name; pack it again") from None
        if number not in (None, errno.EINVAL, *BAD_PATH_ERRORS):
            raise
        raise InputError(f"{shown_as} is damaged or cut short; pack it and send it again") from None


def not_a_bot(file: Path, shown_as: str) -> InputError:
    """The refusal of a file of the wrong kind. Its advice holds for an upload too, so it offers no image."""
    fix = "send one Python file, whose name ends in .py, or a zip of the bot's folder"
    if file.suffix.lower() == ".ipynb":
        fix = f"copy the notebook's code into a plain file, and {fix}"
    elif ".py." in file.name.lower():
        fix = "rename it so that its name ends in .py"
    return InputError(f"{shown_as} is not a bot: {fix}")


def _wanted(items: Iterator[_Item], limit_mb: int, shown_as: str) -> list[_Item]:
    """What to write, judged from the archive's list alone. No reader gives more than the listed size."""
    listed, size = [], 0
    for item in islice(items, MAX_LISTED + 1):
        if (size := size + item.size) > limit_mb * 2**20:
            raise InputError(f"{shown_as} unpacks to over the limit of {limit_mb:,} MB (sandbox.image_mb)")
        if item.path.is_absolute() or ".." in item.path.parts or PureWindowsPath(item.name).drive:
            raise InputError(
                f"{shown_as} has {item.name!r:.80}, which is outside its own folder; "
                "pack it again from inside the bot's folder"
            )
        if len(item.path.parts) > MAX_DEPTH:
            raise InputError(f"{shown_as} has folders nested over {MAX_DEPTH} deep; flatten them")
        listed.append(item)
    # Of a virtual environment only its mark is written, so that `snapshot` can say that it was left out.
    venvs = {item.path.parent for item in listed if item.path.name == VENV_MARK} - {PurePosixPath()}
    wanted = {
        item.path: item
        for item in listed
        if item.kind != "other"
        and item.path.parts
        and not any(map(is_litter, item.path.parts))
        and (item.path.name == VENV_MARK or venvs.isdisjoint(item.path.parents))
    }
    written = set(wanted)
    for path in wanted:
        written.update(path.parents[:-1])
        if len(written) > MAX_FILES or len(listed) > MAX_LISTED:
            break
    if len(written) > MAX_FILES or len(listed) > MAX_LISTED:
        raise InputError(f"{shown_as} holds over {MAX_FILES:,} files; pack only the bot's own")
    return list(wanted.values())


def _write(item: _Item, place: Path) -> None:
    if item.kind == "link":
        place.symlink_to(item.link)
    elif item.kind == "file" and (content := item.open()):
        with content, place.open("xb") as file:
            shutil.copyfileobj(content, file)
        place.chmod(0o755 if item.mode & 0o100 else 0o644)


@contextlib.contextmanager
def _items(archive: Path, shown_as: str) -> Iterator[Iterator[_Item]]:
    with archive.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if is_zip:
        with zipfile.ZipFile(archive) as zipped:
            yield (_zip_item(zipped, info, shown_as) for info in zipped.infolist())
        return
    with contextlib.ExitStack() as stack:
        try:
            tar = stack.enter_context(tarfile.open(archive, tarinfo=BoundedMember))
        except tarfile.ReadError:
            raise not_a_bot(archive, shown_as) from None
        yield (_tar_item(tar, member) for member in tar)


def _zip_item(archive: zipfile.ZipFile, info: zipfile.ZipInfo, shown_as: str) -> _Item:
    if info.flag_bits & _ENCRYPTED:
        raise InputError(f"{shown_as} has a password; pack it again without one")
    name, mode = info.filename, info.external_attr >> 16
    if not info.flag_bits & _UTF_8 and info.create_system:
        # On macOS and Linux a name is stored as the system's own bytes, and `zipfile` reads it as DOS text.
        name = os.fsdecode(name.encode("cp437"))
    item = _Item(name, "file", info.file_size, mode, functools.partial(archive.open, info))
    if stat.S_ISLNK(mode):
        with archive.open(info) as link:
            return item._replace(kind="link", link=os.fsdecode(link.read(4096)))
    return item._replace(kind="folder") if name.endswith(("/", "\\")) else item


def _tar_item(archive: tarfile.TarFile, member: tarfile.TarInfo) -> _Item:
    item = _Item(
        member.name, "other", member.size, member.mode, functools.partial(archive.extractfile, member)
    )
    if member.issym():
        return item._replace(kind="link", link=member.linkname)
    if member.islnk():  # A hard link names its file from the top of the archive.
        return item._replace(kind="link", link="../" * (len(item.path.parts) - 1) + member.linkname)
    return item._replace(kind="file" if member.isreg() else "folder" if member.isdir() else "other")
