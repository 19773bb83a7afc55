"""The one place that decides what a person's browser is told: what their seat would see, and no more."""

from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib import import_module

from arena.documents.play import (
    Asked,
    Event,
    Hint,
    PlayedCard,
    ScoredHand,
    SeenFault,
    SeenGame,
    SeenPosition,
    SeenResult,
    SeenTrick,
)
from arena.rules.cards import CARD_NAMES, names
from arena.rules.game import Game
from arena.rules.hand import Hand, PlainMove, Question
from arena.rules.seats import partner_of
from arena.sdk.view import read_view
from arena.server.play.saved_games import SavedGame
from arena.server.refusals import RefusedError
from arena.user_messages.text import one_line

_EVENTS: dict[Question, tuple[Event, Event]] = {
    Question.BLIND_NIL: ("decline", "blind-nil"),
    Question.PASS_CARDS: ("keep", "pass"),
    Question.RETURN_CARDS: ("return", "return"),
    Question.BID: ("bid", "bid"),
    Question.PLAY: ("play", "play"),
}
"""For each question, the event for an answer that is no or nothing, and for any other."""


def seen_game(saved: SavedGame, since: int | None, shows_reason: bool) -> SeenGame:
    """The game with each position that came after `since` moves, or else with only its last."""
    game, rules, fault = saved.table().game, saved.rules, saved.fault
    positions = [] if since is None else list(_positions(saved, since))
    hand, asked, result = game.hand, None, None
    if game.ending:
        seen_fault = None
        if fault:
            seen_fault = SeenFault.of(fault, reason=one_line(fault.reason) if shows_reason else None)
        result = SeenResult(ending=game.ending, winner=game.winner, fault=seen_fault)
    elif hand.seat == saved.seat:
        asked = Asked(question=hand.question, cards=names(hand.legal), bids=list(hand.legal_bids))
    return SeenGame.of(
        saved,
        rules,
        at=len(saved.moves),
        lowest_club=rules.first_trick == "lowest-club",
        positions=positions if since is not None else list(_positions(saved, len(saved.moves) - 1))[-1:],
        sheet=[
            ScoredHand.of(each, blind_seat=each.blind_nil_seat, tricks=each.tricks_won)
            for each in (game.history[:-1] if fault else game.history)
        ],
        asked=asked,
        result=result,
    )


def hint(game: SavedGame) -> Hint:
    """The move of `learner`. It is given the seat's own view, so a hint tells nothing of hidden cards."""
    hand = (table := game.table()).game.hand
    if table.game.ending or hand.seat != game.seat:
        raise RefusedError(HTTPStatus.CONFLICT, "it is not your turn")
    move = hand.forced
    if move is None:
        view = read_view(table.turns.turn(), game.rules)
        move = import_module("arena.reference_bots.learner").Learner().decide([view])[0]
    if hand.question in (Question.BLIND_NIL, Question.BID):
        return Hint(move=move)
    return Hint(move=names([move] if isinstance(move, int) else move))


def _positions(saved: SavedGame, since: int) -> Iterator[SeenPosition]:
    game = saved.dealt().game
    if since < 0:
        yield _dealt(game, saved.seat)
    for move in saved.moves[: max(0, since)]:
        game.make(move)
    for move in saved.moves[max(0, since) :]:
        yield from _after(game, move, saved.seat)


def _after(game: Game, move: PlainMove, seat: int) -> Iterator[SeenPosition]:
    hand, number, scores, bags = game.hand, len(game.history), game.scores, game.bags
    event, mover = _EVENTS[hand.question][bool(move)], hand.seat
    game.make(move)
    yield _position(hand, seat, event, mover, number, scores, bags)
    if hand.finished:
        yield _position(hand, seat, "score", mover, number, game.scores, game.bags)
    if game.hand is not hand:
        yield _dealt(game, seat)


def _dealt(game: Game, seat: int) -> SeenPosition:
    return _position(game.hand, seat, "deal", game.hand.dealer, len(game.history), game.scores, game.bags)


def _position(
    hand: Hand, seat: int, event: Event, mover: int, number: int, scores: Sequence[int], bags: Sequence[int]
) -> SeenPosition:
    held = b"" if hand.question is Question.BLIND_NIL else hand.held[seat]
    blind = hand.blind_nil_seat
    given = hand.returned if blind == seat else hand.passed if blind == partner_of(seat) else b""
    # A finished trick stays on the table until the next card, or the score.
    shown = hand.trick_number - (event == "play" and not hand.trick)
    return SeenPosition.of(
        hand,
        event=event,
        mover=mover,
        number=number,
        cards=names(held),
        received=[] if hand.trick_number else names(card for card in given if card in held),
        counts=list(map(len, hand.held)),
        blind_seat=blind,
        tricks=list(hand.tricks_won),
        trick=_trick(hand, shown),
        last_trick=_trick(hand, shown - 1) if shown else None,
        scores=scores,
        bags=bags,
        to_move=None if hand.finished else hand.seat,
    )


def _trick(hand: Hand, number: int) -> SeenTrick:
    start, end = 4 * number, 4 * number + 4
    cards = zip(hand.played_by[start:end], hand.plays[start:end], strict=True)
    plays = [PlayedCard(seat=seat, card=CARD_NAMES[card]) for seat, card in cards]
    # The winner is whoever leads next.
    winner = (*hand.played_by, hand.seat)[end] if len(plays) == 4 else None
    return SeenTrick(plays=plays, winner=winner)
