"""Which aim comes first at this turn: a nil, a contract, or avoiding bags."""

from arena.sdk import Card, View

from ..greedy import strength
from .contract_play import follow_to_lose, follow_to_win, lead_to_lose, lead_to_win
from .nil_play import attack, cover, play_nil
from .outlook import bag_weight
from .position import Position


def best_card(view: View) -> Card:
    if view.lowest_club_trick:
        # Only a seat with no club has a choice, and it cannot win.
        return (max if view.bids[view.seat] == 0 else min)(view.legal, key=strength)
    position = Position(view)
    if 0 in view.bids and (card := _for_a_nil(position)):
        return card
    if view.winning is None or view.suit_led is None:
        return lead_to_win(position) if _wants_tricks(position) else lead_to_lose(position)
    if _wants_tricks(position):
        return follow_to_win(position, view.winning, view.suit_led)
    return follow_to_lose(position)


def _for_a_nil(position: Position) -> Card | None:
    if position.on_nil(position.view.seat):
        return play_nil(position)
    if position.on_nil(position.partner):
        return cover(position)
    for opponent in position.right, position.left:
        if position.on_nil(opponent) and (card := attack(position, opponent)):
            return card
    return None


def _wants_tricks(position: Position) -> bool:
    view = position.view
    remaining, ours, theirs = len(view.hand), position.needed(view.seat), position.needed(position.left)
    # Ducking throws high cards away, and a partner on nil may yet need them.
    if 0 < ours <= remaining or position.on_nil(position.partner):
        return True
    if not bag_weight(view.rules):
        return True
    if not 0 < theirs <= remaining:
        return False
    if ours > remaining:
        return True
    # Setting the opponents is worth a few bags, but seldom the one that brings the penalty.
    tricks_to_set_them = remaining - theirs + 1
    bags = view.bags[view.partnership] - ours
    return tricks_to_set_them <= (4 if bags + tricks_to_set_them < view.rules.bag_limit else 2)
