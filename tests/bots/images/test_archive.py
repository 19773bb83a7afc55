"""Image archives from strangers, and the tar that a stranger's build gives back."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import tarfile

import pytest
import zstandard

from arena.bots.images.image_archive import is_image_archive, read_archive, write_archive
from arena.bots.images.layers import repack
from arena.bots.images.shared_files import SharedFiles
from arena.user_messages.errors import InputError
from tests.support.packed import link, tar


def sha(content):
    return hashlib.sha256(content).hexdigest()


def image(layer=b"layer", layers=1, images=1, extra=()):
    manifest = [{"Config": "config", "RepoTags": ["python:3.11"], "Layers": ["layer"] * layers}] * images
    return tar(
        {"manifest.json": json.dumps(manifest).encode(), "config": b"{}", "layer": layer, **dict(extra)}
    )


def read(tmp_path, content, platform="linux/amd64"):
    (tmp_path / "bot.tar").write_bytes(content)
    return read_archive(tmp_path / "bot.tar", SharedFiles.beside(tmp_path / "kept"), 1, platform, "bot.tar")


@pytest.mark.parametrize(
    ("pack", "pack_layer"),
    [
        (bytes, bytes),
        (gzip.compress, gzip.compress),
        (bytes, zstandard.compress),
        (bz2.compress, lzma.compress),
    ],
    ids=["plain", "gzip", "zstd", "xz"],
)
def test_an_archive_loses_its_tags_and_all_but_its_image(tmp_path, pack, pack_layer):
    parts = read(tmp_path, pack(image(pack_layer(b"layer"), layers=2, extra={"../out": b""})))
    assert parts == [sha(b"{}"), sha(b"layer"), sha(b"layer")]
    assert is_image_archive(tmp_path / "bot.tar", 1)
    write_archive(parts, SharedFiles.beside(tmp_path / "kept"), stream := io.BytesIO())
    with tarfile.open(fileobj=io.BytesIO(stream.getvalue())) as clean:
        assert sorted(clean.getnames()) == sorted([f"{parts[1]}.tar", f"{parts[0]}.json", "manifest.json"])
        assert clean.extractfile(f"{parts[1]}.tar").read() == b"layer"
        assert json.load(clean.extractfile("manifest.json"))[0]["RepoTags"] == []


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"", "not a whole image archive"),
        (lambda: tar({"bot.py": b""}), "not a whole image archive"),
        (lambda: tar({"manifest.json": b"[3]"}), "not a whole image archive"),
        (lambda: image(bytes(50_000))[:20_000], "not a whole image archive"),
        (lambda: image(gzip.compress(b"layer")[:-3]), "not a whole image archive"),
        (lambda: image(b"BZh9 nonsense"), "not a whole image archive"),
        (lambda: image(b"\x28\xb5\x2f\xfd" + b"\xff" * 20), "not a whole image archive"),
        (lambda: image(extra={"n" * 100_000: b""}), "not a whole image archive"),
        (lambda: image(images=2), "holds 2 images"),
        (lambda: image(layers=257), "over 256 layers"),
        (lambda: gzip.compress(image(bytes(10 * 2**20))), "over the limit of 1 MB"),
        (lambda: image(gzip.compress(bytes(2 * 2**20))), "over the limit of 1 MB"),
        (lambda: image(zstandard.compress(bytes(2 * 2**20))), "over the limit of 1 MB"),
    ],
)
def test_a_bad_archive_is_refused_with_the_reason(tmp_path, make, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, make())


@pytest.mark.parametrize("ours", ["amd64", "arm64"])
def test_from_an_archive_for_two_processors_this_machines_image_is_taken(tmp_path, ours):
    files = {}

    def blob(content):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        files[f"blobs/sha256/{sha(content)}"] = content
        return {"digest": f"sha256:{sha(content)}"}

    images = [
        {"config": blob({"os": "linux", "architecture": arch}), "layers": [blob(arch.encode())]}
        for arch in ("arm64", "amd64")
    ]
    config, layer = list(files)[:2]  # It was saved on an arm64 machine.
    files["manifest.json"] = json.dumps([{"Config": config, "Layers": [layer]}]).encode()
    nested = blob({"manifests": [{"digest": "sha256:" + "0" * 64}, *map(blob, images)]})
    files["index.json"] = json.dumps({"manifests": [nested]}).encode()
    assert read(tmp_path, tar(files), f"linux/{ours}")[1:] == [sha(ours.encode())]


def test_source_with_a_manifest_of_its_own_is_not_taken_for_an_image(tmp_path):
    (tmp_path / "bot.tar").write_bytes(tar({"manifest.json": b'{"name": "bot"}', "bot.py": b""}))
    assert not is_image_archive(tmp_path / "bot.tar", 1)


def repacked(tmp_path, files):
    (tmp_path / "built").write_bytes(tar(files))
    repack(tmp_path / "built", "bot", tmp_path / "layer", 1)
    with tarfile.open(tmp_path / "layer") as layer:
        return {member.name: (member.mode, member.linkname) for member in layer}


def test_a_builds_files_keep_their_links_and_lose_any_privilege(tmp_path):
    files = {"./a": {"mode": 0o4700}, "./b": link("./a", tarfile.LNKTYPE), "./c": link("/opt/lib")}
    assert repacked(tmp_path, files | {"./device": {"type": tarfile.CHRTYPE}}) == {
        "bot/a": (0o755, ""),
        "bot/b": (0o644, "bot/a"),
        "bot/c": (0o644, "/opt/lib"),
    }


@pytest.mark.parametrize(
    "files",
    [
        {"../etc/passwd": b""},
        {"out": link("/etc"), "out/passwd": b""},
        {"out": link("/etc/passwd"), "./out": b""},
        {"copy": link("../etc/passwd", tarfile.LNKTYPE)},
        {".wh.file": b""},
        {"large": bytes(2**20 + 1)},
    ],
    ids=lambda files: list(files)[-1],
)
def test_a_build_cannot_leave_anything_outside_its_folder_or_over_its_limit(tmp_path, files):
    with pytest.raises(ValueError, match="it left"):
        repacked(tmp_path, files)
