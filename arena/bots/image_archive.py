"""Archives from `docker save`, rewritten before any engine sees them.

Loading an archive applies its tags, so a stranger's could replace an image that later builds start from.
The rewritten one has the configuration and the layers, and nothing else.
"""

import hashlib
import io
import json
import tarfile
import zlib
from pathlib import Path
from typing import IO

from arena.errors import InputError

MAX_MEMBERS = 10_000
MAX_JSON_BYTES = 4 * 2**20


def rewrite_archive(source: Path, target: Path, limit_mb: int) -> str:
    """Returns the image's digest: the hash of its configuration, which names the hash of each layer."""
    try:
        with tarfile.open(source) as given, tarfile.open(target, "w") as clean:
            _check_size(source, given, limit_mb)
            images = json.loads(_small_file(given, "manifest.json"))
            if len(images) != 1:
                raise InputError(f"{source} holds {len(images)} images; save only the bot's")
            config = _small_file(given, images[0]["Config"])
            digest = hashlib.sha256(config).hexdigest()
            # An image may use one layer twice, and it is written once.
            layers = {
                name: f"layer-{number}.tar" for number, name in enumerate(dict.fromkeys(images[0]["Layers"]))
            }
            room = limit_mb * 2**20
            for name, clean_name in layers.items():
                layer = _file(given, name)
                if (room := room - layer.seek(0, io.SEEK_END)) < 0:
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
    """From the headers, so that a small file which unpacks to a huge one is refused before it does."""
    size = 0
    for count, member in enumerate(archive):
        size += member.size
        if size > limit_mb * 2**20 + 2 * MAX_JSON_BYTES:
            raise _too_large(source, limit_mb)
        if count == MAX_MEMBERS:
            raise InputError(f"{source} holds more than {MAX_MEMBERS:,} files, which no saved image does")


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
