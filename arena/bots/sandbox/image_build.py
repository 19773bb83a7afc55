"""Building a bot's image, and the Python base image that many start from."""

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.bots.options import IMAGE_LABEL
from arena.bots.sandbox.engine import Engine
from arena.bots.sandbox.images import TRANSPORT_LABEL, inspect_image
from arena.bots.sources.build_output import run_build
from arena.bots.sources.manifest import MANIFEST, read_manifest
from arena.bots.sources.snapshot import folder_digest
from arena.errors import InputError
from arena.shipped import shipped

PYTHON_BASE = "spades-arena-python"
_CONTENT_LABEL = "spades-arena.sdk"
_SDK_PARTS = ("__init__.py", "errors.py", "limits.py", "rules", "records", "protocol", "sdk")


def build_python_base(engine: Engine) -> str:
    """Build the base image from this installed copy of the SDK, and return its name."""
    public = os.environ.get("ARENA_BASE_IMAGE")
    with tempfile.TemporaryDirectory() as folder:
        context = Path(folder)
        _copy_sdk(context / "arena")
        shutil.copyfile(shipped("docker") / "python-base.Dockerfile", context / "Dockerfile")
        content = f"{folder_digest(context)} {public or ''}"
        built = inspect_image(engine, PYTHON_BASE)
        if built is None or (built["Config"].get("Labels") or {}).get(_CONTENT_LABEL) != content:
            flags = [f"--tag={PYTHON_BASE}", f"--label={_CONTENT_LABEL}={content}"]
            flags += [f"--build-arg=BASE_IMAGE={public}"] if public else []
            _build(engine, context, flags, "the Python base image (ARENA_BASE_IMAGE replaces the public one)")
    return PYTHON_BASE


def build_bot_image(engine: Engine, snapshot: Path, shown_as: str, build_args: Sequence[str] = ()) -> str:
    """Build an image and return its id. A Python bot with no Dockerfile is given one, in its snapshot."""
    flags = [f"--build-arg={argument}" for argument in build_args]
    if (snapshot / MANIFEST).is_file():
        flags.append(f"--label={TRANSPORT_LABEL}={read_manifest(snapshot).transport}")
        if options := read_manifest(snapshot).options:
            flags.append(f"--label={IMAGE_LABEL}={json.dumps(options)}")
    dockerfile = snapshot / "Dockerfile"
    if not dockerfile.is_file():
        dockerfile.write_text(_python_dockerfile(snapshot, shown_as))
    if PYTHON_BASE.encode() in dockerfile.read_bytes():
        build_python_base(engine)
    return _build(engine, snapshot, flags, shown_as)


def _python_dockerfile(snapshot: Path, shown_as: str) -> str:
    manifest = read_manifest(snapshot) if (snapshot / MANIFEST).is_file() else None
    if manifest is None or manifest.command[0] != "python" or manifest.build:
        raise InputError(f"{shown_as} has no Dockerfile; add one, or if you trust the code, use --trusted")
    command = ["env", *(f"{name}={value}" for name, value in manifest.env.items()), *manifest.command]
    return f"FROM {PYTHON_BASE}\nCOPY . /bot\nCMD {json.dumps(command)}\n"


def _copy_sdk(target: Path) -> None:
    package = Path(__file__).parents[2]
    for part in _SDK_PARTS:
        source = package / part
        for file in source.rglob("*.py") if source.is_dir() else [source]:
            copy = target / file.relative_to(package)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _build(engine: Engine, context: Path, flags: Sequence[str], shown_as: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        id_file = Path(folder) / "id"
        done = run_build(
            [engine.name, "build", "--force-rm", f"--iidfile={id_file}", *flags, str(context)], shown_as
        )
        if done.returncode:
            engine.require_running()
            raise InputError(f"cannot build {shown_as}: `{engine.name} build` failed", done.stdout)
        return id_file.read_text().strip()
