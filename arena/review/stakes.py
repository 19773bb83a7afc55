"""The chance of winning between hands, and how much of it one hand can move."""

from collections.abc import Sequence

from arena.records.record import GameRecord
from arena.rules.game import share_of_the_win
from arena.rules.ruleset import Rules
from arena.sdk.view import View
from arena.sdk.win_chance import chance_after

_A_CONTRACT = 60


def chances_between_hands(record: GameRecord) -> list[float]:
    """North-South's chance before the first hand, and after each."""
    chances = [0.5] + [
        chance_after(record.rules, hand.scores, hand.bags, number)
        for number, hand in enumerate(record.hands, 1)
    ]
    return chances if record.winner is None else [*chances[:-1], share_of_the_win(record.winner)]


def relative_stake(view: View) -> float:
    """What this hand can do to the chance of winning, where a game's first hand can do 1."""
    at_first = _stake(view.rules, (0, 0), (0, 0), 0)
    return _stake(view.rules, view.scores, view.bags, view.hands_played) / at_first


def _stake(rules: Rules, scores: Sequence[int], bags: Sequence[int], hands_played: int) -> float:
    """The gap between making a contract while the opponents fail theirs, and the reverse."""
    best, worst = (
        chance_after(rules, (scores[0] + points, scores[1] - points), bags, hands_played + 1)
        for points in (_A_CONTRACT, -_A_CONTRACT)
    )
    return best - worst
