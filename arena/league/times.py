"""Reading a time that an organiser typed."""

from datetime import date, datetime, tzinfo

from arena.user_messages.errors import InputError


def read_time(typed: str, option: str, zone: tzinfo | None = None) -> datetime:
    """Read a date and time in ISO 8601. With no offset, it is in `zone` or else in this machine's zone."""
    advice = f"write {option} as a date and a time, such as 2027-03-01T23:59-05:00"
    try:
        time = datetime.fromisoformat(typed.strip())
        if time.tzinfo is None:
            time = time.replace(tzinfo=zone) if zone else time.astimezone()
    except (ValueError, OverflowError):
        raise InputError(f"{typed!r:.60} is not a time; {advice}") from None
    try:
        date.fromisoformat(typed.strip())
    except ValueError:
        return time
    raise InputError(f"{typed} could be the start of that day or its end; {advice}")
