"""Games with no processes: for self-play, for tests, and for turning records into training data."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from numbers import Number
from typing import Any

from arena.protocol.turns import TurnWriter
from arena.records.reading import game_from_json, game_from_line
from arena.records.replay import replay
from arena.rules.cards import Card
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, secret_from_seed
from arena.rules.game import Game
from arena.rules.hand import PLAY, Hand, IllegalMoveError
from arena.rules.ruleset import CLASSIC, PRESETS, Rules
from arena.sdk.answering import checked_move
from arena.sdk.bot import BatchBot, Bot, Move
from arena.sdk.view import View, read_view

_TABLE_IDS = (1, 2, 3, 4)


class SelfPlay:
    """One game, with the deals, views and turn seeds of that board of `arena match --seed SEED`.

    With no seed, the deals are random. `rules` may be a name, such as `"low-club"`.
    """

    def __init__(
        self, seed: str | int | None = None, *, board: int = 0, rules: Rules | str = CLASSIC
    ) -> None:
        deals = Board(match_key(secret_from_seed(_seed_text(seed)), ONE_OFF_LABEL), board)
        self._game = Game(named_rules(rules), deals.deal, deals.first_dealer)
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
        hand = self._game.hand
        self._game.make(checked_move(hand.question, move, hand.legal or hand.held[hand.seat]))
        self._make_forced_moves()

    def copy(self) -> "SelfPlay":
        """The same position and later deals, in a game that is played apart from this one."""
        return deepcopy(self)

    __copy__ = copy

    def play_out(self, bots: Sequence[Bot | BatchBot]) -> int | None:
        """Finish the game with four bots, by seat, and return the winner."""
        if len(bots) != 4:
            raise ValueError(f"play_out() needs a bot for each of the four seats, not {len(bots)}")
        if kind := next((bot for bot in bots if isinstance(bot, type)), None):
            raise TypeError(f"play_out() needs bots, and not their classes: write {kind.__name__}()")
        while not self.over:
            bot = bots[(view := self.view()).seat]
            self.make(
                bot.decide([view])[0] if isinstance(bot, BatchBot) else getattr(bot, view.question)(view)
            )
        return self.winner

    def _make_forced_moves(self) -> None:
        game = self._game
        while game.hand.forced is not None:
            game.make(game.hand.forced)

    def _refuse_if_over(self) -> None:
        if self.over:
            raise IllegalMoveError("the game is over")


def _seed_text(seed: object) -> str:
    if seed is None:
        return secrets.token_hex(16)
    if isinstance(seed, Rules):
        raise TypeError("SelfPlay() takes a seed first, and the rules by name: SelfPlay(7, rules=LOW_CLUB)")
    if not isinstance(seed, str | bytes | tuple | Number):
        raise TypeError(
            f"SelfPlay() deals a new game, and cannot start from a {type(seed).__name__}; "
            "give it a seed, as in SelfPlay(7). To play on from a position of that game, call its copy()"
        )
    return str(seed)


def named_rules(rules: Rules | str) -> Rules:
    if not isinstance(rules, str):
        return rules
    if (name := rules.lower().replace("_", "-")) not in PRESETS:
        raise ValueError(f"there are no rules called {rules!r}; choose from {', '.join(PRESETS)}")
    return PRESETS[name]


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
