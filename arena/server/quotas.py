"""The limits on what one entrant may ask for in any 24 hours."""

from collections.abc import Sequence
from http import HTTPStatus

from arena.report.figures import duration
from arena.server.refusals import RefusedError
from arena.user_messages.text import counted

DAY = 86_400


def refusal_past_quota(noun: str, a_day: int, times: Sequence[float], now: float) -> RefusedError | None:
    """The refusal of one more, if the last day's `times`, oldest first, have used the quota."""
    if len(times) < a_day:
        return None
    wait = max(1.0, times[-a_day] + DAY - now)
    reason = (
        f"you have used your {counted(a_day, noun)} for 24 hours; the next is allowed in {duration(wait)}"
    )
    return RefusedError(HTTPStatus.TOO_MANY_REQUESTS, reason, wait)
