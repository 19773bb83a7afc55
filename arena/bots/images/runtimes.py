"""Runtimes: the images, trusted by the organiser, in which entrants' source is built and run."""

import os
import shutil
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from arena.bots.images.dockerfile import build_image
from arena.bots.images.engine_images import inspect_image, inspected, pulled, require_runnable
from arena.bots.images.stored_image import hash_of
from arena.bots.sandbox.engine import Engine
from arena.bots.sandbox.limits import Runtimes
from arena.bots.sandbox.platforms import folder_for_engine
from arena.bots.sources.kits import KITS, language_named
from arena.bots.sources.snapshot import folder_digest
from arena.files.shipped import shipped
from arena.user_messages.errors import InputError, MachineError, suggestion

PYTHON_BASE = "spades-arena-python"

_SDK_PARTS = ("__init__.py", "user_messages", "rules", "records", "protocol", "sdk", "learn")
_REFERENCE_BOTS = ("*.py", "tactician/*.py", "learner/*.py", "learner/*.npz")


def find_runtime(engine: Engine, name: str, organisers: Runtimes) -> dict[str, Any]:
    """Build or pull a runtime, and inspect its image. If that fails, the entrant is not to blame."""
    language = language_named(name)
    if name not in organisers and language not in KITS:
        raise InputError(f"there is no runtime '{name}'; {suggestion(name, [*KITS, *organisers])}")
    try:
        own = organisers.get(name) or organisers.get(language)
        found = pulled(engine, own.image) if own else _kit_runtime(engine, language)
        require_runnable(engine, found, f"the runtime '{name}'")
    except InputError as error:
        raise MachineError(str(error), error.details) from None
    return found


def build_python_base(engine: Engine, platform: str | None = None) -> str:
    """Give the Python runtime the name that Dockerfiles start from, and return that name."""
    engine.call("tag", _kit_runtime(engine, "python", platform)["Id"], PYTHON_BASE)
    return PYTHON_BASE


def _kit_runtime(engine: Engine, language: str, platform: str | None = None) -> dict[str, Any]:
    variable = "ARENA_BASE_IMAGE" + ("" if language == "python" else f"_{language.upper()}")
    flags = [f"--build-arg=BASE_IMAGE={base}"] if (base := os.environ.get(variable)) else []
    flags += [f"--platform={platform}"] if platform else []
    with folder_for_engine(engine) as context:
        for target, source in _context(language):
            (context / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, context / target)
            (context / target).chmod(0o644)
        name = f"localhost/spades-arena-runtime:{language}-{hash_of([folder_digest(context), flags])[:16]}"
        if found := inspect_image(engine, name):
            return found
        build_image(
            engine, context, name, flags, f"the {language} runtime ({variable} replaces its base image)"
        )
    return inspected(engine, name, f"the {language} runtime")


def _context(language: str) -> Iterator[tuple[str, Path]]:
    """The files from which a runtime is built, each with its place in the build's context."""
    recipes = shipped("docker") / "runtimes"
    yield "Dockerfile", recipes / f"{language}.Dockerfile"
    if (script := recipes / f"{language}.sh").exists():
        yield "build", script
    for name in KITS[language].dependencies:
        yield name, shipped("reference_bots") / "kits" / language / name
    if language == "java":  # Maven fetches protoc only when there is something to compile.
        yield "spades.proto", shipped("proto") / "spades" / "v1" / "spades.proto"
    if language == "python":
        package, bots = Path(__file__).parents[2], shipped("reference_bots")
        for part in (package / name for name in _SDK_PARTS):
            for file in part.rglob("*.py") if part.is_dir() else [part]:
                yield f"arena/{file.relative_to(package)}", file
        for file in chain.from_iterable(map(bots.glob, _REFERENCE_BOTS)):
            yield f"arena/reference_bots/{file.relative_to(bots)}", file
