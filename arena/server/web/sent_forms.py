"""Doing what a form asks only once. A second click or a reload gets the first answer again.

Each form has a random `once` field, so the hash of its fields is a key that only its browser can make. An
answer may hold a token or a link, so it is stored encrypted with that key, and the key is not stored.
"""

import asyncio
import contextlib
import hashlib
import json
import secrets
from dataclasses import asdict, dataclass
from http import HTTPStatus
from http.cookies import SimpleCookie
from pathlib import Path
from weakref import WeakValueDictionary

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.files.writing import write_whole

MOST_ANSWERS = 2000
"""How many answers are kept. The oldest are deleted."""
_NONCE_BYTES = 16


class AlreadyAnsweredError(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass(frozen=True, slots=True)
class _Answer:
    """A response, with its bytes as Latin-1 text."""

    status: int
    headers: list[tuple[str, str]]
    body: str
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
        request, key, messages = Request(scope), b"", []
        cookie = request.cookies.get(self._cookie, "")

        async def take_turn(form_key: bytes) -> None:
            nonlocal key
            await turn.enter_async_context(self._locks.setdefault(form_key, asyncio.Lock()))
            if response := self._earlier_response(form_key, cookie):
                raise AlreadyAnsweredError(response)
            key = form_key

        async def collect(message: Message) -> None:
            messages.append(message)

        request.state.take_turn = take_turn
        async with contextlib.AsyncExitStack() as turn:
            await self._app(scope, receive, collect)
            if key and messages[0]["status"] < HTTPStatus.BAD_REQUEST:
                await run_in_threadpool(self._keep, key, _answer(messages, cookie))
        for message in messages:
            await send(message)

    def _earlier_response(self, key: bytes, cookie: str) -> Response | None:
        try:
            sealed = bytes.fromhex(self._file(key).read_text())
            nonce, sealed = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
            answer = _Answer(**json.loads(_encrypt_or_decrypt(key + nonce, sealed)))
        except (FileNotFoundError, ValueError):  # A power cut can leave an empty file.
            return None
        # A second click may already carry the cookie that the first answer set. Any other cookie means that
        # the browser has signed out since, and someone else may be at it.
        set_by_it = SimpleCookie(dict(answer.headers).get("set-cookie", "")).values()
        if cookie not in (answer.sent_with, *(each.value for each in set_by_it)):
            return None
        return Response(answer.body.encode("latin-1"), answer.status, dict(answer.headers))

    def _keep(self, key: bytes, answer: _Answer) -> None:
        with contextlib.suppress(OSError):  # The form has done its work, so its answer must still be sent.
            nonce = secrets.token_bytes(_NONCE_BYTES)  # The same form with another cookie has another answer.
            sealed = _encrypt_or_decrypt(key + nonce, json.dumps(asdict(answer)).encode())
            write_whole(self._file(key), (nonce + sealed).hex())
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
    return hashlib.sha256(json.dumps([path, fields]).encode()).digest()


def _file_hash(upload: UploadFile) -> str:
    digest = hashlib.sha256()
    while chunk := upload.file.read(2**20):
        digest.update(chunk)
    upload.file.seek(0)
    return f"{upload.filename} {digest.hexdigest()}"


def _answer(messages: list[Message], cookie: str) -> _Answer:
    start, *parts = messages
    headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in start["headers"]]
    body = b"".join(each.get("body", b"") for each in parts)
    return _Answer(start["status"], headers, body.decode("latin-1"), cookie)


def _encrypt_or_decrypt(key: bytes, data: bytes) -> bytes:
    """XOR with SHAKE-256 of the key (FIPS 202). A key must be used for only one text."""
    stream = hashlib.shake_256(key).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
