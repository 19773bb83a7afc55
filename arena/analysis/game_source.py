"""Where `games` and `replay` look: a record file, or else the league."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.analysis.game_filter import GameFilter, game_in_file, games_in_file
from arena.league.folder import Folder
from arena.records.record import GameRecord, game_id
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, secret_from_seed
from arena.user_messages.errors import InputError


@dataclass(frozen=True, slots=True)
class GameSource:
    folder: Folder
    record: Path | None

    def games(self, wanted: GameFilter) -> Iterator[GameRecord]:
        if self.record:
            return games_in_file(self.record, wanted)
        # The store is slow to import, and a file needs none.
        from arena.analysis.league_games import games_in_league

        return games_in_league(self.folder, wanted)

    def game(self, game_id: str) -> GameRecord:
        if self.record:
            return game_in_file(self.record, game_id)
        from arena.analysis.league_games import game_in_league

        return game_in_league(self.folder, game_id)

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
        if not self.folder.database.exists():
            return None
        from arena.analysis.league_games import league_secret

        return _dealt_from(league_secret(self.folder), game)


def _dealt_from(secret: bytes, game: GameRecord) -> Board | None:
    boards = (Board(match_key(secret, label), game.board) for label in (ONE_OFF_LABEL, game.deal_label))
    return next((board for board in boards if board.deal(0) == game.hands[0].deal), None)
