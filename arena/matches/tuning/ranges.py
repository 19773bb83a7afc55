"""The options to tune, as they are typed: `caution=0..1.5`."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots.options import Options, named_option, read_value, written
from arena.user_messages.errors import InputError

_DOTS = ".."


@dataclass(frozen=True, slots=True)
class OptionRange:
    """An option's range. A `place` runs from 0 at `low` to 1 at `high`. Whole ends give whole values."""

    name: str
    low: int | float
    high: int | float
    start: int | float

    @property
    def least_step(self) -> float:
        """The distance between the places of two neighbouring values."""
        return 1 / (self.high - self.low) if isinstance(self.low, int) else 0.0

    def place(self, value: float) -> float:
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))

    def value(self, place: float) -> int | float:
        value = self.low + place * (self.high - self.low)
        # To a few digits of the range's width, which is more than play can tell apart.
        digits = 3 - int(f"{self.high - self.low:e}".partition("e")[2])
        return min(self.high, max(self.low, round(value) if self.least_step else round(value, digits)))


def read_ranges(declared: Options, typed: Sequence[str], bot: str) -> tuple[list[OptionRange], list[str]]:
    """The ranges among these flags, and the flags that only set a value."""
    ranges: dict[str, OptionRange] = {}
    fixed, seen = [], set()
    for setting in typed:
        name, text = named_option(declared, setting, bot)
        if name in seen:
            raise InputError(f"--option {name} is given twice; keep one")
        seen.add(name)
        if _DOTS in text and not isinstance(declared[name], str):
            ranges[name] = _read_range(name, text, declared[name])
        else:
            fixed.append(setting)
    if not ranges:
        numbers = [name for name, default in declared.items() if type(default) in (int, float)]
        if not numbers:
            raise InputError(f"{bot} has no number to tune; declare one under [options] in its bot.toml")
        raise InputError(f"give the range of an option to tune, as in --option {numbers[0]}=LOW..HIGH")
    return list(ranges.values()), fixed


def _read_range(name: str, text: str, default: int | float | str) -> OptionRange:
    if isinstance(default, bool | str):
        raise InputError(f"only a number can be tuned, and the default of '{name}' is {written(default)}")
    first, _, last = text.partition(_DOTS)
    if last.startswith("."):
        raise InputError(f"write the range of '{name}' with two dots, and a 0 before a decimal point: 0..0.5")
    low, high = (read_value(name, end, default) for end in (first, last))
    assert not isinstance(low, str)
    assert not isinstance(high, str)
    if not -1e15 < low < high < 1e15:
        raise InputError(f"the range of '{name}' must run from a lower number to a higher, each under 1e15")
    return OptionRange(name, low, high, default)
