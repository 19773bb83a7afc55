"""Copying a position, which a search does thousands of times for one move."""

from typing import Any, TypeVar

_Slotted = TypeVar("_Slotted")


def shallow_copy(original: _Slotted) -> _Slotted:
    """`copy.copy` for an object with `__slots__`, at a fraction of its cost."""
    kind: Any = type(original)
    twin: _Slotted = kind.__new__(kind)
    for name in kind.__slots__:
        setattr(twin, name, getattr(original, name))
    return twin
