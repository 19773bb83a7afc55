"""Finding a page of games, or one board, in a time that does not grow with the league."""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.analysis.game_filter import GameFilter
from arena.bots.entry import Entry
from arena.records.line_up import LineUp
from arena.records.record import GameRecord, PlayedBoard, read_game_id
from arena.store.database import Reading
from arena.store.entries import versions_of
from arena.store.faults import matches_with_faults
from arena.store.games import games_of, games_with_results
from arena.store.matches import StoredMatch, line_ups_after, matches_with_ids
from arena.store.voids import with_voided_games

_MATCHES_AT_A_TIME = 100


class MatchIndex:
    """A league's matches by id and by bot. It reads only the new ones, and threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._newest = 0
        self._by_id: dict[str, tuple[str, int]] = {}
        """Each match's line-up, as text, and its id in the store."""
        self._by_bot: defaultdict[str | None, list[tuple[str, int]]] = defaultdict(list)
        """The same pairs, in the export's order. Under `None` are all of them."""

    def matches_of(self, session: Reading, bot: str) -> dict[LineUp, StoredMatch]:
        self._catch_up(session)
        return matches_with_ids(session, [number for _, number in self._by_bot.get(bot, ())])

    def board(self, session: Reading, game_id: str) -> tuple[PlayedBoard, int] | None:
        """The board that holds this game, and the game's leg."""
        self._catch_up(session)
        if not (place := read_game_id(game_id)) or place[0] not in self._by_id:
            return None
        for match in matches_with_ids(session, [self._by_id[place[0]][1]]).values():
            if games := list(with_voided_games(session, games_of(session, match, place[1]))):
                return (games[0], games[1]), place[2]
        return None

    def page(
        self, session: Reading, wanted: GameFilter, after: str | None, limit: int
    ) -> tuple[list[GameRecord], bool]:
        """Games in the export's order from the one after `after`, and whether there are more.

        The filter must name its bots by label. If `after` is in no match, it raises `LookupError`.
        """
        self._catch_up(session)
        start, place = "", read_game_id(after or "")
        if after:
            if not place or place[0] not in self._by_id:
                raise LookupError(after)
            start = self._by_id[place[0]][0]
        found: list[GameRecord] = []
        for match in self._matches(session, wanted, start):
            ways = {each for board in match.totals for each in enumerate(board)}
            if results := [way for way in ways if wanted.seats(match.line_up.players(way[0]), way[1])]:
                beyond = place[1:] if place and str(match.line_up) == start else (-1, 0)
                found += games_with_results(session, match, results, beyond, limit + 1 - len(found))
            if len(found) > limit:
                break
        return found[:limit], len(found) > limit

    def _matches(self, session: Reading, wanted: GameFilter, start: str) -> Iterator[StoredMatch]:
        first, *others = [self._by_bot.get(bot, []) for bot in wanted.named] or [self._by_bot.get(None, [])]
        required = [{number for _, number in each} for each in others]
        required += [matches_with_faults(session)] if wanted.fault else []
        ids = [number for _, number in first[bisect_left(first, (start, 0)) :]]
        for each in required:
            ids = [number for number in ids if number in each]
        # One match nearly always fills a page, so the first is read alone.
        yield from matches_with_ids(session, ids[:1]).values()
        for place in range(1, len(ids), _MATCHES_AT_A_TIME):
            yield from matches_with_ids(session, ids[place : place + _MATCHES_AT_A_TIME]).values()

    def _catch_up(self, session: Reading) -> None:
        with self._lock:
            added: defaultdict[str | None, list[tuple[str, int]]] = defaultdict(list)
            for number, line_up in line_ups_after(session, self._newest).items():
                self._by_id[line_up.id] = pair = str(line_up), number
                self._newest = max(self._newest, number)
                for bot in (None, *line_up.bots):
                    added[bot].append(pair)
            # Each list is replaced and never changed, since another thread may be reading it.
            self._by_bot |= {bot: sorted(self._by_bot[bot] + pairs) for bot, pairs in added.items()}


def version_named(session: Reading, typed: str) -> Entry | None:
    """The entry that `ada` or `ada@2` names."""
    versions: Sequence[Entry] = versions_of(session, typed.partition("@")[0])
    return next((entry for entry in reversed(versions) if typed in (entry.name, entry.label)), None)
