"""One game in which a person takes a seat. It tells them only what that seat would see and hear."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from arena.bots.program import AttachedProgram, Program
from arena.bots.running.launcher import Launcher
from arena.execution.units import Terms
from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.referee.answers import make_answer
from arena.referee.batch_sizing import turn_kind
from arena.referee.bot_health import BotHealth
from arena.referee.supervisor import Supervisor
from arena.referee.table import Table, TableIds
from arena.rules.cards import Card
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, secret_from_seed
from arena.rules.hand import Hand, PlainMove, Question
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS, partner_of
from arena.sdk.view import Play, View, read_view

PERSON = "you"


class Dealt(NamedTuple):
    number: int
    dealer: int


class Bid(NamedTuple):
    seat: int
    tricks: int
    blind: bool


class Exchanged(NamedTuple):
    """The blind nil bidder and its partner have swapped two cards."""

    seat: int


class Trick(NamedTuple):
    number: int
    plays: tuple[Play, ...]
    winner: int


class Scored(NamedTuple):
    """A hand has ended. `scores` and `bags` are running totals."""

    bids: tuple[int | None, ...]
    tricks_won: tuple[int, ...]
    points: tuple[int, int]
    scores: tuple[int, int]
    bags: tuple[int, int]


News: TypeAlias = Dealt | Bid | Exchanged | Trick | Scored
"""What everyone at the table sees happen."""


class Forced(NamedTuple):
    """The person has only this move, so it is made for them."""

    question: Question
    move: int


def seating(seat: int, partner: str, opponent: str) -> LineUp:
    players = [opponent for _ in SEATS]
    players[seat], players[partner_of(seat)] = PERSON, partner
    return LineUp.from_players(players, leg=0)


def one_off_table(rules: Rules, line_up: LineUp, seed: str, ids: Sequence[int]) -> Table:
    """Leg 0 of the first board of `arena match --seed SEED`."""
    board = Board(match_key(secret_from_seed(seed), ONE_OFF_LABEL), 0)
    return Table(rules, line_up, board, 0, ids, queues=[])


def play_with_a_person(
    seat: int,
    line_up: LineUp,
    programs: Mapping[str, Program],
    terms: Terms,
    seed: str,
    tell: Callable[[News | Forced], None],
    ask: Callable[[View], PlainMove],
) -> GameRecord:
    """Play a game with a process for each other seat. `ask` must give a legal move."""
    table = one_off_table(terms.rules, line_up, seed, TableIds().take_for_seats())
    with Launcher(terms.rules, terms.clock, terms.sandbox) as launcher:
        supervisors: dict[int, Supervisor] = {}
        attached = None
        for other, bot in enumerate(line_up.players(0)):
            if other != seat:
                supervisor = Supervisor(
                    partial(launcher.launch, bot, programs[bot]), terms.clock, BotHealth(terms.clock)
                )
                if isinstance(programs[bot], AttachedProgram):
                    supervisor = attached = attached or supervisor
                supervisor.max_tables()  # Starts it now, and not in the middle of the first hand.
                supervisors[other] = supervisor
        for news in _play(table, supervisors, ask):
            tell(news)
    return table.record()


def _play(
    table: Table, supervisors: Mapping[int, Supervisor], ask: Callable[[View], PlainMove]
) -> Iterator[News | Forced]:
    game = table.game
    yield Dealt(1, game.hand.dealer)
    while not game.ending:
        hand, seat, question, scores = game.hand, game.hand.seat, game.hand.question, game.scores
        if (forced := hand.forced) is not None:
            if seat not in supervisors:
                yield Forced(question, forced)
            game.make(forced)
        elif supervisor := supervisors.get(seat):
            (answer,) = supervisor.ask([table.ids[seat]], [table.turns.turn()], [turn_kind(hand)])
            if failure := make_answer(game, answer):
                table.forfeit(failure, supervisor.output())
        else:
            game.make(ask(read_view(table.turns.turn(), game.rules)))
        if not table.fault:
            yield from _news_of_move(hand, seat, question)
        if hand.finished:
            points = game.scores[0] - scores[0], game.scores[1] - scores[1]
            yield Scored(tuple(hand.bids), tuple(hand.tricks_won), points, game.scores, game.bags)
        if game.hand is not hand:
            yield Dealt(len(game.history) + 1, game.hand.dealer)


def _news_of_move(hand: Hand, seat: int, question: Question) -> Iterator[News]:
    if question in (Question.BID, Question.BLIND_NIL) and (tricks := hand.bids[seat]) is not None:
        yield Bid(seat, tricks, blind=question is Question.BLIND_NIL)
    elif question is Question.RETURN_CARDS and hand.blind_nil_seat is not None:
        yield Exchanged(hand.blind_nil_seat)
    elif question is Question.PLAY and not hand.trick:
        plays = tuple(map(Play, hand.played_by[-4:], map(Card, hand.plays[-4:])))
        yield Trick(len(hand.plays) // 4, plays, winner=hand.seat)
