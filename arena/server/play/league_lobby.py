"""A served league's lobby: the reference bots, the bots in play, and a visitor's own earlier versions."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from arena.bots.entry import Entry
from arena.bots.program import Program
from arena.bots.running.cleanup import Owner, remove_leftovers
from arena.bots.sandbox.engine import engine_if_any
from arena.bots.sources.entry_files import ready_program
from arena.bots.sources.reference import is_its_own_reference_bot, reference_program
from arena.execution.units import Terms
from arena.league.opening import League
from arena.records.label import Label
from arena.records.record import GameRecord
from arena.rules.ruleset import Rules
from arena.server.live_league import LiveLeague
from arena.server.play.lobby import READY_BOTS, Offer, Visitor
from arena.server.play.saved_games import SavedGame
from arena.server.play.tables import PeoplesTables, open_tables
from arena.server.refusals import RefusedError
from arena.server.reviews import accept_persons_review
from arena.store.entries import all_entries
from arena.user_messages.errors import ArenaError, MachineError


class LeagueLobby:
    def __init__(self, live: LiveLeague, is_trusted: bool) -> None:
        self._live, self._is_trusted = live, is_trusted
        self._salt = secrets.token_hex(16)
        """It is never stored. Without it, anyone could find a visitor's address by hashing every address."""

    def most_tables(self) -> int:
        return self._live.now().settings.server.play_tables

    def offer(self, visitor: Visitor) -> Offer:
        league = self._live.now()
        with league.database.reading() as session:
            entries = all_entries(session)
        own = [each for each in entries if each.name in _names_of(visitor)]
        newest = {each.name: each for each in entries}.values()
        others = [each for each in newest if not (each.retired or each in own or _is_always_offered(each))]
        bots = {
            "Your versions": [each.label for each in reversed(own) if self._can_run(each)],
            "Reference bots": list(READY_BOTS),
            "In this league": [each.label for each in others if self._can_run(each)],
        }
        return Offer(bots, league.settings.rules.resolved(), "this league's")

    def require_playable(self, label: str, visitor: Visitor) -> None:
        """A game may go on with a version that has been replaced, but not once its bot is out of play."""
        if label in READY_BOTS:
            return
        versions = self._versions(label)
        can_run = any(each.label == label and self._can_run(each) for each in versions)
        if not can_run or (versions[-1].retired and not self.is_own(label, visitor)):
            raise RefusedError(
                HTTPStatus.GONE, f"{label} has left the league; end this game, and start another"
            )

    def is_own(self, label: str, visitor: Visitor) -> bool:
        account = visitor.account
        return bool(account and account.is_organiser) or Label.parse(label).name in _names_of(visitor)

    def program(self, label: str) -> Program:
        if label in READY_BOTS:
            return reference_program(label)
        entry = next(each for each in self._versions(label) if each.label == label)
        try:
            return ready_program(self._live.now().folder.bots_folder, entry)
        except ArenaError as error:  # It may quote a build or a path, so only the organiser's log has it.
            raise MachineError(str(error)) from None

    def terms(self, rules: Rules) -> Terms:
        settings = self._live.now().settings
        return Terms(rules, settings.clock.resolved(), settings.sandbox)

    def new_seed(self) -> str:
        return secrets.token_hex(16)

    def finished(self, record: GameRecord) -> None:
        """A person's game is never rated or published."""

    def review_address(self, game: SavedGame, visitor: Visitor) -> str:
        asker = f"account {visitor.account.name}" if visitor.account else self._salt + visitor.address
        review = accept_persons_review(self._live.now(), asker, game.table().record(), game.seat)
        return f"/reviews/{review.id}"

    def _can_run(self, entry: Entry) -> bool:
        return not entry.pruned and (entry.kind != "trusted" or self._is_trusted)

    def _versions(self, label: str) -> list[Entry]:
        with self._live.now().database.reading() as session:
            return all_entries(session, Label.parse(label).name)


def _is_always_offered(entry: Entry) -> bool:
    return entry.name in READY_BOTS and is_its_own_reference_bot(entry)


def _names_of(visitor: Visitor) -> tuple[str, ...]:
    # A sign-up that is waiting owns nothing yet.
    return visitor.account.entrant.names if visitor.account and visitor.account.is_approved else ()


@contextmanager
def league_tables(league: League, is_trusted: bool) -> Iterator[PeoplesTables]:
    # Not the league's own mark, by which a run ends all that it finds.
    owner = Owner.of_league(folder := league.folder.peoples_games)
    if folder.exists():
        remove_leftovers(owner, engine_if_any())
    lobby = LeagueLobby(LiveLeague(league), is_trusted)
    with open_tables(lobby, folder, owner, league.settings.sandbox) as tables:
        yield tables
