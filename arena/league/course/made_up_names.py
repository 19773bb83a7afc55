"""Public names for bots, which say nothing about who wrote them."""

import secrets
from collections.abc import Container

_ADJECTIVES = """amber bold brave bright brisk calm clever cosmic crisp daring eager fair fleet gentle glad
golden happy jolly keen kind lively lucky merry misty nimble noble quick quiet silver steady sunny swift"""
_NOUNS = """acorn aspen birch brook canyon cedar cloud comet coral delta dune ember falcon fern finch forest
harbor heron island lark maple meadow meteor otter pebble pine planet reef river robin summit willow"""


def made_up_name(taken: Container[str]) -> str:
    """A name such as `brisk-otter-42` that is not among `taken`, which holds names in lower case.

    It is random: one that came from the id and the league's secret could be undone after `reveal`.
    """
    while True:
        adjective, noun = secrets.choice(_ADJECTIVES.split()), secrets.choice(_NOUNS.split())
        if (name := f"{adjective}-{noun}-{10 + secrets.randbelow(90)}") not in taken:
            return name
