"""An image as a league keeps it: a short list of shared files, from which an engine can be given it again."""

import functools
import hashlib
import json
import secrets
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path

from arena.bots.images.engine_images import (
    copying,
    image_id,
    inspect_image,
    inspected,
    load_image,
    remove_images,
    with_layers,
)
from arena.bots.images.image_archive import write_archive
from arena.bots.images.shared_files import SHARED, SharedFiles
from arena.bots.options import OptionValue, options_of_image
from arena.bots.program import ImageProgram, Transport
from arena.bots.sandbox.engine import Engine
from arena.files.writing import write_whole
from arena.user_messages.errors import InputError, MachineError

IMAGE_FILE = "image.json"


@dataclass(frozen=True, slots=True)
class StoredImage:
    """The content of an entry's `image.json`. Each part is named as in `SharedFiles`."""

    base: Sequence[str]
    """The configuration and then the layers of the runtime, or of a bot that came as an image."""
    packages: Sequence[str] = ()
    """The layers that hold its Python packages."""
    files: str | None = None
    """The layer that holds `/bot`."""
    command: Sequence[str] = ()
    env: dict[str, str] = field(default_factory=dict)
    options: dict[str, OptionValue] = field(default_factory=dict)
    large_files: Sequence[str] = ()
    """A layer for each of the large files of `/bot`, which are not in `files`."""

    @staticmethod
    def read(file: Path) -> "StoredImage":
        try:
            return StoredImage(**json.loads(file.read_bytes()))
        except (ValueError, TypeError):
            raise MachineError(
                f"{file} is damaged; restore it from a copy, or submit its bot again"
            ) from None

    def write(self, file: Path) -> None:
        write_whole(file, json.dumps(self._fields, indent=1) + "\n")

    @property
    def parts(self) -> list[str]:
        return [*self.base, *chain.from_iterable(self.additions)]

    @property
    def additions(self) -> list[Sequence[str]]:
        """The groups of layers that go over the base, in order. Each makes an image of its own."""
        groups = self.packages, self.large_files, [self.files] if self.files else []
        return [layers for layers in groups if layers]

    @property
    def _fields(self) -> dict[str, object]:
        """The fields to write and to hash. An image with no large file has the digest that it always had."""
        return {key: value for key, value in asdict(self).items() if value or key != "large_files"}

    @property
    def digest(self) -> str:
        """A hash of the image. With nothing added it is that of its configuration, which is Podman's id."""
        return "sha256:" + (hash_of(self._fields) if self.files or self.env else self.base[0])

    @property
    def names(self) -> list[str]:
        """The engine's names for the base, and for the image after each of its `additions`."""
        keys = [self.base[0]]
        for layers in filter(None, (self.packages, self.large_files, self.files)):
            keys.append(hash_of([keys[-1], layers]))
        return [stored_name(key) for key in keys]

    def program(self, transport: Transport, file: Path | None) -> ImageProgram:
        return ImageProgram(
            self.names[-1], transport, file, self.options, command=tuple(self.command), env=self.env
        )


def hash_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def stored_name(key: str) -> str:
    """A name by which to find an image again. Its id will not do: Docker's two stores give different ones."""
    return f"localhost/spades-arena-kept:{key.removeprefix('sha256:')}"


def private_name() -> str:
    """A name that nobody else removes. An engine keeps an image for as long as it has any name."""
    return f"localhost/spades-arena-build:{secrets.token_hex(8)}"


def assemble(
    engine: Engine, image: StoredImage, files: SharedFiles, shown_as: str, name: str, runtime: str = ""
) -> list[str]:
    """Give the engine whatever it lacks of an image, as `name`, and return the image's `names` that are new.

    Every league on the engine shares those, and its `prune` may remove one at any moment. So each step builds
    on `name`, a `private_name`. `runtime` is the id of the base, if the engine holds that as a runtime.
    """
    names, additions, made = image.names, image.additions, []
    sources, last_present = [runtime or names[0], *names[1:]], len(additions)
    while last_present >= 0 and engine.attempt("tag", sources[last_present], name).returncode:
        last_present -= 1
    if last_present < 0:
        loaded = load_image(engine, functools.partial(write_archive, image.base, files), shown_as)
        engine.call("tag", loaded, name)
        engine.call("tag", name, names[0])
        made.append(names[0])
    for step in range(max(last_present, 0), len(additions)):
        with_layers(engine, name, [files.path(layer) for layer in additions[step]])
        engine.call("tag", name, names[step + 1])
        made.append(names[step + 1])
    return made


def ensure_loaded(engine: Engine, program: ImageProgram) -> ImageProgram:
    """The program under this engine's id for its image, with the default of each option that is not set."""
    found = inspect_image(engine, program.image_id)
    if found is None:
        try:
            found = inspected(engine, _restored(engine, program), program.image_id)
        except InputError as error:  # The files are the arena's own, so it is the disk or the engine.
            raise MachineError(str(error)) from None
    defaults = options_of_image((found.get("Config") or {}).get("Labels"), program.image_id)
    return replace(program, image_id=image_id(found), options={**defaults, **program.options})


def _restored(engine: Engine, program: ImageProgram) -> str:
    archive = program.archive
    if archive is None or not archive.is_file():
        raise MachineError(
            f"{engine.name} no longer has image {program.image_id}, and there is no archive of it"
        )
    if archive.name == IMAGE_FILE:
        image, name = StoredImage.read(archive), private_name()
        with tempfile.TemporaryDirectory() as draft:  # The league's folder may be read-only.
            files = SharedFiles(archive.parents[1] / SHARED, Path(draft))
            try:
                assemble(engine, image, files, str(archive), name)
            finally:
                remove_images(engine, name)
        return image.names[-1]
    name = stored_name(program.image_id)  # Release 0.1.0 kept each image as one whole archive.
    if inspect_image(engine, name) is None:
        engine.call("tag", load_image(engine, copying(archive), str(archive)), name)
    return name
