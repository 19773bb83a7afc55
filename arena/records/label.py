"""A bot's label: its name and its version, written `ada@2`."""

from typing import NamedTuple

_MOST_DIGITS = 9


class Label(NamedTuple):
    name: str
    version: int | None = None

    @staticmethod
    def parse(text: str) -> "Label":
        """Read `ada@2`. Any other text, such as `ada` or a path, is a name with no version."""
        name, _, digits = text.rpartition("@")
        if name and digits.isascii() and digits.isdecimal() and len(digits) <= _MOST_DIGITS:
            return Label(name, int(digits))
        return Label(text)

    def __str__(self) -> str:
        return self.name if self.version is None else f"{self.name}@{self.version}"
