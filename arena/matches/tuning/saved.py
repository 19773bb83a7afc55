"""What a tuning has played so far. It is saved after each step, so that the same command resumes it."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.files.writing import write_whole
from arena.user_messages.errors import InputError

STATE = "tuning.json"
PLOT = "paths.svg"


class MatchResult(BaseModel):
    """The result of a match between two sets of values, from the side of the first."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    gain: float
    """By how much the win rate was over 50%."""
    interval: tuple[float, float]
    boards: Annotated[int, Field(gt=0)]
    hands: Annotated[int, Field(gt=0)]
    forfeits: int


class SavedTuning(BaseModel):
    format_version: Literal[1] = 1
    seed: str
    hands_a_step: Annotated[int, Field(gt=0)]
    digests: list[str] | None = None
    """The digest of each bot that plays, so that an edit is noticed. An earlier release saved none."""
    steps: list[MatchResult] = []
    confirmation_by_games: MatchResult | None = None
    """The best values against the first ones, after the last of `steps`."""

    @staticmethod
    def read(folder: Path) -> "SavedTuning | None":
        if not (folder / STATE).exists():
            return None
        try:
            return SavedTuning.model_validate_json((folder / STATE).read_bytes())
        except ValidationError:
            raise InputError(f"{folder / STATE} is damaged, or from a newer arena; add --restart") from None

    def write(self, folder: Path) -> None:
        write_whole(folder / STATE, self.model_dump_json(indent=2) + "\n")


def folder_name(bot: str, settings: Mapping[str, object]) -> str:
    """The name of a tuning's folder. Only tunings with the same settings share one, and so resume."""
    name = re.sub(r"[^\w@-]+", "_", Path(bot).resolve().name, flags=re.ASCII)[:40]
    return f"{name}-{hashlib.sha256(json.dumps([bot, settings], sort_keys=True).encode()).hexdigest()[:8]}"
