"""Where `games` and `replay` look: a record file, or else the league."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from arena.analysis.game_filter import GameFilter, game_in_file, games_in_file
from arena.analysis.record_report import find_label, labels_meant
from arena.league.folder import Folder
from arena.records.line_up import LineUp
from arena.records.reading import read_games
from arena.records.record import GameRecord, game_id
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, secret_from_seed
from arena.user_messages.errors import InputError, suggestion

if TYPE_CHECKING:
    from arena.analysis.league_games import LeagueGames


@dataclass(frozen=True, slots=True)
class GameSource:
    folder: Folder
    record: Path | None

    def games(self, wanted: GameFilter) -> Iterator[GameRecord]:
        return games_in_file(self.record, wanted) if self.record else self._league().games(wanted)

    def game(self, game_id: str) -> GameRecord:
        return game_in_file(self.record, game_id) if self.record else self._league().game(game_id)

    def sample(self, typed: str, count: int) -> tuple[str, list[GameRecord]]:
        """A bot's label, and some of its games: each match's first, then each one's second, and so on."""
        if self.record:
            return _sample_of_file(self.record, typed, count)
        return self._league().sample(typed, count)

    def seats_in(self, game: GameRecord, typed: str) -> list[int]:
        """The seats of a bot that is named as it was in the match, or as in the league."""
        labels = labels_meant(typed, game.line_up.bots)
        if not labels and not self.record:
            labels = [self._league().label(typed)]
        if seats := [seat for seat, bot in enumerate(game.players) if bot in labels]:
            return seats
        raise InputError(f"'{typed}' did not play game {game.id}; {suggestion(typed, game.line_up.bots)}")

    def other_leg(self, game: GameRecord) -> GameRecord:
        """The other game of this one's board."""
        return self.game(game_id(game.line_up, game.board, 1 - game.leg))

    def voided_game(self, game_id: str) -> GameRecord:
        if (game := self.game(game_id)).voided_game:
            return replace(game.voided_game, deal_digests=game.deal_digests)
        raise InputError(f"game {game_id} was not played in place of a voided game; leave out --voided")

    def board_of(self, game: GameRecord, seed: str | None, secret: bytes | None) -> Board | None:
        """The board that deals this game, from a seed, a secret or the league. `None` if none is known."""
        if secret := secret if seed is None else secret_from_seed(seed):
            if board := _dealt_from(secret, game):
                return board
            option = "--secret" if seed is None else "--seed"
            raise InputError(
                f"that {option} does not give the deals of game {game.id}; correct it, or omit it"
            )
        return _dealt_from(self._league().secret(), game) if self.folder.database.exists() else None

    def _league(self) -> "LeagueGames":
        # The store is slow to import, and a file needs none.
        from arena.analysis.league_games import LeagueGames

        return LeagueGames(self.folder)


def _sample_of_file(path: Path, typed: str, count: int) -> tuple[str, list[GameRecord]]:
    labels: set[str] = set()
    by_match: defaultdict[LineUp, list[GameRecord]] = defaultdict(list)
    for game in read_games(path):
        labels.update(game.players)
        if len(by_match[game.line_up]) < count and labels_meant(typed, game.players):
            by_match[game.line_up].append(game)
    bot = find_label(typed, sorted(labels), [path])
    in_turn = zip_longest(*(games for line_up, games in by_match.items() if bot in line_up.bots))
    return bot, list(islice(filter(None, chain.from_iterable(in_turn)), count))


def _dealt_from(secret: bytes, game: GameRecord) -> Board | None:
    boards = (Board(match_key(secret, label), game.board) for label in (ONE_OFF_LABEL, game.deal_label))
    return next((board for board in boards if board.deal(0) == game.hands[0].deal), None)
