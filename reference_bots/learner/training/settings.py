"""The settings that made `weights.npz`. A schedule joins (share of the training, value) pairs by lines."""

from arena.sdk import CLASSIC, LOW_CLUB, Rules

SEED = 1
UPDATES = 9_200
TABLES = 512
"""Each update learns from one hand at each of these."""

POLICY_LAYERS = (448, 320, 256)
CRITIC_LAYERS = (384, 192)

RATE = ((0, 3e-4), (0.002, 1.5e-3), (0.1, 1e-3), (1, 1e-5))
CRITIC_RATE_FACTOR = 1.0
WEIGHT_DECAY = 0.1
LAMBDA = 0.85
"""How much a move is judged by what followed it, and not by the critic's opinion of the next position."""
CARD_ENTROPY = ((0, 0.04), (0.2, 0.025), (1, 0.008))
BID_ENTROPY = ((0, 0.25), (0.05, 0.12), (0.3, 0.06), (1, 0.02))
PULL_TO_EVERY_MOVE = ((0, 0.02), (0.1, 0.006), (1, 0.001))
"""A move whose chance has fallen to nothing could never come back."""
WORTH_OF_A_POINT = ((0, 1 / 1000), (0.05, 1 / 3000), (0.5, 1 / 6000))
"""As a chance of winning. It gives a reason to play well in a game that is as good as over."""
PULL_TO_NIL = ((0, 1.0), (0.04, 0.6), (0.1, 0.03), (0.3, 0))
"""Left alone, the network gives up nil before it has learned to play one."""

_HOUSE_RULES = (
    CLASSIC.adjusted(bidding="mirror", target=300),
    CLASSIC.adjusted(minimum_contract=4, ten_for_two_hundred=True, losing_score=-200),
    LOW_CLUB.adjusted(bidding="whiz", target=200, bag_limit=5, bag_penalty=50),
    CLASSIC.adjusted(bidding="suicide", spades_broken_by="nothing", target=300),
    CLASSIC.adjusted(bag_limit=0, nil=False, target=250, max_hands=5),
    CLASSIC.adjusted(blind_nil=True, nil_tricks_count=True, spades_broken_by="any-spade"),
    LOW_CLUB.adjusted(bidding="mirror", bag_limit=0, losing_score=-150),
    CLASSIC.adjusted(bidding="whiz", nil_bonus=50, ten_for_two_hundred=True, bag_limit=5),
    LOW_CLUB.adjusted(
        bidding="suicide", nil_bonus=100, blind_nil_bonus=200, blind_nil_deficit=50, target=300
    ),
    LOW_CLUB.adjusted(nil=False, minimum_contract=6, spades_broken_by="nothing", bag_penalty=50, target=300),
)
_ROUND = (CLASSIC, LOW_CLUB, CLASSIC, LOW_CLUB, CLASSIC, LOW_CLUB, CLASSIC)
RULES: tuple[Rules, ...] = tuple(rules for house in _HOUSE_RULES for rules in (*_ROUND, house))
"""The updates take these in turn."""
