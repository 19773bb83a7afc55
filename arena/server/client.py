"""An entrant's side of the API: keeping a token, sending a bot, and waiting for its verdict."""

import contextlib
import json
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
from pydantic import BaseModel

from arena.bots.sources.finding_the_bot import without_login
from arena.bots.sources.listing import is_python
from arena.bots.sources.manifest import settings_beside
from arena.bots.sources.snapshot import snapshot
from arena.documents.server import Me, Refusal, UploadDocument
from arena.files.writing import replacing
from arena.server.addresses import is_loopback
from arena.user_messages.errors import InputError, MachineError, RejectedError

_log = logging.getLogger(__name__)

TOKEN_VARIABLE = "ARENA_API_TOKEN"
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_FOR_A_RESTART = 60
_VERDICTS = ("entered", "refused")
_PROXY_VARIABLES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "all_proxy", "https_proxy", "http_proxy")
_LARGEST_FOLDER_MB = 2**20
_Document = TypeVar("_Document", bound=BaseModel)


class Client:
    def __init__(self, url: str, token: str | None = None) -> None:
        """With no `token`, use `ARENA_API_TOKEN`, or else the token that was saved for this server."""
        self.url = origin(url)
        self._token = (token or os.environ.get(TOKEN_VARIABLE) or _saved_tokens().get(self.url, "")).strip()
        if self.url.startswith("http:") and not is_loopback(urlsplit(self.url).hostname or ""):
            _log.warning("warning: %s is not https, so others on the network can read your token", self.url)
        if not self._token:
            raise InputError(f"you need a token; run `arena login {self.url}`, or set {TOKEN_VARIABLE}")
        if not (self._token.isascii() and self._token.isalnum()):
            raise InputError(f"that is not a token; copy one, and nothing else, from {self.url}/me")

    def me(self) -> Me:
        return self._call(Me, "GET", "me")

    def save_token(self) -> Path:
        with replacing(path := _tokens_file()) as file:
            Path(file.name).chmod(0o600)
            json.dump(_saved_tokens() | {self.url: self._token}, file, indent=2)
        return path

    def upload(self, source: Path, note: str = "") -> UploadDocument:
        """Upload a bot. The server's limits are read first, so that nothing large is sent in vain."""
        me = self.me()
        if me.cannot_upload:
            raise RejectedError(me.cannot_upload)
        with _packed(source) as packed, packed.open("rb") as file:
            if (size := packed.stat().st_size / 2**20) > me.upload_mb:
                raise RejectedError(
                    f"{source} is {size:,.1f} MB, and this league takes {me.upload_mb:,} MB; "
                    "list spare files under `ignore` in bot.toml"
                )
            return self._call(
                UploadDocument,
                "POST",
                "submissions",
                data={"note": note},
                files={"file": (packed.name, file)},
            )

    def verdict(self, sent: UploadDocument, changed: Callable[[UploadDocument], None]) -> UploadDocument:
        """Wait until the upload is entered or refused. The server may restart meanwhile."""
        latest, heard_at = sent, time.monotonic()
        while latest.status not in _VERDICTS:
            time.sleep(
                _SECONDS_BETWEEN_LOOKS * (4 if latest.status == "queued" and latest is not sent else 1)
            )
            try:
                before, latest = latest, self._call(UploadDocument, "GET", f"submissions/{sent.id}")
            except (MachineError, RejectedError) as error:
                if time.monotonic() > heard_at + _SECONDS_FOR_A_RESTART:
                    raise MachineError(
                        f"{error}. Your upload is kept: see {self.url}/uploads/{sent.id}"
                    ) from None
                continue
            heard_at = time.monotonic()
            if latest.status != before.status and latest.status not in _VERDICTS:
                changed(latest)
        return latest

    def _call(self, kind: type[_Document], method: str, path: str, **options: Any) -> _Document:
        headers = {"Authorization": f"Bearer {self._token}"}
        try:
            answer = httpx.request(
                method, f"{self.url}/api/v1/{path}", headers=headers, timeout=90, **options
            )
        # httpx raises the last two for a proxy that it cannot use, such as SOCKS with no `socksio`.
        except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
            raise MachineError(f"cannot reach {self.url}: {_why_unreachable(error)}") from None
        try:
            if answer.is_success:
                return kind.model_validate_json(answer.content)
            reason = Refusal.model_validate_json(answer.content).reason
        except ValueError:
            moved = f"; it points to {answer.headers['location']}" if answer.has_redirect_location else ""
            problem = f"{self.url} answered {answer.status_code} {answer.reason_phrase}"
            if answer.is_server_error or answer.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                raise MachineError(f"{problem}; tell its organiser") from None
            raise InputError(f"{problem}, and not as an arena does{moved}; check the address") from None
        if answer.status_code == HTTPStatus.UNAUTHORIZED:
            raise InputError(
                f"{self.url} does not know your token; make one at {self.url}/me, and log in with it"
            )
        raise MachineError(reason) if answer.is_server_error else RejectedError(reason)


def _why_unreachable(error: Exception) -> str:
    proxies = " and ".join(name for name in _PROXY_VARIABLES if os.environ.get(name))
    if isinstance(error, ImportError):
        return f"a SOCKS proxy is set; unset {proxies or 'it'}, or run `pip install socksio` to use it"
    about_proxies = f"; if the proxy is to blame, unset {proxies}" if proxies else ""
    return f"{without_login(str(error))}; check the address, and that it is up{about_proxies}"


def origin(url: str) -> str:
    """The scheme and host of a URL, which may be that of any page on the server."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
    raise InputError(f"'{url}' is not a server's address; write it as https://spades.example.org")


@contextlib.contextmanager
def _packed(source: Path) -> Iterator[Path]:
    """A file as it is, or else a zip of what `arena submit` would copy, if that is more than one file."""
    if source.is_file() and not (is_python(source) and settings_beside(source)):
        yield source
    elif source.exists():
        with tempfile.TemporaryDirectory() as scratch:
            snapshot(source, copy := Path(scratch, "source"), _LARGEST_FOLDER_MB, _log.warning)
            yield Path(shutil.make_archive(str(Path(scratch, source.resolve().name)), "zip", copy))
    else:
        raise InputError(
            f"there is no file or folder {source}; --to sends a folder, a Python file or an archive"
        )


def _tokens_file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "spades-arena" / "tokens.json"


def _saved_tokens() -> dict[str, str]:
    if not (path := _tokens_file()).exists():
        return {}
    try:
        return {url: str(token) for url, token in json.loads(path.read_bytes()).items()}
    except (ValueError, AttributeError):
        raise InputError(f"{path} is damaged; delete it, and log in again") from None
