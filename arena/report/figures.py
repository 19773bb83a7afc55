"""How figures are written, wherever they appear."""

from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def percent_range(bounds: tuple[float, float]) -> str:
    return f"{100 * bounds[0]:.1f}-{100 * bounds[1]:.1f}%"


def is_too_close(bounds: tuple[float, float]) -> bool:
    return bounds[0] <= 0.5 <= bounds[1]


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{0 if seconds >= 0.01 else 2}f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def outcomes_json(outcomes: Outcomes, bounds: tuple[float, float] | None = None) -> dict[str, object]:
    return {
        "games": outcomes.games,
        "wins": outcomes.wins,
        "draws": outcomes.draws,
        "losses": outcomes.losses,
        "win_rate": round(outcomes.win_rate, 6),
        "interval": [round(bound, 6) for bound in bounds or interval(outcomes)],
    }
