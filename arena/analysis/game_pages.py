"""Finding a page of games, or one board, in a time that does not grow with the league."""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.analysis.game_filter import GameFilter
from arena.bots.entry import Entry
from arena.records.label import Label
from arena.records.line_up import LEGS, LineUp
from arena.records.record import GameRecord, PlayedBoard, read_game_id
from arena.records.result import GameResult
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS, partnership_of
from arena.store.database import Reading
from arena.store.entries import versions_of
from arena.store.faults import matches_with_faults
from arena.store.games import games_with_results
from arena.store.league_state import league_state
from arena.store.matches import StoredMatch, line_ups_after, matches_with_ids

_MATCHES_AT_A_TIME = 100
_EVERY_RESULT = (
    *(GameResult(winner, None) for winner in (0, 1, None)),
    *(GameResult(1 - partnership_of(seat), seat) for seat in SEATS),
)


class _Match(NamedTuple):
    order: str
    """Its line-up as text, by which the export is ordered."""
    id: int
    line_up: LineUp


class MatchIndex:
    """A league's matches by id and by bot. It reads only the new ones, and threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._newest = 0
        self._rules = Rules()
        """The rules of the league's games, once it has any. They cannot change after that."""
        self._by_id: dict[str, _Match] = {}
        self._by_bot: dict[str | None, list[_Match]] = {}
        """Each bot's matches, in order. Under `None` are all of them."""

    def matches_of(self, session: Reading, bot: str) -> dict[LineUp, StoredMatch]:
        self._catch_up(session)
        return matches_with_ids(session, [each.id for each in self._by_bot.get(bot, ())])

    def board(self, session: Reading, game_id: str) -> tuple[PlayedBoard, int] | None:
        """The board that holds this game, and the game's leg."""
        if not (place := self._place_of(session, game_id)):
            return None
        match, board, leg = place
        games = games_with_results(
            session, match.id, match.line_up, self._rules, None, (board, -1), len(LEGS)
        )
        return ((games[0], games[1]), leg) if games and games[0].board == board else None

    def page(
        self, session: Reading, wanted: GameFilter, after: str, limit: int
    ) -> tuple[list[GameRecord], bool]:
        """Games in the export's order from the one after `after`, and whether there are more.

        The filter must name its bots by label. If `after` is in no match, it raises `LookupError`.
        """
        self._catch_up(session)
        if not (start := self._place_of(session, after)) and after:
            raise LookupError(after)
        found: list[GameRecord] = []
        for match, possible in self._matches(session, wanted, start[0].order if start else ""):
            if results := [
                each for each in possible if wanted.seats(match.line_up.players(each[0]), each[1])
            ]:
                beyond, room = start[1:] if start and match is start[0] else (-1, 0), limit + 1 - len(found)
                found += games_with_results(
                    session, match.id, match.line_up, self._rules, results, beyond, room
                )
            if len(found) > limit:
                break
        return found[:limit], len(found) > limit

    def _place_of(self, session: Reading, game_id: str) -> tuple[_Match, int, int] | None:
        if not (place := read_game_id(game_id)):
            return None
        if place[0] not in self._by_id:
            self._catch_up(session)
        return (self._by_id[place[0]], *place[1:]) if place[0] in self._by_id else None

    def _matches(
        self, session: Reading, wanted: GameFilter, start: str
    ) -> Iterator[tuple[_Match, set[tuple[int, GameResult]]]]:
        """The matches of the filter's bots, each with the legs and results that it may hold."""
        matches = self._by_bot.get(next(iter(wanted.named), None), [])
        matches = matches[bisect_left(matches, start, key=lambda each: each.order) :]
        for bot in wanted.named[1:]:
            matches = [each for each in matches if bot in each.line_up.bots]
        if wanted.fault:
            has_faults = matches_with_faults(session)
            matches = [each for each in matches if each.id in has_faults]
        # One match nearly always fills a page. After it, their totals show which are worth reading.
        for match in matches[:1]:
            yield match, {(leg, result) for leg in LEGS for result in _EVERY_RESULT}
        for first in range(1, len(matches), _MATCHES_AT_A_TIME):
            batch = {each.id: each for each in matches[first : first + _MATCHES_AT_A_TIME]}
            for stored in matches_with_ids(session, batch.keys()).values():
                yield batch[stored.id], {each for board in stored.totals for each in enumerate(board)}

    def _catch_up(self, session: Reading) -> None:
        with self._lock:
            if not (new := line_ups_after(session, self._newest)):
                return
            self._newest, self._rules = max(new), Rules(**league_state(session).rules)
            added: defaultdict[str | None, list[_Match]] = defaultdict(list)
            for number, line_up in new.items():
                self._by_id[line_up.id] = match = _Match(str(line_up), number, line_up)
                for bot in (None, *line_up.bots):
                    added[bot].append(match)
            # Each list is replaced and never changed, since another thread may be reading it.
            self._by_bot |= {bot: sorted(self._by_bot.get(bot, []) + more) for bot, more in added.items()}


def version_named(session: Reading, typed: str) -> Entry | None:
    """The entry that `ada` or `ada@2` names."""
    versions: Sequence[Entry] = versions_of(session, Label.parse(typed).name)
    return next((entry for entry in reversed(versions) if typed in (entry.name, entry.label)), None)
