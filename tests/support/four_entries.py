import shutil

import pytest

from tests.support.command import Arena
from tests.support.small_bots import stdio_bot


@pytest.fixture(scope="session")
def four_entries(tmp_path_factory):
    """A league of ada, bob, cy and dee, with two-hand games, that has not played."""
    folder = tmp_path_factory.mktemp("four")
    arena = Arena(folder / "league")
    arena("init", "--no-reference-bots", "--max-hands", "2", "--rules", "low-club")
    for name, bid, pick in ("ada", 3, -1), ("bob", 2, 0), ("cy", 4, -1), ("dee", 7, 0):
        arena("submit", stdio_bot(folder / name, bid=bid, pick=pick), "--trusted")
    return arena.folder


@pytest.fixture
def league(four_entries, tmp_path):
    return Arena(shutil.copytree(four_entries, tmp_path / "copy"))
