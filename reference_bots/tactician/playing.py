"""Which aim comes first at this turn: a nil, a contract, or avoiding bags."""

from arena.sdk import Card, View

from ..greedy import strength
from . import contract_play, nil_play
from .contract_play import P
from .position import Position


def best_card(view: View) -> Card:
    if view.lowest_club_trick:
        # Only a seat with no club has a choice, and it cannot win.
        return (max if view.bids[view.seat] == 0 else min)(view.legal, key=strength)
    position = Position(view)
    if 0 in view.bids and (card := _for_a_nil(position)):
        return card
    if _wants_tricks(position):
        return contract_play.follow_to_win(position) if view.winning else contract_play.lead_to_win(position)
    return contract_play.follow_to_lose(position) if view.winning else contract_play.lead_to_lose(position)


def _for_a_nil(position: Position) -> Card | None:
    if position.on_nil(position.view.seat):
        return nil_play.play_nil(position)
    if position.on_nil(position.partner):
        return nil_play.cover(position)
    for opponent in position.right, position.left:
        if position.on_nil(opponent) and (card := nil_play.attack(position, opponent)):
            return card
    return None


def _wants_tricks(position: Position) -> bool:
    view = position.view
    left, ours, theirs = len(view.hand), position.needed(view.seat), position.needed(position.left)
    if 0 < ours <= left or position.on_nil(position.partner):
        return True
    if ours > left:
        return 0 < theirs <= left
    return 0 < theirs <= left and left - theirs <= P["slack"]
