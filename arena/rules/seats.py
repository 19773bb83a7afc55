"""The four seats and the two partnerships."""

SEATS = (0, 1, 2, 3)
SEAT_NAMES = ("North", "East", "South", "West")


def left_of(seat: int) -> int:
    return (seat + 1) % 4


def partner_of(seat: int) -> int:
    return (seat + 2) % 4


def partnership_of(seat: int) -> int:
    return seat % 2
