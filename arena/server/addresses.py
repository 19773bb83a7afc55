"""The server's address: listening on it, and remembering it for invitations."""

import contextlib
import errno
import ipaddress
import socket
from typing import TYPE_CHECKING

from arena.files.writing import write_whole
from arena.league.folder import Folder
from arena.user_messages.errors import InputError

if TYPE_CHECKING:  # The client needs no store, which is slow to import.
    from arena.league.opening import League

DEFAULT_URL = "http://127.0.0.1:8000"


def is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def public_host(*hosts: str | None) -> str | None:
    """The first of these names or addresses that is not this machine's loopback."""
    return next((host for host in hosts if host and not is_loopback(host)), None)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)  # Or asyncio leaves Nagle on.
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(1024)
    except (OSError, UnicodeError, TypeError) as error:
        listener.close()
        is_the_port = getattr(error, "errno", 0) in (errno.EADDRINUSE, errno.EACCES)
        fix = "choose another --port" if is_the_port else "give --host an address of this machine"
        raise InputError(
            f"cannot listen on {host}:{port}: {getattr(error, 'strerror', error)}; {fix}"
        ) from None
    return listener


def remember_address(folder: Folder, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    write_whole(folder.serving / "address", url)
    return url


def public_url(league: "League") -> str:
    """The `url` of `league.toml`, or else the address at which the league was last served."""
    last = league.folder.serving / "address"
    return league.settings.server.url or (last.read_text() if last.exists() else DEFAULT_URL)
