"""Building `searcher` on first use. The installed package may be read-only, so it goes in a cache."""

import hashlib
import logging
import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from arena.bots.sources.build_runner import run_build
from arena.files.shipped import shipped
from arena.files.writing import user_cache
from arena.user_messages.errors import InputError, MachineError

_log = logging.getLogger(__name__)

_SOURCE = ("Cargo.toml", "build.rs", "spades.proto", "src/**/*.rs")


def built_searcher() -> Path:
    source = _source_files()
    digest = hashlib.sha256(repr(sorted(source.items())).encode()).hexdigest()
    cache = user_cache()
    root = cache / f"searcher-{digest[:16]}"
    program = root / "bin" / ("searcher.exe" if os.name == "nt" else "searcher")
    if program.exists():
        return program
    if not shutil.which("cargo"):
        raise InputError(
            "searcher is written in Rust, and `cargo` is not on the PATH; "
            "install Rust 1.88 or later (https://rustup.rs), or play tactician"
        )
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "lock"):
            if not program.exists():
                _build(source, root)
    except OSError as error:
        raise MachineError(
            f"cannot build searcher in {cache}: {error.strerror}; set XDG_CACHE_HOME to another folder"
        ) from None
    return program


def _source_files() -> dict[str, bytes]:
    folder = shipped("reference_bots") / "searcher"
    paths = (path for pattern in _SOURCE for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _build(source: dict[str, bytes], root: Path) -> None:
    _log.warning("Building searcher in %s. This happens once, and takes a minute or two.", root)
    with tempfile.TemporaryDirectory(dir=root) as copy:
        for name, content in source.items():
            path = Path(copy, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # `cargo install` moves the program into place whole, so an interrupted build leaves none.
        command = ["cargo", "install", "--force", "--path", ".", "--root", str(root)]
        done = run_build(command, "searcher", Path(copy))
    if done.returncode:
        raise MachineError(
            "cannot build searcher; it needs Rust 1.88 or later, a linker, and a network to fetch its crates",
            done.stdout,
        )
