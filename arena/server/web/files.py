"""Answering with a file."""

import asyncio
import errno
import mimetypes
import os
import re
from collections.abc import Callable
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from time import monotonic

from fastapi import HTTPException, Request, Response

from arena.server.page_cache import PageCache
from arena.server.refusals import RefusedError
from arena.user_messages.errors import BAD_PATH_ERRORS

_SECONDS_FOR_A_FILE = 30
_SECONDS_BETWEEN_LOOKS = 0.025
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][\w.@-]*", re.ASCII)
_STATIC = [Path(str(files(package) / "static")) for package in ("arena.server.web", "arena.report.site")]
_TYPES = mimetypes.MimeTypes()  # Python's own table, and not the machine's.


def static_file(request: Request, name: str) -> Response:
    """Send a script, a style sheet or an icon: the server's own, or else the static site's."""
    for folder in _STATIC:
        if _PLAIN_NAME.fullmatch(name) and (response := _send(request, folder / name)):
            response.headers["Cache-Control"] = "private, no-cache"
            return response
    raise HTTPException(HTTPStatus.NOT_FOUND)


async def cached_page(request: Request, cache: PageCache, page: str) -> Response:
    """Send the page at this path of the site. If nobody has read it lately, it is written first."""
    try:
        cache.want(page)
        return await once_written(request, cache.copy(page), lambda: os.utime(cache.mark(page)))
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENAMETOOLONG):
            raise HTTPException(HTTPStatus.NOT_FOUND) from None
        raise


async def once_written(
    request: Request, path: Path, meanwhile: Callable[[], None] = lambda: None
) -> Response:
    """Send a file that the pages' process writes, and may be about to write for the first time."""
    deadline = monotonic() + _SECONDS_FOR_A_FILE
    while not (response := _send(request, path)):
        if monotonic() > deadline:
            raise RefusedError(
                HTTPStatus.SERVICE_UNAVAILABLE, "the league is being rated; try again soon", 10
            )
        meanwhile()
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    return response


def _send(request: Request, path: Path) -> Response | None:
    """The file, if there is one, or 304 if the asker has it, which makes polling cheap."""
    try:
        with path.open("rb") as file:
            stat = os.fstat(file.fileno())
            headers = {"ETag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"'}
            if headers["ETag"] in request.headers.get("if-none-match", ""):
                return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
            return Response(file.read(), headers=headers, media_type=media_type_of(path.name))
    except OSError as error:
        if error.errno in BAD_PATH_ERRORS:
            return None
        raise


def media_type_of(name: str) -> str:
    return _TYPES.guess_type(name)[0] or "text/plain"


def download(name: str, content: str | bytes, media_type: str) -> Response:
    """Send a file to be saved. `name` must be the arena's own text, since it goes in a header."""
    return Response(
        content, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=media_type
    )
