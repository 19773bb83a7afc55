"""What `--rules`, `--target`, `--max-hands` and `--rule` together ask for."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from typer import Option

from arena.cli import options
from arena.rules.ruleset import MAX_HANDS, MAX_TARGET, PRESETS, Rules
from arena.rules.typed_rules import NONE, typed_value
from arena.user_messages.errors import InputError

_Preset = Annotated[
    Literal["classic", "low-club"] | None, Option("--rules", help="The rule set. [default: classic]")
]
_Target = Annotated[
    int | None, Option(metavar="N", min=1, max=MAX_TARGET, help="The score that ends a game.")
]
_Hands = Annotated[int | None, Option(metavar="N", min=1, max=MAX_HANDS, help="The most hands in a game.")]


@dataclass(frozen=True, slots=True)
class RuleOptions:
    rules: _Preset = None
    target: _Target = None
    max_hands: _Hands = None
    rule: options.Rule = None

    @property
    def preset(self) -> str:
        return str(self._keys().get("preset", "classic"))

    def chosen(self) -> Rules:
        """The rules of a game outside a league."""
        changes = {key: value for key, value in self._keys().items() if key != "preset"}
        try:
            return PRESETS[self.preset].adjusted(**changes)
        except ValueError as error:
            raise InputError(str(error)) from None

    def changes(self) -> dict[str, object]:
        """The keys to set in `league.toml`."""
        return {f"rules.{key}": NONE if value is None else value for key, value in self._keys().items()}

    def _keys(self) -> dict[str, Any]:
        own_options = {"preset": self.rules, "target": self.target, "max_hands": self.max_hands}
        keys: dict[str, Any] = {key: value for key, value in own_options.items() if value is not None}
        for key, value in map(_key_and_value, self.rule or ()):
            if keys.setdefault(key, value) != value:
                raise InputError(f"--rule: {key} is given twice, with different values; keep one")
        return keys


def _key_and_value(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--rule: write {text!r:.60} as KEY=VALUE, such as bag_limit=5")
    # People copy a line from league.toml, with its spaces and quotes, or spell a key like an option.
    key, value = key.strip().replace("-", "_"), value.strip().strip("\"'")
    if key == "preset":
        if value not in PRESETS:
            raise InputError(f"--rule: preset cannot be {value!r:.60}; choose from {', '.join(PRESETS)}")
        return key, value
    try:
        return key, typed_value(key, value)
    except ValueError as error:
        raise InputError(f"--rule: {error}") from None
