"""For the tests of `arena.learn`."""

from arena.protocol.turns import TurnWriter
from arena.sdk.view import read_view
from tests.support.playouts import TABLE_IDS


def random_actions(mask, rng):
    """Any legal action, though mostly not a high bid, so that some contracts are made."""
    weights = mask * (0.1 + rng.random(mask.shape))
    weights[:, 57:66] *= 0.8
    weights[:, 66] *= 1.1
    return weights.argmax(axis=1)


def view_of(game):
    return read_view(TurnWriter(game, lambda _: bytes(64), TABLE_IDS).turn(), game.rules)
