"""What a person may choose, and where the bots come from: a league, or `arena play --web`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from arena.bots.program import Program
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.execution.units import Terms
from arena.records.record import GameRecord
from arena.rules.ruleset import PRESETS, Rules
from arena.rules.seats import SEAT_NAMES, left_of, partner_of
from arena.rules.typed_rules import typed_value
from arena.server.play.saved_games import SavedGame
from arena.store.server.accounts import Account
from arena.user_messages.errors import InputError, suggestion

DEFAULT_BOT = "learner"
READY_BOTS = tuple(name for name in REFERENCE_BOTS if name != "searcher")
"""The reference bots that every table is offered. `searcher` needs a compiler."""
MOST_HANDS = 100
_SOUTH = 2


@dataclass(frozen=True, slots=True)
class Visitor:
    key: str
    """Their `person_key`."""
    address: str
    account: Account | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    partner: str
    opponent: str
    rules: Rules
    seat: int


@dataclass(frozen=True, slots=True)
class Offer:
    """The choices of the form for a new game, and those that it starts with."""

    bots_by_heading: Mapping[str, Sequence[str]]
    own_rules: Rules
    own_rules_name: str
    """What to call them, if they are not a preset."""
    partner: str = DEFAULT_BOT
    opponent: str = DEFAULT_BOT
    seat: int = _SOUTH

    @property
    def rules_by_name(self) -> dict[str, Rules]:
        """The first is the default."""
        name = next((name for name, each in PRESETS.items() if each == self.own_rules), self.own_rules_name)
        return {name: self.own_rules} | PRESETS

    @property
    def bots(self) -> list[str]:
        return [bot for each in self.bots_by_heading.values() for bot in each]

    def same_as(self, game: SavedGame) -> Choice:
        partner, opponent = (game.players[seat(game.seat)] for seat in (partner_of, left_of))
        return Choice(
            _one_of(partner, self.bots, "bot"), _one_of(opponent, self.bots, "bot"), game.rules, game.seat
        )

    def choice(self, fields: Mapping[str, str]) -> Choice:
        """What a filled-in form asks for. A field that is blank has its default."""
        bots, rules = self.bots, self.rules_by_name
        named = rules[_one_of(fields.get("rules") or next(iter(rules)), list(rules), "rules")]
        return Choice(
            partner=_one_of(fields.get("partner") or self.partner, bots, "bot"),
            opponent=_one_of(fields.get("opponent") or self.opponent, bots, "bot"),
            rules=_changed(named, fields.get("target", "").strip(), fields.get("house_rules", "")),
            seat=SEAT_NAMES.index(_one_of(fields.get("seat") or SEAT_NAMES[self.seat], SEAT_NAMES, "seat")),
        )


class Lobby(Protocol):
    def most_tables(self) -> int: ...

    def offer(self, visitor: Visitor) -> Offer: ...

    def require_playable(self, label: str, visitor: Visitor) -> None:
        """Refuse a bot that was offered once, but that this visitor may no longer play."""

    def is_own(self, label: str, visitor: Visitor) -> bool:
        """Whether the visitor may read why this bot forfeited."""

    def program(self, label: str) -> Program: ...

    def terms(self, rules: Rules) -> Terms: ...

    def new_seed(self) -> str: ...

    def finished(self, record: GameRecord) -> None: ...

    def review_address(self, game: SavedGame, visitor: Visitor) -> str:
        """Have the person's moves reviewed, and return the page that will show it."""


def _one_of(typed: str, choices: Sequence[str], what: str) -> str:
    if typed not in choices:
        raise InputError(f"you cannot choose the {what} '{typed:.60}'; {suggestion(typed[:60], choices)}")
    return typed


def _changed(rules: Rules, target: str, house_rules: str) -> Rules:
    """The rules with a target, and with others that are typed as `bag_limit=5, bidding=whiz`."""
    typed = [each.partition("=")[::2] for each in house_rules.split(",") if each.strip()]
    try:
        changes = {name.strip(): typed_value(name.strip(), value.strip()) for name, value in typed}
        changes |= {"target": typed_value("target", target)} if target else {}
        rules = rules.adjusted(**{"max_hands": rules.max_hands} | changes)
    except ValueError as error:
        raise InputError(str(error)) from None
    return rules.adjusted(max_hands=min(rules.max_hands, MOST_HANDS))
