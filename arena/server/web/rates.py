"""The limits on how often something may be tried. They are counted in memory, so a restart clears them."""

import time
from http import HTTPStatus
from typing import NamedTuple

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from arena.report.figures import duration
from arena.server.refusals import RefusedError


class Rate(NamedTuple):
    what: str
    times: int
    minutes: int


# The limit for a name alone is looser, so that a rival at one address cannot lock its owner out.
WRONG_PASSWORDS = Rate("wrong passwords", 10, 15)
WRONG_PASSWORDS_FOR_A_NAME = Rate("wrong passwords for that account", 100, 15)
WRONG_PASSWORDS_FROM_AN_ADDRESS = Rate("wrong passwords from your address", 300, 15)
SIGN_UPS = Rate("tries to sign up from your address", 300, 15)
WRONG_CODES = Rate("wrong codes from your address", 30, 15)
UPLOADS = Rate("uploads", 10, 1)
# Each has the league rated again, and coming back is free.
WITHDRAWALS = Rate("withdrawals", 3, 60)
NEW_GAMES = Rate("new games", 30, 15)
MOVES = Rate("moves and hints", 300, 1)


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count(self, rate: Rate, *whose: str) -> None:
        """Count one try, and refuse it if it is over the limit."""
        if not self._limiter.hit(_item(rate), rate.what, *whose):
            raise self._refusal(rate, *whose)

    def require_room(self, rate: Rate, *whose: str) -> None:
        """Refuse if the limit is reached, without counting a try."""
        if not self._limiter.test(_item(rate), rate.what, *whose):
            raise self._refusal(rate, *whose)

    def _refusal(self, rate: Rate, *whose: str) -> RefusedError:
        wait = max(
            1.0, self._limiter.get_window_stats(_item(rate), rate.what, *whose).reset_time - time.time()
        )
        period = "a minute" if rate.minutes == 1 else f"{rate.minutes} minutes"
        reason = (
            f"too many {rate.what}: the limit is {rate.times:,} in {period}; try again in {duration(wait)}"
        )
        return RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason, wait)


def _item(rate: Rate) -> RateLimitItemPerMinute:
    return RateLimitItemPerMinute(rate.times, rate.minutes)
