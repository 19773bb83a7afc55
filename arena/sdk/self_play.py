"""Games with no processes: for self-play, for tests, and for turning records into training data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.protocol.turns import TurnWriter
from arena.records.reading import game_from_json, game_from_line
from arena.records.replay import replay
from arena.rules.cards import Card
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, secret_from_seed
from arena.rules.game import Game
from arena.rules.hand import PLAY, Hand, IllegalMoveError
from arena.rules.ruleset import CLASSIC, Rules
from arena.sdk.answering import checked_move
from arena.sdk.bot import Bot, Move
from arena.sdk.view import View, read_view

_TABLE_IDS = (1, 2, 3, 4)


class SelfPlay:
    """One game, with the deals, views and turn seeds of that board of `arena match --seed SEED`."""

    def __init__(self, seed: str | int, *, board: int = 0, rules: Rules = CLASSIC) -> None:
        deals = Board(match_key(secret_from_seed(str(seed)), ONE_OFF_LABEL), board)
        self._game = Game(rules, deals.deal, deals.first_dealer)
        self._turns = TurnWriter(self._game, deals.turn_seeds, _TABLE_IDS)
        self._make_forced_moves()

    @property
    def over(self) -> bool:
        return self._game.ending is not None

    @property
    def winner(self) -> int | None:
        """The winning partnership. `None` for a draw, and until the game is over."""
        return self._game.winner

    @property
    def scores(self) -> tuple[int, int]:
        return self._game.scores

    def view(self) -> View:
        """The view of the seat that is to move."""
        self._refuse_if_over()
        return read_view(self._turns.turn(), self._game.rules)

    def make(self, move: Move) -> None:
        """Answer the view's question, then make any forced moves. An illegal move changes nothing."""
        self._refuse_if_over()
        self._game.make(checked_move(self._game.hand.question, move))
        self._make_forced_moves()

    def play_out(self, bots: Sequence[Bot]) -> int | None:
        """Finish the game with four bots, by seat, and return the winner."""
        if len(bots) != 4:
            raise ValueError(f"play_out() needs a bot for each of the four seats, not {len(bots)}")
        while not self.over:
            view = self.view()
            self.make(getattr(bots[view.seat], view.question)(view))
        return self.winner

    def _make_forced_moves(self) -> None:
        game = self._game
        while game.hand.forced is not None:
            game.make(game.hand.forced)

    def _refuse_if_over(self) -> None:
        if self.over:
            raise IllegalMoveError("the game is over")


def decisions(game: str | Mapping[str, Any]) -> Iterator[tuple[View, Move]]:
    """Each view that a bot was shown in an exported game, with its move. Forced moves are left out.

    `game` is a line of the export, or that line parsed. A record holds no turn seeds, so each view's is 0.
    """
    record = game_from_line(game) if isinstance(game, str) else game_from_json(dict(game))
    turns = None
    for position, move in replay(record):
        turns = turns or TurnWriter(position, lambda _: bytes(64), _TABLE_IDS)
        if move is not None and position.hand.forced is None:
            yield read_view(turns.turn(), record.rules), _as_bots_give_it(position.hand, move)


def _as_bots_give_it(hand: Hand, move: int | Sequence[int]) -> Move:
    if isinstance(move, int):
        return Card(move) if hand.question is PLAY else move
    return tuple(map(Card, move))
