"""Tar files to lay over a runtime. The same files always give the same bytes."""

import posixpath
import tarfile
from collections.abc import Callable
from pathlib import Path

from arena.bots.images.shared_files import SharedFiles
from arena.bots.sources.archives import BoundedMember

MAX_BUILT_FILES = 200_000
LARGE_FILE_BYTES = 4 * 2**20
"""A file of this size is kept once for all of a bot's versions."""

_TIME = 1_000_000_000


def pack_folder(
    folder: Path, top: str, target: Path, wanted: Callable[[Path], bool] = lambda file: True
) -> None:
    """Write a layer that puts a folder's files in `/top`."""
    with tarfile.open(target, "w") as layer:
        for path in sorted(folder.rglob("*")):
            name = f"{top}/{path.relative_to(folder).as_posix()}"
            if path.is_dir():
                layer.addfile(_member(name, tarfile.DIRTYPE))
            elif wanted(path):
                status = path.stat()
                with path.open("rb") as content:
                    layer.addfile(_member(name, tarfile.REGTYPE, status.st_mode, status.st_size), content)


def repack(built: Path, top: str, target: Path, limit_mb: int) -> None:
    """Write a layer from the tar that a build gave back, which a stranger's code may have written.

    Raises `ValueError` unless each name is new and lies in a folder, so nothing is written through a link.
    """
    kinds, room = {top: tarfile.DIRTYPE}, limit_mb * 2**20
    with tarfile.open(built, "r:", tarinfo=BoundedMember) as given, tarfile.open(target, "w") as layer:
        for count, found in enumerate(given):
            if count > MAX_BUILT_FILES or (room := room - found.size) < 0:
                raise ValueError(f"it left over {limit_mb:,} MB or {MAX_BUILT_FILES:,} files")
            name = posixpath.normpath(f"{top}/{found.name}")
            if name == top or found.isdev():
                continue
            kind = tarfile.REGTYPE if found.isreg() else found.type
            member = _member(name, kind, found.mode, found.size if found.isreg() else 0)
            member.linkname = (
                posixpath.normpath(f"{top}/{found.linkname}") if found.islnk() else found.linkname
            )
            is_sound = found.isreg() or found.isdir() or found.issym()
            is_sound |= found.islnk() and kinds.get(member.linkname) == tarfile.REGTYPE
            # To an engine, a name that starts with .wh. deletes a file of the layers below.
            is_sound &= name not in kinds and "/.wh." not in name
            if not is_sound or kinds.get(posixpath.dirname(name)) != tarfile.DIRTYPE:
                raise ValueError(f"it left {found.name!r:.80}, which cannot be kept")
            kinds[name] = kind
            layer.addfile(member, given.extractfile(found) if found.isreg() else None)


def split_layer(layer: Path, files: SharedFiles) -> tuple[list[str], str]:
    """Add one of our own layers to `files`, as a layer for each large file and one for the rest.

    Return their names. Versions that differ only in small files then share the large ones.
    """
    large = []
    with tarfile.open(layer, "r:") as whole, files.scratch_file() as rest:
        # A hard link must be in the same layer as its file.
        linked = {member.linkname for member in whole if member.islnk()}
        with tarfile.open(rest, "w") as small:
            for member in whole:
                content = whole.extractfile(member) if member.isreg() else None
                if member.size < LARGE_FILE_BYTES or member.name in linked:
                    small.addfile(member, content)
                    continue
                with files.scratch_file() as own:
                    with tarfile.open(own, "w") as alone:
                        alone.addfile(member, content)
                    large.append(files.add(own))
        return large, files.add(rest)


def _member(name: str, kind: bytes, mode: int = 0o755, size: int = 0) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.type, member.size, member.mtime = kind, size, _TIME
    member.mode = 0o755 if mode & 0o100 or kind == tarfile.DIRTYPE else 0o644
    return member
