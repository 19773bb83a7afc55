"""The limits on what one entrant may ask for in any 24 hours, which are the same in every time zone."""

from collections.abc import Collection
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from arena.league.opening import League
from arena.report.figures import duration
from arena.server.refusals import RefusedError
from arena.store.database import Reading
from arena.store.server.queues import StoredQueue
from arena.user_messages.text import counted

DAY = 86_400


@dataclass(frozen=True, slots=True)
class Quota:
    a_day: int
    left: int
    refusal: RefusedError | None
    """Why one more is refused now."""


def quota_of(
    session: Reading, league: League, queue: StoredQueue[Any], names: Collection[str], now: float
) -> Quota:
    a_day: int = getattr(league.settings.server, f"{queue.noun}s_a_day")
    if not a_day:
        return Quota(0, 0, RefusedError(HTTPStatus.FORBIDDEN, f"this league makes no {queue.noun}s"))
    if len(times := queue.times_counted(session, names, now - DAY)) < a_day:
        return Quota(a_day, a_day - len(times), None)
    wait, used = max(1.0, times[-a_day] + DAY - now), counted(a_day, queue.noun)
    reason = f"you have used your {used} for 24 hours; the next is allowed in {duration(wait)}"
    return Quota(a_day, 0, RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason, wait))
