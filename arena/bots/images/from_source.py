"""From a copy of a bot's source to an image: on a runtime, or by its own Dockerfile."""

import contextlib
import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.bots.images.dockerfile import build_image, require_same_program
from arena.bots.images.engine_images import (
    TRANSPORT_LABEL,
    image_environment,
    image_id,
    inspected,
    remove_images,
    save_image,
    vetted,
)
from arena.bots.images.image_archive import read_archive
from arena.bots.images.layers import pack_folder, split_layer
from arena.bots.images.limited_build import LimitedBuild
from arena.bots.images.package_layers import FOLDER, Packages, install_packages
from arena.bots.images.runtimes import PYTHON_BASE, build_python_base, find_runtime
from arena.bots.images.shared_files import SharedFiles
from arena.bots.images.stored_image import StoredImage, assemble, private_name, stored_name
from arena.bots.options import IMAGE_LABEL
from arena.bots.program import ImageProgram
from arena.bots.sandbox.engine import Engine
from arena.bots.sandbox.limits import Runtimes, Sandbox
from arena.bots.sandbox.platforms import folder_for_engine
from arena.bots.sources.layout import language_of
from arena.bots.sources.manifest import DOCKERFILE, MANIFEST, WITHOUT_DOCKERFILE, read_manifest
from arena.bots.sources.start_advice import advice_for, start_advice
from arena.user_messages.errors import InputError

_ANY_SIZE_MB = 2**20


def is_built_by_dockerfile(folder: Path, sandbox: Sandbox) -> bool:
    return sandbox.dockerfiles and (folder / DOCKERFILE).is_file()


@dataclass(frozen=True, slots=True)
class ImageMaker:
    engine: Engine
    sandbox: Sandbox
    runtimes: Runtimes
    files: SharedFiles
    shown_as: str
    keeps_runtime: bool = True
    """Whether the runtime's layers go into `files`. A bot that is only tried has no need of that."""
    made: list[str] = field(default_factory=list)
    """The names of the bot's own images that are new to the engine, to remove if it is refused."""
    name: str = field(default_factory=private_name)
    """What the bot's image is called until `remove_made`."""

    def on_runtime(self, folder: Path) -> tuple[StoredImage, ImageProgram, Packages]:
        """Install a bot's packages, run its build in the sandbox, and lay its files over its runtime."""
        advice = WITHOUT_DOCKERFILE if (folder / DOCKERFILE).is_file() else ""
        with _advised(advice):
            image, program, packages = self._on_runtime(folder)
        return image, replace(program, advice=program.advice or advice), packages

    def _on_runtime(self, folder: Path) -> tuple[StoredImage, ImageProgram, Packages]:
        manifest = read_manifest(folder)
        language = language_of(folder, manifest)
        if (name := manifest.runtime or language) is None:
            raise InputError(
                f"cannot tell which runtime {self.shown_as} needs from its command, {manifest.command[0]}; "
                f'add a line such as runtime = "go" to its {MANIFEST}'
            )
        runtime = find_runtime(self.engine, name, self.runtimes)
        image = StoredImage(self._base(image_id(runtime)), command=manifest.command, options=manifest.options)
        build = LimitedBuild(self.engine, image_id(runtime), self.sandbox, self.shown_as)
        packages = install_packages(folder, build, self.files) if language == "python" else Packages()
        paths = [
            manifest.env.get("PYTHONPATH"),
            image_environment(runtime).get("PYTHONPATH"),
            f"/{FOLDER}" if packages.layers else None,
        ]
        env = manifest.env | ({"PYTHONPATH": ":".join(filter(None, paths))} if any(paths) else {})
        image = replace(image, packages=packages.layers, env=env)

        with self.files.scratch_file() as source, self.files.scratch_file() as built:
            pack_folder(folder, "bot", source)
            if manifest.build:
                self.assemble(image, build.image)
                with _advised(start_advice(folder, manifest.build)):
                    replace(build, image=self.name).run(manifest.build, env, source, "bot", built)
            large_files, rest = split_layer(built if manifest.build else source, self.files)
            image = replace(image, large_files=large_files, files=rest)
        self.assemble(image, build.image)
        program = replace(image.program(manifest.transport, None), image_id=self.name)
        return image, replace(program, advice=advice_for(folder, manifest.command)), packages

    def by_dockerfile(self, folder: Path, build_args: Sequence[str]) -> ImageProgram:
        """Build a bot's Dockerfile, which is not done in the sandbox."""
        manifest = read_manifest(folder) if (folder / MANIFEST).is_file() else None
        flags = [f"--build-arg={argument}" for argument in build_args]
        if manifest:
            flags.append(f"--label={TRANSPORT_LABEL}={manifest.transport}")
            flags += [f"--label={IMAGE_LABEL}={json.dumps(manifest.options)}"] if manifest.options else []
        if PYTHON_BASE.encode() in (folder / DOCKERFILE).read_bytes():
            build_python_base(self.engine)
        with folder_for_engine(self.engine) as context:
            build_image(
                self.engine, shutil.copytree(folder, context / "bot"), self.name, flags, self.shown_as
            )
        found = inspected(self.engine, self.name, self.shown_as)
        program = vetted(self.engine, found, self.shown_as, self.sandbox)
        if manifest is None:
            return program
        require_same_program(found, folder, manifest, self.shown_as)
        unset = {key: value for key, value in manifest.env.items() if key not in image_environment(found)}
        return replace(program, env=unset, advice=advice_for(folder, manifest.command))

    def saved(self, program: ImageProgram) -> StoredImage:
        """Take apart an image that the engine holds, so that its layers can be kept."""
        parts = save_image(self.engine, program.image_id, self.files, self.sandbox.image_mb, self.shown_as)
        return StoredImage(parts, env=dict(program.env))

    def from_archive(self, archive: Path) -> tuple[StoredImage, ImageProgram]:
        engine, sandbox = self.engine, self.sandbox
        image = StoredImage(
            read_archive(archive, self.files, sandbox.image_mb, engine.platform(), self.shown_as)
        )
        self.assemble(image)
        return image, vetted(engine, inspected(engine, self.name, self.shown_as), self.shown_as, sandbox)

    def keep(self, image: StoredImage, program: ImageProgram) -> None:
        """Keep an image's parts, and leave the image in the engine under the name that finds it again."""
        self.engine.call("tag", program.image_id, image.names[-1])
        self.made[:] = [name for name in self.made if name not in image.names]
        self.files.keep()

    def assemble(self, image: StoredImage, runtime: str = "") -> None:
        self.made.extend(assemble(self.engine, image, self.files, self.shown_as, self.name, runtime))

    def remove_made(self) -> None:
        remove_images(self.engine, self.name, *reversed(self.made))

    def _base(self, runtime: str) -> list[str]:
        """Save a runtime among the shared files, unless it is there already, and return its parts."""
        key = runtime.removeprefix("sha256:")
        if (parts := self.files.recall(key) if self.keeps_runtime else [key]) is None:
            parts = save_image(self.engine, runtime, self.files, _ANY_SIZE_MB, "a runtime")
            self.files.remember(key, parts)
        self.engine.call("tag", runtime, stored_name(parts[0]))
        return parts


@contextlib.contextmanager
def _advised(advice: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{error}; {advice}" if advice else str(error), error.details) from None
