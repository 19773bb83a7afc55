"""Archives from `docker save`, taken apart before any engine sees them.

Loading an archive applies its tags, so a stranger's could replace an image that later builds start from.
An engine is given one that has the configuration and the layers, and nothing else.
"""

import bz2
import gzip
import json
import lzma
import tarfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import zstandard

from arena.bots.images.shared_files import SharedFiles
from arena.bots.sources.archives import DAMAGE, BoundedMember
from arena.user_messages.errors import InputError

MAX_MEMBERS = 10_000
MAX_LAYERS = 256
MAX_JSON_BYTES = 4 * 2**20

_CHUNK_BYTES = 2**20
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: zstandard.ZstdDecompressor().stream_reader(
        file, read_across_frames=True
    ),
}
_NOT_AN_IMAGE = (*DAMAGE, zstandard.ZstdError, AttributeError, LookupError, TypeError)


def is_image_archive(path: Path, limit_mb: int) -> bool:
    """Whether a file is a saved image, even one that is cut short, and not a tar of source."""
    try:
        with tarfile.open(path, tarinfo=BoundedMember) as archive:
            size = 0
            for count, member in enumerate(archive):
                name = member.name.removeprefix("./")
                if name == "oci-layout" or _is_named_by_a_hash(name):
                    return True
                if name == "manifest.json" and b'"Layers"' in _small_file(archive, member.name):
                    return True
                if (size := size + member.size) > limit_mb * 2**20 or count == MAX_MEMBERS:
                    break
    except _NOT_AN_IMAGE:
        pass
    return False


def _is_named_by_a_hash(name: str) -> bool:
    first = name.removeprefix("blobs/sha256/").partition("/")
    return len(first[0].removesuffix(".tar")) == 64 and (
        name.startswith("blobs/sha256/") or name.endswith(".tar")
    )


def read_archive(source: Path, files: SharedFiles, limit_mb: int, platform: str, shown_as: str) -> list[str]:
    """Add an image's parts to `files`, and return their names: its configuration, then its layers."""
    too_large = InputError(f"the image in {shown_as} is over the limit of {limit_mb:,} MB (sandbox.image_mb)")
    try:
        with tarfile.open(source, tarinfo=BoundedMember) as given:
            _check_size(given, limit_mb, shown_as, too_large)
            config, layers = _chosen_image(given, platform, shown_as)
            if len(layers) > MAX_LAYERS:
                raise InputError(f"the image in {shown_as} has over {MAX_LAYERS} layers; squash it")
            with files.scratch_file() as file:
                file.write_bytes(_small_file(given, config))
                names = {config: files.add(file)}
            room = limit_mb * 2**20
            # An image may use one layer twice. In the archive's order, so that a packed one is read once.
            for layer in sorted(set(layers), key=lambda name: given.getmember(name).offset):
                with files.scratch_file() as file:
                    if (room := room - _unpack(_file(given, layer), file, room)) < 0:
                        raise too_large
                    names[layer] = files.add(file)
    except _NOT_AN_IMAGE:
        raise InputError(
            f"{shown_as} is not a whole image archive; make one with `docker save IMAGE -o bot.tar`"
        ) from None
    return [names[name] for name in (config, *layers)]


def write_archive(parts: Sequence[str], files: SharedFiles, stream: IO[bytes]) -> None:
    """Write an archive for `docker load`, with no tags, from what `read_archive` returned."""
    config, *layers = parts
    names = {config: f"{config}.json"} | {layer: f"{layer}.tar" for layer in layers}
    manifest = [{"Config": names[config], "RepoTags": [], "Layers": [names[layer] for layer in layers]}]
    with tarfile.open(fileobj=stream, mode="w|", bufsize=2**16) as archive, files.scratch_file() as listing:
        listing.write_text(json.dumps(manifest), encoding="utf-8")
        paths = {name: files.path(part) for part, name in names.items()} | {"manifest.json": listing}
        for name, path in paths.items():
            member = tarfile.TarInfo(name)
            member.size = path.stat().st_size
            with path.open("rb") as content:
                archive.addfile(member, content)


def _chosen_image(archive: tarfile.TarFile, platform: str, shown_as: str) -> tuple[str, list[str]]:
    """Where the configuration and the layers are. `manifest.json` names only the saver's own platform."""
    present = set(archive.getnames())
    images = []
    if "manifest.json" in present:
        images = [(each["Config"], each["Layers"]) for each in _json(archive, "manifest.json")]
        if len(images) != 1:
            raise InputError(f"{shown_as} holds {len(images)} images; save only the bot's")
    if "index.json" in present:
        images += _indexed_images(archive, present)
    for config, layers in images:
        described = _json(archive, config)
        if f"{described.get('os')}/{described.get('architecture')}" == platform:
            return config, layers
    return images[0]


def _indexed_images(archive: tarfile.TarFile, present: set[str]) -> Iterator[tuple[str, list[str]]]:
    """The whole images of an archive in the OCI image layout."""

    def blob(descriptor: dict[str, str]) -> str:
        return "blobs/" + descriptor["digest"].replace(":", "/")

    waiting, seen = ["index.json"], set[str]()
    while waiting and len(seen) < MAX_LAYERS:
        seen.add(name := waiting.pop(0))
        document = _json(archive, name)
        waiting += [each for each in map(blob, document.get("manifests", ())) if each in present - seen]
        if "layers" in document:
            config, layers = blob(document["config"]), [blob(layer) for layer in document["layers"]]
            if present.issuperset([config, *layers]):
                yield config, layers


def _check_size(archive: tarfile.TarFile, limit_mb: int, shown_as: str, too_large: InputError) -> None:
    """Refuse an archive that is too large, from its headers alone and before it is unpacked."""
    size = 0
    for count, member in enumerate(archive):
        if (size := size + member.size) > limit_mb * 2**20 + 2 * MAX_JSON_BYTES:
            raise too_large
        if count == MAX_MEMBERS:
            raise InputError(f"{shown_as} holds more than {MAX_MEMBERS:,} files, which no saved image does")


def _unpack(layer: IO[bytes], target: Path, room: int) -> int:
    """Write a layer unpacked, but not far past `room`, and return how much was written."""
    start = layer.read(8)
    layer.seek(0)
    plain = next((unpack(layer) for sign, unpack in _UNPACKERS.items() if start.startswith(sign)), layer)
    with target.open("wb") as file:
        while file.tell() <= room and (chunk := _read(plain)):
            file.write(chunk)
        return file.tell()


def _read(layer: IO[bytes]) -> bytes:
    try:
        return layer.read(_CHUNK_BYTES)
    except OSError as error:  # As bz2 reports bad data.
        raise ValueError from error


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


def _json(archive: tarfile.TarFile, name: str) -> Any:
    return json.loads(_small_file(archive, name))
