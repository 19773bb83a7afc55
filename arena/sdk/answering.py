"""Answers the referee's requests by calling the author's bot."""

import inspect
import operator
import struct
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from arena.protocol.wire import pb
from arena.rules.cards import Card
from arena.rules.hand import PLAY, Question
from arena.rules.ruleset import Rules
from arena.sdk.bot import BatchBot, Bot
from arena.sdk.view import View

_ERROR_CHARACTERS = 2000
_EXPECTED = {
    Question.BLIND_NIL: "True or False",
    Question.PASS_CARDS: "a list of two Cards, or an empty one",
    Question.RETURN_CARDS: "a list of two Cards",
    Question.BID: "a whole number",
    Question.PLAY: "one of the Cards in view.legal",
}

# A card is most answers, and writing its bytes takes half the time of building its message.
_pack_card_answer = struct.Struct("<3sIcB").pack
_CARD_ANSWER = pb.Reply(answers=[pb.Answer(table=1, card=pb.CARD_2C)]).SerializeToString()
_BEFORE_TABLE, _BEFORE_CARD = _CARD_ANSWER[:3], _CARD_ANSWER[7:8]

Answerer = Callable[[pb.Request, Rules, pb.Reply], None]
"""Adds an answer to the reply for each turn of the request."""


def answerer(make_bot: Callable[[], Bot | BatchBot]) -> Answerer:
    if isinstance(make_bot, Bot | BatchBot):
        raise TypeError(f"pass the class, not an instance: run({type(make_bot).__name__})")
    # Made before connecting, so that loading a model counts as start-up and a broken class fails at once.
    first = make_bot()
    if isinstance(first, BatchBot):
        return _Batches(first).answer
    if isinstance(first, Bot):
        return _Seats(make_bot).answer
    name = make_bot.__name__ if inspect.isclass(make_bot) else type(first).__name__
    raise TypeError(f"{name} must be a subclass of arena.sdk.Bot or arena.sdk.BatchBot")


class _Seats:
    """Answers requests with a separate `Bot` for each table."""

    def __init__(self, make_bot: Callable[[], Any]) -> None:
        self._make_bot = make_bot
        self._bots: dict[int, Bot] = {}

    def answer(self, request: pb.Request, rules: Rules, reply: pb.Reply) -> None:
        bots = self._bots
        for table in request.finished_tables:
            bots.pop(table, None)
        cards: list[bytes] = []
        for turn in request.turns[:]:
            table, answer = turn.table, None
            try:
                bot = bots.get(table)
                if bot is None:
                    bot = bots[table] = self._make_bot()
                view = View(turn, rules)
                if view.question is PLAY:
                    card: Any = bot.play(view)
                    if card.__class__ is not Card:
                        card = checked_move(PLAY, card, view.legal)
                    cards.append(_pack_card_answer(_BEFORE_TABLE, table, _BEFORE_CARD, card))
                else:
                    answer = _next_answer(reply, cards, table)
                    _write_move(answer, view, getattr(bot, view.question)(view))
            except Exception:
                _write_error(answer or _next_answer(reply, cards, table))
        reply.MergeFromString(b"".join(cards))


def _next_answer(reply: pb.Reply, cards: list[bytes], table: int) -> pb.Answer:
    """Add an answer with no move yet, after the cards that are waiting to go into the reply."""
    if cards:
        reply.MergeFromString(b"".join(cards))
        cards.clear()
    answer = reply.answers.add()
    answer.table = table
    return answer


class _Batches:
    def __init__(self, bot: BatchBot) -> None:
        self._bot = bot

    def answer(self, request: pb.Request, rules: Rules, reply: pb.Reply) -> None:
        turns = request.turns[:]
        answers = [reply.answers.add(table=turn.table) for turn in turns]
        if len(turns) > 1:
            try:
                self._decide(turns, rules, answers)
                return
            except Exception:
                traceback.print_exc()
        # One at a time, so that only the turn that raises loses its game.
        for turn, answer in zip(turns, answers, strict=True):
            try:
                self._decide([turn], rules, [answer])
            except Exception:
                _write_error(answer)

    def _decide(self, turns: Sequence[pb.Turn], rules: Rules, answers: Sequence[pb.Answer]) -> None:
        views = [View(turn, rules) for turn in turns]
        moves = list(self._bot.decide(views))
        if len(moves) != len(views):
            raise ValueError(
                f"decide() must return one move for each view: got {len(moves)} for {len(views)}"
            )
        for answer, view, move in zip(answers, views, moves, strict=True):
            _write_move(answer, view, move)


def checked_move(question: Question, move: Any, allowed: Sequence[int]) -> Any:
    """The move as a plain value, if it is of the type that the question calls for.

    numpy turns a `Card` into its number, so a number will do if it is among the `allowed` cards. Any other
    is more likely a place in a list.
    """
    try:
        if question is PLAY:
            return move if isinstance(move, Card) else _numbered_card(move, allowed)
        if question is Question.BID:
            if not isinstance(move, Card | bool):
                return operator.index(move)
        elif question is Question.BLIND_NIL:
            if move in (True, False):
                return bool(move)
        else:
            return [card if isinstance(card, Card) else _numbered_card(card, allowed) for card in move]
    except TypeError:
        pass
    raise TypeError(f"{question}() returned {move!r}, but must return {_EXPECTED[question]}")


def _numbered_card(number: Any, allowed: Sequence[int]) -> Card:
    if isinstance(number, bool) or operator.index(number) not in allowed:
        raise TypeError
    return Card(operator.index(number))


def _write_move(answer: pb.Answer, view: View, move: Any) -> None:
    if (question := view.question) is PLAY:
        answer.card = checked_move(question, move, view.legal)
    elif question is Question.BID:
        answer.bid = checked_move(question, move, ())
    elif question is Question.BLIND_NIL:
        answer.blind_nil = checked_move(question, move, ())
    else:
        answer.cards.CopyFrom(pb.Cards(cards=checked_move(question, move, view.hand)))


def _write_error(answer: pb.Answer) -> None:
    text = traceback.format_exc()
    print(text, end="", file=sys.stderr, flush=True)
    # Bounded in bytes, so that a reply in which every turn failed still fits in a message.
    answer.error.text = text.encode(errors="replace")[-_ERROR_CHARACTERS:].decode(errors="ignore")
