"""The chance of winning between hands, and how much of it one hand can move."""

from arena.records.record import GameRecord
from arena.rules.game import ending_after
from arena.rules.ruleset import Rules
from arena.sdk.view import View
from arena.sdk.win_chance import win_chance

_A_CONTRACT = 60


def chances_between_hands(record: GameRecord) -> list[float]:
    """North-South's chance before the first hand, and after each."""
    chances = [0.5] + [
        _chance(record.rules, hand.scores, hand.bags, number) for number, hand in enumerate(record.hands, 1)
    ]
    return chances if record.winner is None else [*chances[:-1], 1.0 - record.winner]


def relative_stake(view: View) -> float:
    """What this hand can do to the chance of winning, where a game's first hand can do 1."""
    scores, bags = (view.scores[0], view.scores[1]), (view.bags[0], view.bags[1])
    return _stake(view.rules, scores, bags, view.hands_played) / _stake(view.rules, (0, 0), (0, 0), 0)


def _stake(rules: Rules, scores: tuple[int, int], bags: tuple[int, int], hands_played: int) -> float:
    """The gap between making a contract while the opponents fail theirs, and the reverse."""
    best, worst = (
        _chance(rules, (scores[0] + points, scores[1] - points), bags, hands_played + 1)
        for points in (_A_CONTRACT, -_A_CONTRACT)
    )
    return best - worst


def _chance(rules: Rules, scores: tuple[int, int], bags: tuple[int, int], hands_played: int) -> float:
    if ended := ending_after(rules, scores, hands_played):
        return 0.5 if ended[1] is None else 1.0 - ended[1]
    return win_chance(rules, scores, bags)
