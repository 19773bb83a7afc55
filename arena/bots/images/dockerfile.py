"""Building a Dockerfile, and telling whether a bot's says the same as its `bot.toml`."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from arena.bots.sandbox.engine import Engine
from arena.bots.sources.build_runner import run_build
from arena.bots.sources.manifest import DOCKERFILE, MANIFEST, Manifest
from arena.user_messages.errors import InputError


def build_image(engine: Engine, context: Path, name: str, flags: Sequence[str], shown_as: str) -> None:
    # By name, since with Docker's containerd store the id that --iidfile gives may be no image's.
    done = run_build([engine.name, "build", "--force-rm", f"--tag={name}", *flags, "."], shown_as, context)
    if done.returncode:
        engine.require_running()
        raise InputError(f"cannot build {shown_as}: `{engine.name} build` failed", done.stdout)


def require_same_program(found: dict[str, Any], folder: Path, manifest: Manifest, shown_as: str) -> None:
    """Refuse an image that starts one of the bot's scripts, where `bot.toml` starts another."""
    config = found.get("Config") or {}
    in_image = " ".join([*(config.get("Entrypoint") or ()), *(config.get("Cmd") or ())]).split()
    own = {path.name for path in folder.rglob("*")}

    def script(words: Sequence[str]) -> PurePosixPath | None:
        return next((path for path in map(PurePosixPath, words) if path.suffix and path.name in own), None)

    here, there = script(manifest.command), script(in_image)
    if here and there and here.suffix == there.suffix and here.name != there.name:
        raise InputError(
            f"{shown_as} runs {here} by its {MANIFEST}, but {there} by its {DOCKERFILE}; "
            f"make the two agree, or delete the {DOCKERFILE}"
        )
