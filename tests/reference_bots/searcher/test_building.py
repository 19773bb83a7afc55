"""The name `searcher` when it cannot be built, and the files that it shares with the Rust kit."""

import pytest

from arena.files.shipped import shipped
from tests.support.command import Arena

SEARCHER = shipped("reference_bots") / "searcher"


@pytest.fixture
def programs(tmp_path):
    """The whole PATH: empty, until a test puts a `cargo` there."""
    (tmp_path / "bin").mkdir()
    return tmp_path / "bin"


@pytest.fixture
def arena(tmp_path, programs):
    return Arena(tmp_path / "league", PATH=str(programs), XDG_CACHE_HOME=str(tmp_path / "cache"))


def install_failing_cargo(programs):
    (programs / "cargo").write_text("#!/bin/sh\necho 'error: linker cc not found'\nexit 101\n")
    (programs / "cargo").chmod(0o755)


@pytest.mark.slow
def test_without_rust_it_says_what_is_missing_and_enters_nothing(arena):
    assert "install Rust 1.88 or later" in arena.error("submit", "searcher")
    assert list(arena.folder.iterdir()) == []


def test_a_failed_build_shows_cargos_words_and_leaves_no_source_behind(arena, programs, tmp_path):
    install_failing_cargo(programs)
    failed = arena("match", "searcher", "greedy", status=3)
    assert "cannot build searcher" in failed.stderr
    assert "linker cc not found" in failed.stderr
    assert list((tmp_path / "cache").rglob("Cargo.toml")) == []


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_named_with_the_way_to_move_it(arena, programs, tmp_path):
    install_failing_cargo(programs)
    (tmp_path / "cache").write_text("a file, where a folder is needed")
    assert "set XDG_CACHE_HOME" in arena.error("check", "searcher", status=3)


@pytest.mark.parametrize(
    ("copy", "original"),
    [
        ("spades.proto", shipped("proto") / "spades/v1/spades.proto"),
        ("src/bin/searcher/client.rs", shipped("reference_bots") / "kits/rust/src/client.rs"),
    ],
    ids=["protocol", "client"],
)
def test_it_has_what_the_rust_kit_gives_any_author(copy, original):
    assert (SEARCHER / copy).read_text() == original.read_text(), f"copy {original} to {SEARCHER / copy}"
