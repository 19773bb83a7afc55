"""Doing what a form asks only once. A second click or a reload gets the first answer again.

Each form has a random `once` field, so the hash of its fields is a key that only its browser can make. An
answer may hold a token or a link, so it is stored encrypted with that key, and the key is not stored.
"""

import asyncio
import base64
import contextlib
import hashlib
import json
from http import HTTPStatus
from http.cookies import SimpleCookie
from io import BufferedIOBase
from pathlib import Path
from typing import cast
from weakref import WeakValueDictionary

from cryptography.fernet import Fernet, InvalidToken
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from starlette.datastructures import FormData, UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.files.writing import write_whole

MOST_ANSWERS = 2000
"""How many answers are kept. The oldest are deleted."""


class AlreadyAnsweredError(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


class _Answer(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    status: int
    headers: dict[str, str]
    body: bytes
    sent_with: str
    """The cookie that the form was sent with."""


class SentForms:
    """The middleware that keeps the answer to each form that `require_first_sending` has let through."""

    def __init__(self, app: ASGIApp, folder: Path, cookie: str) -> None:
        self._app, self._folder, self._cookie = app, folder, cookie
        self._locks: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            await self._app(scope, receive, send)
            return
        request, key = Request(scope), b""
        cookie = request.cookies.get(self._cookie, "")

        async def take_turn(form_key: bytes) -> None:
            nonlocal key
            await turn.enter_async_context(self._locks.setdefault(form_key, asyncio.Lock()))
            if response := self._earlier_response(form_key, cookie):
                raise AlreadyAnsweredError(response)
            key = form_key

        request.state.take_turn = take_turn
        async with contextlib.AsyncExitStack() as turn:
            response = await whole_response(self._app, scope, receive)
            if key and response.status_code < HTTPStatus.BAD_REQUEST:
                await run_in_threadpool(self._keep, key, response, cookie)
        await response(scope, receive, send)

    def _earlier_response(self, key: bytes, cookie: str) -> Response | None:
        try:
            answer = _Answer.model_validate_json(Fernet(key).decrypt(self._file(key).read_bytes()))
        except (FileNotFoundError, InvalidToken):  # A power cut can leave an empty file.
            return None
        # A second click may already carry the cookie that the first answer set. Any other cookie means that
        # the browser has signed out since, and someone else may be at it.
        set_by_it = SimpleCookie(answer.headers.get("set-cookie", "")).values()
        if cookie not in (answer.sent_with, *(each.value for each in set_by_it)):
            return None
        return Response(answer.body, answer.status, answer.headers)

    def _keep(self, key: bytes, sent: Response, cookie: str) -> None:
        answer = _Answer(
            status=sent.status_code, headers=dict(sent.headers), body=bytes(sent.body), sent_with=cookie
        )
        with contextlib.suppress(OSError):  # The form has done its work, so its answer must still be sent.
            write_whole(self._file(key), Fernet(key).encrypt(answer.model_dump_json().encode()).decode())
            for file in sorted(self._folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-MOST_ANSWERS]:
                file.unlink()

    def _file(self, key: bytes) -> Path:
        return self._folder / hashlib.sha256(key).hexdigest()


async def require_first_sending(request: Request, form: FormData) -> None:
    """Raise `AlreadyAnsweredError` if this form was sent before. If it is still being done, wait for that."""
    if form.get("once"):
        await request.state.take_turn(await run_in_threadpool(_key, request.scope["path"], form))


def _key(path: str, form: FormData) -> bytes:
    fields = [
        (name, _file_hash(value) if isinstance(value, UploadFile) else value)
        for name, value in form.multi_items()
    ]
    return base64.urlsafe_b64encode(hashlib.sha256(json.dumps([path, fields]).encode()).digest())


def _file_hash(upload: UploadFile) -> str:
    digest = hashlib.file_digest(cast(BufferedIOBase, upload.file), "sha256")
    upload.file.seek(0)
    return f"{upload.filename} {digest.hexdigest()}"


async def whole_response(app: ASGIApp, scope: Scope, receive: Receive) -> Response:
    """What the app answers to a request, with nothing sent yet."""
    messages: list[Message] = []

    async def collect(message: Message) -> None:
        messages.append(message)

    await app(scope, receive, collect)
    start, *parts = messages
    response = Response(b"".join(each.get("body", b"") for each in parts), start["status"])
    response.raw_headers = start["headers"]
    return response
