"""The lobby of `arena play --web`: the bots that the command named, and the reference bots."""

import logging
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from http import HTTPStatus

from arena.bots.program import Program
from arena.bots.sources.reference import reference_program
from arena.execution.units import Terms
from arena.records.record import GameRecord
from arena.report.site.review_page import PAGE
from arena.rules.ruleset import Rules
from arena.server.play.lobby import READY_BOTS, Choice, Offer, Visitor
from arena.server.play.saved_games import SavedGame
from arena.server.refusals import RefusedError
from arena.user_messages.text import printable

_log = logging.getLogger(__name__)


class OwnLobby:
    def __init__(
        self,
        choice: Choice,
        programs: Mapping[str, Program],
        terms: Terms,
        seed: str | None,
        record: Callable[[Iterable[GameRecord]], None],
    ) -> None:
        """`choice` is what the form starts with. With a `seed`, every game has the same deals."""
        self._choice, self._terms, self._seed, self._record = choice, terms, seed, record
        self._programs = {name: reference_program(name) for name in READY_BOTS} | dict(programs)

    def most_tables(self) -> int:
        return 1

    def offer(self, visitor: Visitor) -> Offer:
        named, choice = [each for each in self._programs if each not in READY_BOTS], self._choice
        bots = {"Your bots": named, "Reference bots": list(READY_BOTS)}
        return Offer(bots, choice.rules, "as given", choice.partner, choice.opponent, choice.seat)

    def require_playable(self, label: str, visitor: Visitor) -> None:
        if label not in self._programs:
            reason = f"to go on with this game, start `arena play --web` again with the bot {label}"
            raise RefusedError(HTTPStatus.GONE, reason)

    def is_own(self, label: str, visitor: Visitor) -> bool:
        return True

    def program(self, label: str) -> Program:
        return self._programs[label]

    def terms(self, rules: Rules) -> Terms:
        return replace(self._terms, rules=rules)

    def new_seed(self) -> str:
        return self._seed or secrets.token_hex(16)

    def finished(self, record: GameRecord) -> None:
        self._record([record])
        if record.fault and (output := record.fault.output.strip()):
            _log.warning("The last output of %s:\n%s", record.players[record.fault.seat], printable(output))

    def review_address(self, game: SavedGame, visitor: Visitor) -> str:
        return f"/play/{game.id}/reviewed/{PAGE}"
