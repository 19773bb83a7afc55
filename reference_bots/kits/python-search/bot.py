"""A bot that searches: it guesses the hidden cards, tries each card, and plays the rest of the hand out.

Things to try: search bids too, keep only the guesses that fit the other seats' bids, or put your own
rules in the place of `Tactician`.
"""

from collections.abc import Sequence
from math import fsum, sqrt
from statistics import fmean

from arena.reference_bots.tactician import Tactician

from arena.sdk import Card, Move, SelfPlay, View, option, run, win_chance

# The effort is a count and not a time, so that a seed gives the same games on every machine.
DEALS = option("deals", 24)  # Guesses at the hidden cards, for each decision
TRICKS = option("tricks", 7)  # Only a hand's last tricks are searched: earlier ones need many more guesses.
DOUBT = option("doubt", 0.5)  # How many standard errors a move must gain to replace the usual one

PLAYERS = [Tactician()] * 4  # They play the guesses out. Each sees only its own seat's cards.


class Strategy(Tactician):
    """It bids as `Tactician` does, and looks for better cards."""

    def play(self, view: View) -> Card:
        usual = super().play(view)
        others = [card for card in view.legal if not are_equal(view, card, usual)]
        others = [card for n, card in enumerate(others) if not (n and are_equal(view, card, others[n - 1]))]
        if len(view.hand) > TRICKS or not others:
            return usual

        # Every card is tried on the same deals, so that all have the same luck.
        games = [SelfPlay.from_view(view, view.sample_hands(view.rng)) for _ in range(DEALS)]
        before = [chance_after(usual, game, view) for game in games]
        gains = {usual: 0.0}
        for card in others:
            after = [chance_after(card, game, view) for game in games]
            gains[card] = likely_gain([new - old for new, old in zip(after, before, strict=True)])
        return max(gains, key=gains.__getitem__)


def chance_after(move: Move, position: SelfPlay, view: View) -> float:
    """Our chance of winning the game, once this move is made and the hand is played out."""
    game = position.copy()
    game.make(move)
    game.play_out(PLAYERS, until="hand")
    if game.over:
        return 0.5 if game.winner is None else float(game.winner == view.partnership)
    chance = win_chance(view.rules, game.scores, game.bags)
    return chance if view.partnership == 0 else 1 - chance


def likely_gain(gains: Sequence[float]) -> float:
    """The mean, less an allowance for luck. It is rounded, since machines differ in the last digits."""
    mean = fmean(gains)
    standard_error = sqrt(fsum((gain - mean) ** 2 for gain in gains)) / len(gains)
    return round(mean - DOUBT * standard_error, 9)


def are_equal(view: View, one: Card, other: Card) -> bool:
    """Are the cards between these two all ours, or gone in earlier tricks? Then only one need be tried."""
    finished = view.played[: len(view.played) - len(view.current_trick)]
    harmless = {*view.hand, *(card for _, card in finished)}
    return one.suit is other.suit and harmless.issuperset(range(min(one, other), max(one, other)))


if __name__ == "__main__":
    run(Strategy)
