"""A bot in the sandbox for one command, such as `check --sandbox`, as a league would run it."""

import atexit
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.bots.images.from_source import ImageMaker, is_built_by_dockerfile
from arena.bots.images.shared_files import SharedFiles
from arena.bots.program import ImageProgram
from arena.bots.sandbox.engine import find_engine
from arena.bots.sandbox.limits import Runtimes, Sandbox
from arena.bots.sources.finding_the_bot import Unpacked, named_as_sent
from arena.bots.sources.snapshot import snapshot
from arena.files.writing import user_cache

_log = logging.getLogger(__name__)


def one_off_program(
    unpacked_bot: Unpacked, sandbox: Sandbox, runtimes: Runtimes, build_args: Sequence[str], shown_as: str
) -> ImageProgram:
    """Build an image that is removed when the arena exits. Its packages stay in the user's cache."""
    engine = find_engine()
    user_cache().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=user_cache()) as name, named_as_sent(Path(name), shown_as):
        scratch = Path(name)
        files = SharedFiles(user_cache() / "layers", scratch / "draft")
        maker = ImageMaker(engine, sandbox, runtimes, files, shown_as, keeps_runtime=False)
        atexit.register(maker.remove_made)
        for note in unpacked_bot.notes:
            _log.warning(note)
        if unpacked_bot.is_image:
            image, program = maker.from_archive(unpacked_bot.bot)
            digest = image.digest
        else:
            digest = snapshot(unpacked_bot.bot, copy := scratch / "copy", sandbox.image_mb, _log.warning)
            if is_built_by_dockerfile(copy, sandbox):
                return replace(maker.by_dockerfile(copy, build_args), digest=digest)
            image, program, packages = maker.on_runtime(copy)
            for note in packages.notes:
                _log.warning(note)
            for layer in (*image.large_files, str(image.files)):
                files.path(layer).unlink()
            if packages.layers:
                files.keep()
                maker.made[:] = [each for each in maker.made if each in image.names[2:]]
    return replace(program, digest=digest)
