"""Building a Dockerfile, and telling whether a bot's says the same as its `bot.toml`."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from arena.bots.sandbox.engine import Engine
from arena.bots.sources.build_output import run_build
from arena.bots.sources.kits import KITS
from arena.bots.sources.manifest import DOCKERFILE, MANIFEST, Manifest, read_manifest
from arena.errors import InputError
from arena.shipped import shipped


def build_image(engine: Engine, context: Path, name: str, flags: Sequence[str], shown_as: str) -> None:
    # By name, since with Docker's containerd store the id that --iidfile gives may be no image's.
    done = run_build([engine.name, "build", "--force-rm", f"--tag={name}", *flags, str(context)], shown_as)
    if done.returncode:
        engine.require_running()
        raise InputError(f"cannot build {shown_as}: `{engine.name} build` failed", done.stdout)


def runtime_does_better(folder: Path) -> bool:
    """Whether a bot's Dockerfile is just its kit's, and either adds nothing or has fallen behind `bot.toml`.

    The other kits' Dockerfiles can fetch dependencies that a runtime lacks, but Python's cannot.
    """
    if not (folder / MANIFEST).is_file():
        return False
    own, manifest = _instructions(folder), read_manifest(folder)
    for language in KITS:
        kit = shipped("reference_bots") / "kits" / language
        if own == _instructions(kit):
            stock = read_manifest(kit)
            same = (manifest.command, manifest.build, manifest.runtime) == (stock.command, stock.build, None)
            return language == "python" or not same
    return False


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


def _instructions(folder: Path) -> list[bytes]:
    # The kits of release 0.1.0 had short names for their images.
    lines = (folder / DOCKERFILE).read_bytes().replace(b"docker.io/library/", b"").splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith(b"#")]
