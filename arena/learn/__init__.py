"""Train a Spades bot: many games at once in numpy, and one encoding for training and for play."""

from arena.learn.actions import ACCEPT, ACTION_COUNT, DECLINE, FIRST_BID, FIRST_PAIR, PAIRS
from arena.learn.environments import gymnasium_env, pettingzoo_env
from arena.learn.features import ENCODING_VERSION, FEATURE_COUNT, HIDDEN_COUNT, LAYOUT
from arena.learn.network import Network
from arena.learn.tables import Step, Tables
from arena.learn.views import action_of, decode, encode

__all__ = [
    "ACCEPT",
    "ACTION_COUNT",
    "DECLINE",
    "ENCODING_VERSION",
    "FEATURE_COUNT",
    "FIRST_BID",
    "FIRST_PAIR",
    "HIDDEN_COUNT",
    "LAYOUT",
    "PAIRS",
    "Network",
    "Step",
    "Tables",
    "action_of",
    "decode",
    "encode",
    "gymnasium_env",
    "pettingzoo_env",
]
