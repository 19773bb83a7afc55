"""Records with something in them for the viewer to show."""

from dataclasses import replace
from itertools import count

from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.playouts import random_record


def short_game(seed=4, hands=3):
    return replace(random_record(CLASSIC.adjusted(max_hands=hands, target=5000), seed), leg=0)


def with_an_exchange(bidders=range(4)):
    """A game whose last hand has a blind nil, by one of these seats, and an exchange."""
    records = (random_record(LOW_CLUB.adjusted(max_hands=3), seed) for seed in count())
    return next(
        each for each in records if each.hands[-1].returned and each.hands[-1].blind_nil_seat in bidders
    )


def board_with_a_forfeit():
    """A whole game, and its other leg, which is forfeited after six cards."""
    first = short_game()
    return first, replace(random_record(first.rules, 4, forfeit_if=lambda hand: len(hand.plays) == 6), leg=1)
