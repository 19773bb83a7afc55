"""Images that an engine holds: finding, vetting, saving and loading them."""

import json
import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.bots.options import options_of_image
from arena.bots.program import ImageProgram, Transport
from arena.bots.sandbox.engine import Engine, last_line
from arena.bots.sandbox.image_archive import rewrite_archive
from arena.bots.sandbox.limits import Sandbox
from arena.errors import InputError, MachineError

TRANSPORT_LABEL = "spades-arena.transport"
IMAGE_NAME = re.compile(r"[a-zA-Z0-9][\w.:/@-]{0,511}", re.ASCII)


def inspect_image(engine: Engine, name: str) -> dict[str, Any] | None:
    done = engine.attempt("image", "inspect", name)
    if done.returncode:
        engine.require_running()
        return None
    found: dict[str, Any] = json.loads(done.stdout)[0]
    return found


def find_image(engine: Engine, name: str, sandbox: Sandbox) -> ImageProgram:
    """Find an image, pulling it only if its name has a registry: a bare word is often a misspelt bot."""
    if not IMAGE_NAME.fullmatch(name):
        raise InputError(f"'{name}' is not an image's name; write it as NAME, NAME:TAG or REGISTRY/NAME:TAG")
    if inspect_image(engine, name) is None:
        if "/" not in name or name.startswith("localhost/"):
            raise InputError(f"{engine.name} has no image '{name}'; build or pull it first")
        if (pull := engine.attempt("pull", "--quiet", name, patience=None)).returncode:
            raise InputError(
                f"{engine.name} has no image '{name}', and cannot pull it: {last_line(pull.stderr)}"
            )
    return vetted(engine, name, name, sandbox)


def vetted(engine: Engine, image: str, shown_as: str, sandbox: Sandbox) -> ImageProgram:
    """The image as a program, pinned by its id. One that the sandbox cannot hold is refused."""
    found = inspect_image(engine, image)
    if found is None:
        raise MachineError(f"{engine.name} has lost the image of {shown_as}; try again")
    config = found.get("Config") or {}
    ours = engine.call(
        "version",
        "--format=" + ("{{.Client.OsArch}}" if engine.is_podman else "{{.Server.Os}}/{{.Server.Arch}}"),
    )
    if (platform := f"{found['Os']}/{found['Architecture']}") != ours:
        raise InputError(
            f"{shown_as} is built for {platform}, but this machine is {ours}; build it with --platform {ours}"
        )
    if volumes := config.get("Volumes"):
        raise InputError(
            f"{shown_as} declares a volume ({', '.join(volumes)}), which would be writable and unlimited; "
            "remove VOLUME, and write to /tmp"
        )
    if (size_mb := found["Size"] / 2**20) > sandbox.image_mb:
        raise InputError(
            f"{shown_as} is {size_mb:,.0f} MB, over the limit of {sandbox.image_mb:,} (sandbox.image_mb)"
        )
    if not config.get("Cmd") and not config.get("Entrypoint"):
        raise InputError(f"{shown_as} has no command to run; give its Dockerfile a CMD")
    label = (config.get("Labels") or {}).get(TRANSPORT_LABEL, "grpc")
    if label not in ("grpc", "stdio"):
        raise InputError(f"the label {TRANSPORT_LABEL} of {shown_as} is '{label}', but must be grpc or stdio")
    transport: Transport = label
    options = options_of_image(config.get("Labels"), shown_as)
    return ImageProgram("sha256:" + found["Id"].removeprefix("sha256:"), transport, options=options)


def save_image(engine: Engine, program: ImageProgram, archive: Path, sandbox: Sandbox) -> str:
    """Write an archive with no tags, and return the image's digest."""
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        saved = Path(folder) / "saved.tar"
        engine.call("save", f"--output={saved}", program.image_id, patience=None)
        return rewrite_archive(saved, archive, sandbox.image_mb)


def load_image(engine: Engine, archive: Path, shown_as: str) -> str:
    """Load an archive, and return the id that this engine gives it. Docker's two stores differ on that."""
    done = engine.attempt("load", "--quiet", f"--input={archive}", patience=None)
    if done.returncode:
        engine.require_running()
        raise InputError(f"{engine.name} cannot load the image in {shown_as}: {last_line(done.stderr)}")
    loaded = done.stdout
    if not (ids := re.findall(r"\b[0-9a-f]{64}\b", loaded)):
        raise MachineError(f"`{engine.name} load` did not name the image in {archive}: {last_line(loaded)}")
    return f"sha256:{ids[-1]}"


def ensure_loaded(engine: Engine, program: ImageProgram) -> ImageProgram:
    """The program under this engine's id for its image, with the default of each option that is not set."""
    if (found := inspect_image(engine, program.image_id)) is None:
        program = _loaded_again(engine, program)
        found = inspect_image(engine, program.image_id) or {}
    defaults = options_of_image((found.get("Config") or {}).get("Labels"), program.image_id)
    return replace(program, options={**defaults, **program.options})


def _loaded_again(engine: Engine, program: ImageProgram) -> ImageProgram:
    if program.archive is None or not program.archive.is_file():
        raise MachineError(
            f"{engine.name} no longer has image {program.image_id}, and there is no archive of it"
        )
    try:
        image_id = load_image(engine, program.archive, str(program.archive))
    except InputError as error:  # The archive is the arena's own, so it is the disk or the engine.
        raise MachineError(str(error)) from None
    return replace(program, image_id=image_id)
