"""Answering with a file."""

import mimetypes
import os
import re
from http import HTTPStatus
from pathlib import Path

from fastapi import Request, Response

from arena.server.refusals import RefusedError
from arena.user_messages.errors import BAD_PATH_ERRORS

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][\w.@-]*", re.ASCII)
_TYPES = mimetypes.MimeTypes()  # Python's own table, and not the machine's.


def file_response(request: Request, folder: Path, *names: str, may_be_kept: bool = False) -> Response:
    """Send a small file from below a folder, or 304 if the asker has it, which makes polling cheap.

    A browser may not keep a league's pages, or Back would show them after signing out.
    """
    missing = RefusedError(HTTPStatus.NOT_FOUND, "there is no such page")
    if not all(map(_PLAIN_NAME.fullmatch, names)):
        raise missing
    try:
        with folder.joinpath(*names).open("rb") as file:
            stat = os.fstat(file.fileno())
            headers = {
                "ETag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"',
                "Cache-Control": "private, no-cache" if may_be_kept else "no-store",
            }
            if headers["ETag"] in request.headers.get("if-none-match", ""):
                return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
            return Response(
                file.read(), headers=headers, media_type=_TYPES.guess_type(names[-1])[0] or "text/plain"
            )
    except OSError as error:
        if error.errno in BAD_PATH_ERRORS:
            raise missing from None
        raise


def download(name: str, content: str | bytes, media_type: str) -> Response:
    """Send a file to be saved. `name` must be the arena's own text, since it goes in a header."""
    return Response(
        content, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=media_type
    )
