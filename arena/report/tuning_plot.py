"""The path of each option through a tuning, as a picture."""

from collections.abc import Iterator
from html import escape

from arena.bots.options import written
from arena.matches.tuning.spsa import Spsa

_WIDTH, _LEFT, _RIGHT = 720, 80, 700
_ROW, _TOP, _HEIGHT = 150, 36, 96
_STYLE = (
    "text{font:13px system-ui,sans-serif;fill:#444}.name{font-weight:600;fill:#111}.end{text-anchor:end}"
    ".range{fill:#f5f6f8;stroke:#ccd}.path{fill:none;stroke:#1d5fbf;stroke-width:2;stroke-linejoin:round}"
    ".best{stroke:#b4541a;stroke-width:1.5;stroke-dasharray:5 4}"
)


def paths_svg(spsa: Spsa) -> str:
    height = _ROW * len(spsa.ranges) + 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" role="img">',
            f"<title>Each option's value, step by step</title><style>{_STYLE}</style>",
            f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>',
            *(mark for row in range(len(spsa.ranges)) for mark in _row(spsa, row)),
            "</svg>\n",
        ]
    )


def _row(spsa: Spsa, row: int) -> Iterator[str]:
    def y(place: float) -> str:
        return f"{top + _HEIGHT * (1 - place):.1f}"

    option, top = spsa.ranges[row], _ROW * row + _TOP
    best, steps = spsa.best()[option.name], max(1, spsa.steps)
    points = (
        f"{_LEFT + (_RIGHT - _LEFT) * step / steps:.1f},{y(at[row])}" for step, at in enumerate(spsa.path)
    )
    caption = f"{option.name}: from {written(option.start)} to {written(best)} (dashed)"
    yield f'<text class="name" x="{_LEFT}" y="{top - 8}">{escape(caption)}</text>'
    yield f'<rect class="range" x="{_LEFT}" y="{top}" width="{_RIGHT - _LEFT}" height="{_HEIGHT}"/>'
    yield f'<text class="end" x="{_LEFT - 6}" y="{top + 10}">{option.high:g}</text>'
    yield f'<text class="end" x="{_LEFT - 6}" y="{top + _HEIGHT}">{option.low:g}</text>'
    yield f'<text class="end" x="{_RIGHT}" y="{top + _HEIGHT + 16}">step {spsa.steps}</text>'
    yield f'<path class="best" d="M{_LEFT} {y(option.place(best))}H{_RIGHT}"/>'
    yield f'<polyline class="path" points="{" ".join(points)}"/>'
