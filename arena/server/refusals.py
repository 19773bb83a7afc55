"""Why the server says no to a request."""

from http import HTTPStatus


class RefusedError(Exception):
    """A refused request. The sender reads the message, so it must hold no path and nothing private."""

    def __init__(self, status: HTTPStatus, reason: str, retry_seconds: float | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.retry_seconds = retry_seconds
