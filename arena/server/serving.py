"""Starting and stopping the server."""

import contextlib
import logging
import socket
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from arena.actions.upload_queue import requeue_interrupted
from arena.bots.running.cleanup import Owner
from arena.bots.running.memory import default_memory_mb
from arena.bots.sandbox.engine import NoEngineError, find_engine
from arena.bots.sandbox.limits import Sandbox
from arena.files.writing import user_cache
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.run import require_dask
from arena.server.addresses import is_loopback, listen, public_host, remember_address
from arena.server.background.pages import stamp_of
from arena.server.background.processes import TaskOptions, in_background
from arena.server.background.slots import divide
from arena.server.page_cache import Snapshot
from arena.server.play.own_lobby import OwnLobby
from arena.server.play.tables import open_tables
from arena.user_messages.errors import InputError, MachineError

if TYPE_CHECKING:
    from fastapi import FastAPI

_log = logging.getLogger(__name__)

OWN_TABLE_PORT = 8001
_LIBRARIES = ("fastapi", "uvicorn", "python_multipart", "argon2", "cryptography", "limits")
_SECONDS_FOR_FRESH_PAGES = 10
_SECONDS_FOR_REQUESTS_TO_END = 5


@dataclass(frozen=True, slots=True)
class ServeOptions:
    host: str
    port: int
    trusted: bool
    jobs: int
    memory_mb: int | None = None
    cluster: str | None = None


def serve(folder: Folder, options: ServeOptions, ready: Callable[[League, str], None]) -> None:
    """Serve until interrupted. `ready` is given the address once requests will be answered."""
    _require_safe(folder, options)
    from arena.server.web.app import make_app

    with (
        listen(options.host, options.port) as listener,
        open_league(folder, create=True) as league,
        _the_only_server(folder),
    ):
        url, memory_mb = remember_address(folder, listener), options.memory_mb or default_memory_mb()
        has_tables = league.settings.server.play_tables > 0
        slots = divide(options.jobs, memory_mb, league.settings.sandbox, options.cluster, has_tables)
        requeue_interrupted(league)
        with in_background(task_options := TaskOptions(folder, slots, options.trusted)):
            app = make_app(league, task_options)
            _wait_for_pages(league)
            ready(league, url)
            _answer_requests(app, listener)


def serve_own_table(lobby: OwnLobby, port: int | None, ready: Callable[[str], None]) -> None:
    """Serve `arena play --web` on loopback until interrupted. Its games are kept in the user's cache."""
    from arena.server.web.own_table import make_own_app

    try:
        listener = listen("127.0.0.1", OWN_TABLE_PORT if port is None else port)
    except InputError:
        if port is not None:
            raise
        listener = listen("127.0.0.1", 0)
    with listener, open_tables(lobby, user_cache() / "play", Owner.one_off(), Sandbox()) as tables:
        app = make_own_app(tables)
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}/play")
        _answer_requests(app, listener)


def require_web_packages(command: str) -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise InputError(
            f'`arena {command}` needs more packages; in the arena\'s folder, run: pip install ".[server]"'
        )


def _answer_requests(app: "FastAPI", listener: socket.socket) -> None:
    import uvicorn

    config = uvicorn.Config(
        app,
        access_log=False,  # An invitation's code is in its path.
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_FOR_REQUESTS_TO_END,
    )
    uvicorn.Server(config).run([listener])


def _require_safe(folder: Folder, options: ServeOptions) -> None:
    require_web_packages("serve")
    if options.cluster:
        require_dask()
    url = folder.read_settings()[1].server.url
    if options.trusted:
        if host := public_host(options.host, url and urlsplit(url).hostname):
            raise InputError(
                f"--trusted runs every upload with no sandbox, so it cannot serve {host}; "
                "leave out --trusted, or serve only 127.0.0.1"
            )
        return
    try:
        find_engine()
    except NoEngineError as error:
        raise MachineError(
            f"{error.cause}; or, for your own bots only, run `arena serve --trusted`"
        ) from None
    if not is_loopback(options.host) and not (url or "").startswith("https:"):
        _log.warning(
            "warning: with no TLS proxy in front, passwords and tokens cross the network unprotected"
        )


@contextlib.contextmanager
def _the_only_server(folder: Folder) -> Iterator[None]:
    folder.serving.mkdir(exist_ok=True)
    try:
        lock = FileLock(folder.serving / "server.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder.path.resolve()} is already being served; stop that server first") from None
    with lock:
        yield


def _wait_for_pages(league: League) -> None:
    """Wait a few seconds for up-to-date standings. A large league starts with its old ones instead."""
    stamp, deadline = Snapshot(league.folder).stamp, time.monotonic() + _SECONDS_FOR_FRESH_PAGES
    before = stamp.read_text() if stamp.exists() else None
    with league.database.reading() as session:
        is_fresh = before == stamp_of(session, league)
    while not is_fresh and time.monotonic() < deadline:
        time.sleep(0.05)
        is_fresh = stamp.exists() and stamp.read_text() != before
