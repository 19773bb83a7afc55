"""People's games: taking a table, moving, and letting the bots answer."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from math import ceil
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from arena.bots.running.cleanup import Owner
from arena.bots.sandbox.limits import Sandbox
from arena.documents.play import SeenGame
from arena.execution.turn_workers import Dealing, SeatTurn, TurnWorkers
from arena.matches.human_game import PERSON, seating
from arena.referee.answers import make_answer, move_in
from arena.referee.batch_sizing import turn_kind
from arena.referee.player import Failure
from arena.referee.table import Table
from arena.report.figures import duration
from arena.rules.cards import parse_cards
from arena.rules.hand import Question
from arena.rules.seats import SEATS
from arena.server.background.slots import peoples_memory_mb
from arena.server.play.lobby import Lobby, Visitor
from arena.server.play.saved_games import DAYS_KEPT, SavedGame, SavedGames, new_game_id, person_of
from arena.server.play.seen_game import seen_game
from arena.server.refusals import RefusedError
from arena.user_messages.errors import InputError
from arena.user_messages.text import counted

IDLE_SECONDS = 600
"""After this long with no move, a person's table is free. Their game stays, and can take another."""
_SECONDS_BEFORE_REPLYING = 0.5


class _Sitting(NamedTuple):
    until: float
    address: str | None
    """Where a visitor with no account is."""


