"""Folders and image archives from strangers."""

import gzip
import hashlib
import io
import json
import os
import tarfile

import pytest

from arena.bots.sandbox.image_archive import rewrite_archive
from arena.bots.sources import snapshot as snapshots
from arena.bots.sources.snapshot import snapshot
from arena.errors import InputError
from tests.support.small_bots import stdio_bot


@pytest.fixture
def bot(tmp_path):
    return stdio_bot(tmp_path / "bot")


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_copy_leaves_out_a_leagues_files_and_what_is_ignored(bot, tmp_path):
    for name in (
        ".arena/league.db",
        "league.toml",
        "leaderboards/a",
        "deep/.git/HEAD",
        "target/out",
        "deep/kept",
    ):
        (bot / name).parent.mkdir(parents=True, exist_ok=True)
        (bot / name).touch()
    with (bot / "bot.toml").open("a") as file:
        file.write('ignore = ["./target/"]')
    snapshot(bot, tmp_path / "copy", 1)
    assert files_in(tmp_path / "copy") == {"bot.py", "bot.toml", "deep/kept"}


def test_the_digest_follows_the_content_and_not_the_times(bot, tmp_path):
    first = snapshot(bot, tmp_path / "1", 1)
    os.utime(bot / "bot.py", (0, 0))
    assert snapshot(bot, tmp_path / "2", 1) == first
    (bot / "bot.py").write_text("")
    assert snapshot(bot, tmp_path / "3", 1) != first


def test_the_sandboxs_user_can_read_a_copy_whatever_the_umask(bot, tmp_path):
    usual = os.umask(0o077)
    try:
        snapshot(bot / "bot.py", tmp_path / "copy", 1)
    finally:
        os.umask(usual)
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "copy").iterdir()] == [0o644, 0o644]


@pytest.mark.parametrize("target", ["../private", ".arena/league.db", ".", "nothing"])
def test_a_link_to_anything_but_the_bots_own_file_is_refused(bot, tmp_path, target):
    (bot / ".arena").mkdir()
    for file in tmp_path / "private", bot / ".arena/league.db":
        file.touch()
    (bot / "link").symlink_to(target)
    with pytest.raises(InputError, match="is a link"):
        snapshot(bot, tmp_path / "copy", 1)


def test_a_folder_past_a_limit_is_refused_before_anything_is_copied(bot, tmp_path, monkeypatch):
    with (bot / "weights").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        snapshot(bot, tmp_path / "copy", 1)
    bot.joinpath(*"d" * 65).mkdir(parents=True)
    with pytest.raises(InputError, match="nested over 64 deep"):
        snapshot(bot, tmp_path / "copy", 1)
    monkeypatch.setattr(snapshots, "MAX_FILES", 10)
    with pytest.raises(InputError, match="holds over 10 files"):
        snapshot(bot, tmp_path / "copy", 1)
    assert not (tmp_path / "copy").exists()


def tar(files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writing:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            writing.addfile(member, io.BytesIO(content))
    return archive.getvalue()


def image(layer=b"layer", layers=1, images=1, extra=()):
    manifest = [{"Config": "config", "RepoTags": ["python:3.11"], "Layers": ["layer"] * layers}] * images
    return tar(
        {"manifest.json": json.dumps(manifest).encode(), "config": b"{}", "layer": layer, **dict(extra)}
    )


def rewritten(tmp_path, content):
    (tmp_path / "bot.tar").write_bytes(content)
    return rewrite_archive(tmp_path / "bot.tar", tmp_path / "clean.tar", limit_mb=1)


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_an_archive_loses_its_tags_and_all_but_its_image(tmp_path, pack):
    digest = hashlib.sha256(b"{}").hexdigest()
    assert (
        rewritten(tmp_path, pack(image(pack(b"layer"), layers=2, extra={"../out": b""})))
        == f"sha256:{digest}"
    )
    with tarfile.open(tmp_path / "clean.tar") as clean:
        assert set(clean.getnames()) == {"layer-0.tar", f"{digest}.json", "manifest.json"}
        assert clean.extractfile("layer-0.tar").read()[10:] == pack(b"layer")[10:]
        assert json.load(clean.extractfile("manifest.json"))[0]["RepoTags"] == []


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"", "not a whole image archive"),
        (lambda: tar({"bot.py": b""}), "not a whole image archive"),
        (lambda: tar({"manifest.json": b"[3]"}), "not a whole image archive"),
        (lambda: image(bytes(50_000))[:20_000], "not a whole image archive"),
        (lambda: image(gzip.compress(b"layer")[:-3]), "not a whole image archive"),
        (lambda: image(extra={"n" * 100_000: b""}), "not a whole image archive"),
        (lambda: image(images=2), "holds 2 images"),
        (lambda: image(layers=257), "over 256 layers"),
        (lambda: image(b"\x28\xb5\x2f\xfd"), "neither plain nor gzip"),
        (lambda: gzip.compress(image(bytes(10 * 2**20))), "over the limit of 1 MB"),
        (lambda: image(gzip.compress(bytes(2 * 2**20))), "over the limit of 1 MB"),
    ],
)
def test_a_bad_archive_is_refused_with_the_reason(tmp_path, make, words):
    with pytest.raises(InputError, match=words):
        rewritten(tmp_path, make())
