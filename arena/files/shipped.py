"""Where the files that ship with the arena are, in a checkout or an installed copy."""

from importlib.resources import files
from pathlib import Path
from typing import Literal


def shipped(folder: Literal["docker", "proto", "reference_bots"]) -> Path:
    return Path(str(files(f"arena.{folder}")))
