"""Archives from `docker save`, rewritten before any engine sees them.

Loading an archive applies its tags, so a stranger's could replace an image that later builds start from.
The rewritten one has the configuration and the layers, and nothing else.
"""

import gzip
import hashlib
import io
import json
import lzma
import tarfile
import zlib
from pathlib import Path
from typing import IO

from arena.errors import InputError

MAX_MEMBERS = 10_000
MAX_LAYERS = 256
MAX_JSON_BYTES = 4 * 2**20

_MAX_HEADER_BYTES = 64 * 2**10
_GZIP = b"\x1f\x8b"
# bzip2, xz and zstd. An engine would unpack these too, but `save` writes them only on request.
_OTHER_COMPRESSIONS = (b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """`tarfile`'s hook for subclasses. It reads a long name or an extended header into memory whole."""
        if self.size < 0 or (not self.isreg() and self.size > _MAX_HEADER_BYTES):
            raise ValueError(self.name)
        member: tarfile.TarInfo = super()._proc_member(archive)  # type: ignore[misc]
        return member


def rewrite_archive(source: Path, target: Path, limit_mb: int) -> str:
    """Write a clean copy, and return the image's digest: the hash of its configuration."""
    try:
        with tarfile.open(source, tarinfo=_Member) as given, tarfile.open(target, "w") as clean:
            _check_size(source, given, limit_mb)
            images = json.loads(_small_file(given, "manifest.json"))
            if len(images) != 1:
                raise InputError(f"{source} holds {len(images)} images; save only the bot's")
            if len(images[0]["Layers"]) > MAX_LAYERS:
                raise InputError(f"the image in {source} has over {MAX_LAYERS} layers; squash it")
            config = _small_file(given, images[0]["Config"])
            digest = hashlib.sha256(config).hexdigest()
            # An image may use one layer twice, and it is written once.
            layers = {
                name: f"layer-{number}.tar" for number, name in enumerate(dict.fromkeys(images[0]["Layers"]))
            }
            room = limit_mb * 2**20
            for name, clean_name in layers.items():
                layer = _file(given, name)
                if (room := room - _unpacked_size(source, layer, room)) < 0:
                    raise _too_large(source, limit_mb)
                _add(clean, clean_name, layer)
            manifest = {
                "Config": f"{digest}.json",
                "RepoTags": [],
                "Layers": [layers[name] for name in images[0]["Layers"]],
            }
            _add(clean, f"{digest}.json", io.BytesIO(config))
            _add(clean, "manifest.json", io.BytesIO(json.dumps([manifest]).encode()))
    except (
        tarfile.TarError,
        EOFError,
        zlib.error,
        gzip.BadGzipFile,
        lzma.LZMAError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        RecursionError,
    ):
        raise InputError(
            f"{source} is not a whole image archive; make one with `docker save IMAGE -o bot.tar`"
        ) from None
    return f"sha256:{digest}"


def _check_size(source: Path, archive: tarfile.TarFile, limit_mb: int) -> None:
    """Refuse an archive that is too large, from its headers alone and before it is unpacked."""
    size = 0
    for count, member in enumerate(archive):
        size += max(0, member.size)
        if size > limit_mb * 2**20 + 2 * MAX_JSON_BYTES:
            raise _too_large(source, limit_mb)
        if count == MAX_MEMBERS:
            raise InputError(f"{source} holds more than {MAX_MEMBERS:,} files, which no saved image does")


def _unpacked_size(source: Path, layer: IO[bytes], room: int) -> int:
    """A layer's unpacked size, counted no further than `room`. An engine would unpack all of it first."""
    start = layer.read(8)
    if start.startswith(_OTHER_COMPRESSIONS):
        raise InputError(f"{source} has a layer that is neither plain nor gzip; save it with `docker save`")
    if not start.startswith(_GZIP):
        return layer.seek(0, io.SEEK_END)
    layer.seek(0)
    with gzip.open(layer) as unpacked:
        return unpacked.seek(room + 1)


def _too_large(source: Path, limit_mb: int) -> InputError:
    return InputError(f"the image in {source} is over the limit of {limit_mb:,} MB (sandbox.image_mb)")


def _file(archive: tarfile.TarFile, name: str) -> IO[bytes]:
    file = archive.extractfile(name)
    if file is None:
        raise KeyError(name)
    return file


def _small_file(archive: tarfile.TarFile, name: str) -> bytes:
    content = _file(archive, name).read(MAX_JSON_BYTES + 1)
    if len(content) > MAX_JSON_BYTES:
        raise ValueError(name)
    return content


def _add(archive: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    member.size = content.seek(0, io.SEEK_END)
    content.seek(0)
    archive.addfile(member, content)
