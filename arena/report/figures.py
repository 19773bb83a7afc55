"""How figures are written, wherever they appear."""

from collections.abc import Mapping


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def percent_range(bounds: tuple[float, float]) -> str:
    return f"{100 * bounds[0]:.1f}-{100 * bounds[1]:.1f}%"


def points(difference: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{100 * difference:+z.1f}"


def points_range(bounds: tuple[float, float]) -> str:
    return f"{points(bounds[0])} to {points(bounds[1])}"


def is_too_close(bounds: tuple[float, float]) -> bool:
    return bounds[0] <= 0.5 <= bounds[1]


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{0 if seconds >= 0.01 else 2}f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def by_kind(counts: Mapping[str, int]) -> str:
    """Such as `3 timeout, 1 crash`."""
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items())


def decision_name(kind: str) -> str:
    return {"blind-nil": "Blind nil", "void": "Ruff or discard"}.get(kind, kind.capitalize())


def situation_name(situation: str) -> str:
    return {
        "bidding": "Before the first card",
        "own-nil": "Playing its own nil",
        "partners-nil": "Covering partner's nil",
        "opponents-nil": "Against a nil",
        "no-nil": "With no nil alive",
    }[situation]
