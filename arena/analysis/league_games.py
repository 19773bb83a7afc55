"""Finding games in a league's store."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from arena.analysis.game_filter import GameFilter
from arena.league.course.entrants import find_entry
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.records.line_up import LEGS
from arena.records.record import GameRecord, PlayedBoard, read_game_id
from arena.store.database import Reading
from arena.store.faults import with_fault_details
from arena.store.games import games_of, games_with_results
from arena.store.league_state import league_state, stored_rules
from arena.store.matches import find_matches, match_with_id
from arena.store.voids import with_voided_games
from arena.user_messages.errors import InputError

GAMES_AT_A_TIME = 30


def search_games(
    session: Reading, wanted: GameFilter, after: GameRecord | None = None
) -> Iterator[GameRecord]:
    """The games that the filter admits, in the export's order. The filter must name its bots by label."""
    rules = stored_rules(session)
    for match in find_matches(
        session,
        *wanted.named,
        start=str(after.line_up) if after else "",
        with_fault=bool(wanted.fault or wanted.fault_kind),
        with_draw=wanted.result == "draw",
    ):
        # A match's totals show which of its games are worth reading, if any.
        played = {each for board in match.totals for each in enumerate(board)}
        results = [
            (leg, result) for leg, result in played if wanted.seats(match.line_up.players(leg), result)
        ]
        last = (after.board, after.leg) if after and after.line_up == match.line_up else (-1, 0)
        while results and (
            games := games_with_results(session, match, rules, results, last, GAMES_AT_A_TIME)
        ):
            yield from filter(wanted.admits, games)
            last = games[-1].board, games[-1].leg


def board_with_game(session: Reading, game_id: str) -> tuple[PlayedBoard, int] | None:
    """The board that holds this game, and the game's leg."""
    if (place := read_game_id(game_id)) and (match := match_with_id(session, place[0])):
        _, board, leg = place
        if games := list(games_of(session, match, board)):
            return (games[0], games[1]), leg
    return None


def stored_game(session: Reading, game_id: str) -> GameRecord | None:
    """The game with this id. If it was forfeited, its fault has the private reason and output."""
    if found := board_with_game(session, game_id):
        board, leg = found
        return with_fault_details(session, board[leg])
    return None


def sample_of_games(session: Reading, bot: str, count: int) -> list[GameRecord]:
    """Some of a version's games: the first of each of its matches, then the second, and so on."""
    # A match's id is a hash, so these are a fair choice if there are more matches than are needed.
    matches = sorted(find_matches(session, bot), key=lambda match: match.line_up.id)
    places = ((match, game) for game in range(count) for match in matches if game < len(LEGS) * match.boards)
    wanted = Counter(match for match, _ in islice(places, count))
    if not wanted:
        raise InputError(f"{bot} has played no games yet; review it once it has")
    return [game for match, games in wanted.items() for game in games_of(session, match, limit=games)]


@dataclass(frozen=True, slots=True)
class LeagueGames:
    """A folder's league, for a `GameSource`. Its bots are named as a person typed them."""

    folder: Folder

    def games(self, wanted: GameFilter) -> Iterator[GameRecord]:
        with self._reading() as session:
            bot, opponent, partner = (
                None if typed is None else find_entry(session, typed).label
                for typed in (wanted.bot, wanted.opponent, wanted.partner)
            )
            yield from search_games(session, replace(wanted, bot=bot, opponent=opponent, partner=partner))

    def game(self, game_id: str) -> GameRecord:
        with self._reading() as session:
            if game := stored_game(session, game_id):
                return next(with_voided_games(session, [game]))
        raise InputError(
            f"this league has no game '{game_id}'; list them with `arena games`, or name a file with --record"
        )

    def sample(self, typed: str, count: int) -> tuple[str, list[GameRecord]]:
        with self._reading() as session:
            bot = find_entry(session, typed).label
            return bot, sample_of_games(session, bot, count)

    def label(self, typed: str) -> str:
        with self._reading() as session:
            return find_entry(session, typed).label

    def secret(self) -> bytes:
        with self._reading() as session:
            return league_state(session).secret

    @contextmanager
    def _reading(self) -> Iterator[Reading]:
        if not self.folder.has_league:
            raise InputError(
                f"there is no league in {self.folder.path.resolve()}; "
                "name its folder with -C DIR, or a file of games with --record FILE"
            )
        with open_league(self.folder) as league, league.database.reading() as session:
            yield session
