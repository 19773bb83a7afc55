"""Images in an engine: finding, checking, saving and loading them, and adding files to them."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from arena.bots.images.image_archive import read_archive
from arena.bots.images.shared_files import SharedFiles
from arena.bots.options import options_of_image
from arena.bots.program import ImageProgram, Transport
from arena.bots.sandbox.engine import Engine, last_line
from arena.bots.sandbox.limits import Sandbox
from arena.user_messages.errors import InputError, MachineError

TRANSPORT_LABEL = "spades-arena.transport"
IMAGE_NAME = re.compile(r"[a-zA-Z0-9][\w.:/@-]{0,511}", re.ASCII)


def inspect_image(engine: Engine, name: str) -> dict[str, Any] | None:
    done = engine.attempt("image", "inspect", name)
    if done.returncode:
        engine.require_running()
        return None
    found: dict[str, Any] = json.loads(done.stdout)[0]
    return found


def image_id(found: dict[str, Any]) -> str:
    return "sha256:" + str(found["Id"]).removeprefix("sha256:")


def image_environment(found: dict[str, Any]) -> dict[str, str]:
    return dict(each.partition("=")[::2] for each in (found.get("Config") or {}).get("Env") or ())


def pulled(engine: Engine, name: str) -> dict[str, Any]:
    """Inspect an image, pulling it only if its name has a registry: a bare word is often a misspelt bot."""
    if not IMAGE_NAME.fullmatch(name):
        raise InputError(f"'{name}' is not an image's name; write it as NAME, NAME:TAG or REGISTRY/NAME:TAG")
    if found := inspect_image(engine, name):
        return found
    if "/" not in name or name.startswith("localhost/"):
        raise InputError(f"{engine.name} has no image '{name}'; build or pull it first")
    if (pull := engine.attempt("pull", "--quiet", name, patience=None)).returncode:
        raise InputError(f"{engine.name} has no image '{name}', and cannot pull it: {last_line(pull.stderr)}")
    return inspected(engine, name, name)


def inspected(engine: Engine, image: str, shown_as: str) -> dict[str, Any]:
    """Inspect an image that the engine has just built or loaded."""
    if (found := inspect_image(engine, image)) is None:
        raise MachineError(f"{engine.name} has lost the image of {shown_as}; try again")
    return found


def require_runnable(engine: Engine, found: dict[str, Any], shown_as: str) -> None:
    ours = engine.platform()
    if (platform := f"{found['Os']}/{found['Architecture']}") != ours:
        raise InputError(
            f"{shown_as} is built for {platform}, but this machine is {ours}; build it with --platform {ours}"
        )
    if volumes := (found.get("Config") or {}).get("Volumes"):
        raise InputError(
            f"{shown_as} declares a volume ({', '.join(volumes)}), which would be writable and unlimited; "
            "remove VOLUME, and write to /tmp"
        )


def vetted(engine: Engine, found: dict[str, Any], shown_as: str, sandbox: Sandbox) -> ImageProgram:
    """An inspected image as a program, pinned by its id. One that the sandbox cannot hold is refused."""
    require_runnable(engine, found, shown_as)
    config = found.get("Config") or {}
    if (size_mb := _unpacked_bytes(engine, found) / 2**20) > sandbox.image_mb:
        raise InputError(
            f"{shown_as} is {size_mb:,.0f} MB, over the limit of {sandbox.image_mb:,} (sandbox.image_mb)"
        )
    if not config.get("Cmd") and not config.get("Entrypoint"):
        raise InputError(f"{shown_as} has no command to run; give its Dockerfile a CMD")
    label = (config.get("Labels") or {}).get(TRANSPORT_LABEL, "grpc")
    if label not in ("grpc", "stdio"):
        raise InputError(f"the label {TRANSPORT_LABEL} of {shown_as} is '{label}', but must be grpc or stdio")
    transport: Transport = label
    return ImageProgram(image_id(found), transport, options=options_of_image(config.get("Labels"), shown_as))


def _unpacked_bytes(engine: Engine, found: dict[str, Any]) -> int:
    if "Descriptor" not in found:
        return int(found["Size"])
    # Docker's containerd store counts the packed layers in `Size`, with or without the unpacked ones.
    return sum(map(int, engine.call("history", "--human=false", "--format={{.Size}}", found["Id"]).split()))


def save_image(engine: Engine, image: str, files: SharedFiles, limit_mb: int, shown_as: str) -> list[str]:
    """Add an image's parts to `files`, and return their names, as `read_archive` does."""
    with files.scratch_file() as saved:
        with saved.open("wb") as file:
            engine.read_from("save", image, into=file)
        return read_archive(saved, files, limit_mb, engine.platform(), shown_as)


def load_image(engine: Engine, write: Callable[[IO[bytes]], None], shown_as: str) -> str:
    """Load an archive, and return the id that this engine gives it. Docker's two stores differ on that."""
    done = engine.write_to("load", "--quiet", write=write)
    ids = re.findall(r"Loaded image.*\b([0-9a-f]{64})\b", done.stdout)
    # With the containerd store, Docker says this and exits with 0.
    unpack_error = re.search(r"Error unpacking image.*", done.stdout + done.stderr)
    if done.returncode or unpack_error:
        engine.require_running()
        remove_images(engine, *ids)
        complaint = last_line(unpack_error[0] if unpack_error else done.stderr)
        failure = MachineError if "no space left" in complaint else InputError
        raise failure(f"{engine.name} cannot load the image in {shown_as}: {complaint}")
    if not ids:
        raise MachineError(
            f"`{engine.name} load` did not name the image in {shown_as}: {last_line(done.stdout)}"
        )
    return f"sha256:{ids[-1]}"


def copying(file: Path) -> Callable[[IO[bytes]], None]:
    def write(stream: IO[bytes]) -> None:
        with file.open("rb") as content:
            shutil.copyfileobj(content, stream)

    return write


def with_layers(engine: Engine, name: str, layers: Sequence[Path]) -> None:
    """Unpack these tar files over the image `name`, and give the result that name. Nothing is run."""
    flags = ["--pull=never", "--network=none", *(["--http-proxy=false"] if engine.is_podman else [])]
    with engine.created(*flags, name, "never-started") as container:
        for layer in layers:
            if (done := engine.write_to("cp", "-", f"{container}:/", write=copying(layer))).returncode:
                raise MachineError(f"`{engine.name} cp` failed: {last_line(done.stderr)}")
        engine.call("commit", container, name, patience=None)


def remove_images(engine: Engine, *names: str) -> None:
    """Remove images that no container is using. What they were built from stays, for the next build."""
    if names:
        engine.attempt("rmi", "--no-prune", *names)
