"""Finds where a rising function crosses zero: Newton's method, with bisection when a step goes astray.

A library's solver would mean installing SciPy for this one function.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

ValueAndSlope: TypeAlias = Callable[[float], tuple[float, float]]


def find_root(
    rising: ValueAndSlope,
    guess: float,
    low: float,
    high: float,
    *,
    relative: float = 0.0,
    absolute: float = 0.0,
) -> float:
    """The point from `low` to `high` at which `rising` is zero, or the nearer end if there is none.

    The search stops at a step of no more than `relative` × the point + `absolute`. It tries an end only if
    that is the guess, so the function may be undefined there. With a positive guess, `high` may be infinite.
    """
    point = guess
    while True:
        value, slope = rising(point)
        if value == 0:
            return point
        if value < 0:
            low = point
        else:
            high = point
        step = -value / slope if slope > 0 else math.inf
        tolerance = relative * abs(point) + absolute
        if abs(step) <= tolerance:
            return min(high, max(low, point + step))
        if high - low <= tolerance:
            return point
        # With no upper end yet, a nearly flat stretch would send the next point far beyond the root.
        ceiling = 16 * point if high == math.inf else high
        point = point + step if low < point + step < ceiling else (low + ceiling) / 2


def with_secant_slope(function: Callable[[float], float], point: float, value: float) -> ValueAndSlope:
    """Gives a function the slope from its previous call, which turns `find_root` into the secant method.

    `point` and `value` stand in for the call before the first.
    """

    def value_and_slope(new_point: float) -> tuple[float, float]:
        nonlocal point, value
        new_value = function(new_point)
        slope = (new_value - value) / (new_point - point)
        point, value = new_point, new_value
        return value, slope

    return value_and_slope