class Seats:
    """Who has a table. A person has one at most, whichever of their games they play at it."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._by_person: dict[str, _Sitting] = {}
        self._lock = threading.Lock()

    def take(self, person: str, address: str | None, most: int) -> None:
        with self._lock:
            now = monotonic()
            self._by_person = {key: each for key, each in self._by_person.items() if each.until > now}
            if person not in self._by_person:
                sitting = list(self._by_person.values())
                self._require_room(sitting, most, f"every table is taken: {_people(most)} may play at once")
                # A visitor is only a cookie, so one person could be many.
                near, share = (
                    [each for each in sitting if address and each.address == address],
                    ceil(most / 2),
                )
                reason = f"only {_people(share)} at one address may play at once without signing in"
                self._require_room(near, share, reason)
            self._by_person[person] = _Sitting(now + self._idle_seconds, address)

    def give_up(self, person: str) -> None:
        with self._lock:
            self._by_person.pop(person, None)

    def _require_room(self, sitting: list[_Sitting], most: int, reason: str) -> None:
        if len(sitting) >= most:
            idle = duration(self._idle_seconds)
            advice = f"try again soon: a table is free when its game ends, or after {idle} with no move"
            raise RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, f"{reason}; {advice}", 30)


def _people(count: int) -> str:
    return counted(count, "person", "people")


class PeoplesTables:
    """The caller must not make two changes to one person's games at once."""

    def __init__(self, lobby: Lobby, games: SavedGames, workers: TurnWorkers) -> None:
        self.lobby, self.games = lobby, games
        self._workers, self._seats = workers, Seats()

    def start(self, visitor: Visitor, fields: Mapping[str, str]) -> SavedGame:
        """Start the game that a form describes, or one like the game that its field `again` names."""
        offer, again = self.lobby.offer(visitor), fields.get("again")
        choice = offer.same_as(self.find(visitor, again)) if again else offer.choice(fields)
        self._sit(visitor.key, visitor)
        line_up = seating(choice.seat, choice.partner, choice.opponent)
        has_account, seed = bool(visitor.account), self.lobby.new_seed()
        game = SavedGame(new_game_id(visitor.key), has_account, choice.seat, line_up, choice.rules, seed)
        self.games.add(game)
        return game

    def find(self, visitor: Visitor, game_id: str) -> SavedGame:
        if not (game := self.games.find(game_id)):
            reason = f"there is no such game; one is kept for {DAYS_KEPT} days after its last move"
            raise RefusedError(HTTPStatus.NOT_FOUND, reason)
        if game.has_account and person_of(game.id) != visitor.key:
            if visitor.account:
                raise RefusedError(HTTPStatus.FORBIDDEN, "this is someone else's game")
            raise RefusedError(HTTPStatus.UNAUTHORIZED, "sign in again to go on with this game")
        return game

    def find_finished(self, visitor: Visitor, game_id: str) -> SavedGame:
        if not (game := self.find(visitor, game_id)).table().game.ending:
            reason = "this would show everyone's cards; finish the game, or end it, first"
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        return game

    def seen(self, visitor: Visitor, game: SavedGame, since: int | None = None) -> SeenGame:
        is_own = bool(game.fault and self.lobby.is_own(game.players[game.fault.seat], visitor))
        return seen_game(game, since, shows_reason=is_own)

    def move(self, visitor: Visitor, game_id: str, at: str, typed: str) -> SeenGame:
        """Make the person's move, if one is `typed`, and then the bots' moves that are due and quick."""
        game = self.find(visitor, game_id)
        table, since = game.table(), len(game.moves)
        if at != str(since) or table.game.ending or (typed and table.game.hand.seat != game.seat):
            raise RefusedError(HTTPStatus.CONFLICT, "the game has moved on, perhaps in another window")
        for bot in set(game.line_up.bots) - {PERSON}:
            self.lobby.require_playable(bot, visitor)
        self._sit(person_of(game.id), visitor)
        if typed:
            game = _with_persons_move(game, table, typed)
        deadline = monotonic() + _SECONDS_BEFORE_REPLYING
        while not table.game.ending and table.game.hand.seat != game.seat and monotonic() < deadline:
            game = self._with_bots_move(game, table)
        self.games.save(game)
        if table.game.ending:
            self._finish(game)
        return self.seen(visitor, game, since)

    def leave(self, visitor: Visitor, game_id: str) -> bool:
        """End a game early, and return whether it is kept. One with no finished hand is not."""
        game = self.find(visitor, game_id)
        if (played := game.table().game).ending:
            return True
        if played.history:
            self.games.save(game := replace(game, was_left=True))
        else:
            self.games.delete(game)
        self._finish(game)
        return game.was_left

    def _sit(self, person: str, visitor: Visitor) -> None:
        self._seats.take(person, None if visitor.account else visitor.address, self.lobby.most_tables())

    def _with_bots_move(self, game: SavedGame, table: Table) -> SavedGame:
        hand = table.game.hand
        bot, move = game.players[hand.seat], hand.forced
        view = table.turns.turn() if move is None else None
        turn = SeatTurn(_place(game, hand.seat), table.ids[hand.seat], turn_kind(hand), view)
        terms, program = self.lobby.terms(game.rules), partial(self.lobby.program, bot)
        answer = self._workers.ask(_dealing(game), bot, terms, program, turn)
        if move is not None:
            table.game.make(move)
            return replace(game, moves=(*game.moves, move))
        assert answer is not None
        if failure := make_answer(table.game, answer):
            table.forfeit(failure, "")
            return replace(game, fault=table.fault)
        assert not isinstance(answer, Failure)
        return replace(game, moves=(*game.moves, move_in(answer)))

    def _finish(self, game: SavedGame) -> None:
        self._seats.give_up(person_of(game.id))
        self._workers.leave(_dealing(game), {_place(game, seat): game.table_ids[seat] for seat in SEATS})
        if (table := game.table()).game.ending:
            self.lobby.finished(table.record())


def _dealing(game: SavedGame) -> Dealing:
    return Dealing(game.id, game.seed)


def _place(game: SavedGame, seat: int) -> int:
    return (seat - game.seat) % len(SEATS)


def _with_persons_move(game: SavedGame, table: Table, typed: str) -> SavedGame:
    """`typed` is `yes` or `no`, a bid, a card, two cards or `none`."""
    move: bool | int | tuple[int, ...]
    try:
        match table.game.hand.question:
            case Question.BLIND_NIL:
                move = bool(("no", "yes").index(typed))
            case Question.BID:
                move = int(typed)
            case Question.PLAY:
                (move,) = parse_cards(typed)
            case _:
                move = () if typed == "none" else tuple(parse_cards(typed))
        table.game.make(move)
    except ValueError:
        raise InputError(f"you cannot make the move '{typed:.60}' now; choose one that is offered") from None
    return replace(game, moves=(*game.moves, move))


@contextmanager
def open_tables(lobby: Lobby, folder: Path, owner: Owner, sandbox: Sandbox) -> Iterator[PeoplesTables]:
    with TurnWorkers(owner, peoples_memory_mb(sandbox), IDLE_SECONDS) as workers:
        yield PeoplesTables(lobby, SavedGames(folder), workers)
