"""Games with no processes: for self-play, search and tests, and for turning records into training data."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Number
from typing import Any, Literal

from arena.protocol.turns import TurnWriter
from arena.records.json_lines import self_play_json
from arena.records.reading import game_from_json, game_from_line
from arena.records.record import GameRecord
from arena.records.replay import replay
from arena.rules.cards import Card
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, no_seeds, secret_from_seed
from arena.rules.game import Game
from arena.rules.hand import PLAY, IllegalMoveError, PlainMove
from arena.rules.ruleset import CLASSIC, PRESETS, Rules
from arena.sdk.answering import checked_move
from arena.sdk.bot import BatchBot, Bot, Move
from arena.sdk.from_view import checked_hands, game_at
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
        self._begin(Game(named_rules(rules), deals.deal, deals.first_dealer), deals)

    @classmethod
    def from_view(cls, view: View, hands: Iterable[Iterable[Card]]) -> "SelfPlay":
        """The view's position, with the four seats holding these cards, as from `view.sample_hands`.

        Later deals and turn seeds follow from the view's seed and the hands.
        """
        if not isinstance(view, View):
            raise TypeError(f"from_view() needs a View first, and then the hands, not {view!r:.60}")
        held = checked_hands(view, hands)
        deals = Board(view.seed.to_bytes(4) + b"".join(held), view.dealer)
        game = cls.__new__(cls)
        game._begin(game_at(view, held, deals.deal), deals)
        return game

    def _begin(self, game: Game, deals: Board) -> None:
        self._game, self._board = game, deals.number
        self._turns = TurnWriter(game, deals.turn_seeds, _TABLE_IDS)
        self._hand_in_play = len(game.history)
        """The number of the hand of the latest view or move. Forced moves may have finished it since."""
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

    @property
    def bags(self) -> tuple[int, int]:
        return self._game.bags

    def view(self) -> View:
        """The view of the seat that is to move."""
        self._take_turn()
        return read_view(self._turns.turn(), self._game.rules)

    def make(self, move: Move) -> None:
        """Answer the view's question, then make any forced moves. An illegal move changes nothing."""
        self._take_turn()
        hand = self._game.hand
        self._game.make(checked_move(hand.question, move, hand.legal or hand.held[hand.seat]))
        self._make_forced_moves()

    def copy(self) -> "SelfPlay":
        """The same position and later deals, in a game that is played apart from this one."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._game = self._game.copy()
        twin._turns = self._turns.copy_for(twin._game)
        return twin

    __copy__ = copy

    def play_out(self, bots: Sequence[Bot | BatchBot], until: Literal["game", "hand"] = "game") -> int | None:
        """Play on with four bots, by seat, and return `winner`.

        With `until="hand"` it stops once the hand is scored. If the last `make` did that, through the forced
        moves that followed it, the next hand is not begun.
        """
        if until not in ("game", "hand"):
            raise ValueError(f'play_out() plays until "game" or "hand", not {until!r:.60}')
        if len(bots) != 4:
            raise ValueError(f"play_out() needs a bot for each of the four seats, not {len(bots)}")
        if kind := next((bot for bot in bots if isinstance(bot, type)), None):
            raise TypeError(f"play_out() needs bots, and not their classes: write {kind.__name__}()")
        game, turn = self._game, self._turns.turn
        last_hand = self._hand_in_play if until == "hand" else game.rules.max_hands
        in_batches = [isinstance(bot, BatchBot) for bot in bots]
        while not game.ending and len(game.history) <= last_hand:
            seat, view = game.hand.seat, read_view(turn(), game.rules)
            bot: Any = bots[seat]
            move = bot.decide([view])[0] if in_batches[seat] else getattr(bot, view.question)(view)
            if view.legal and move.__class__ is Card:  # Most moves, which need no check of their type.
                game.play(move)
                self._make_forced_moves()
            else:
                self.make(move)
        self._hand_in_play = len(game.history)
        return game.winner

    def record(self) -> dict[str, Any]:
        """The game as a line of the export, parsed. Before its end, that is the finished hands, `stopped`."""
        game = self._game
        if not game.history:
            raise ValueError("record() needs a finished hand; call play_out() first")
        if not game.history[0].deal:
            raise ValueError(
                "record() needs every hand's cards, and a view has none of an earlier hand's; "
                "record a game that began as SelfPlay(seed), or from a view of its first hand"
            )
        return self_play_json(game.rules, game.history, game.ending or "stopped", game.winner, self._board)

    def _make_forced_moves(self) -> None:
        game = self._game
        while game.hand.forced is not None:
            game.make(game.hand.forced)

    def _take_turn(self) -> None:
        if self.over:
            raise IllegalMoveError("the game is over")
        self._hand_in_play = len(self._game.history)


def _seed_text(seed: object) -> str:
    if seed is None:
        return secrets.token_hex(16)
    if isinstance(seed, Rules):
        raise TypeError("SelfPlay() takes a seed first, and the rules by name: SelfPlay(7, rules=LOW_CLUB)")
    if not isinstance(seed, str | bytes | tuple | Number):
        raise TypeError(
            f"SelfPlay() deals a new game, and cannot start from a {type(seed).__name__}; give it a seed, as "
            "in SelfPlay(7). To play on from a view, call SelfPlay.from_view(view, hands)"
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
    for view, move in recorded_turns(record):
        if isinstance(move, int):
            yield view, Card(move) if view.question is PLAY else move
        elif move is not None:
            yield view, tuple(map(Card, move))


def recorded_turns(record: GameRecord) -> Iterator[tuple[View, PlainMove | None]]:
    """Each turn that was put to a bot, with its move, which is `None` at a forfeit."""
    turns = None
    for position, move in replay(record):
        turns = turns or TurnWriter(position, no_seeds, _TABLE_IDS)
        if position.hand.forced is None:
            yield read_view(turns.turn(), record.rules), move
