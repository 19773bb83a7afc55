import hashlib
import hmac
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.records.line_up import LineUp
from arena.rules.cards import names
from arena.rules.deals import ONE_OFF_LABEL, Board, match_key, secret_from_seed, secret_hash
from arena.rules.seats import SEAT_NAMES
from tests.support.playouts import board_for

PAGE = (Path(__file__).parents[2] / "docs" / "proof.md").read_text(encoding="utf-8")
VECTORS = [
    dict(line.split(": ") for line in block.splitlines())
    for block in re.findall("```text\n(.*?)```", PAGE, re.DOTALL)
]
CARDS = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]


def plain_numbers(seed, label, purpose, board, hand, count, size):
    key = hmac.new(hashlib.sha256(seed.encode()).digest(), label.encode(), hashlib.sha256).digest()
    stream = hashlib.shake_256(key + purpose + board.to_bytes(8, "big") + hand.to_bytes(8, "big"))
    return [
        int.from_bytes(stream.digest(count * size)[size * n : size * (n + 1)], "big") for n in range(count)
    ]


def plain_deal(seed, label, board, hand):
    numbers = dict(zip(CARDS, plain_numbers(seed, label, b"deal", board, hand, 52, 8), strict=True))
    deck = sorted(CARDS, key=numbers.get)
    return [sorted(deck[start : start + 13], key=CARDS.index) for start in (0, 13, 26, 39)]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: f"{vector['label']}, board {vector['board']}")
def test_the_published_vectors_are_true(vector):
    secret, number, hand = secret_from_seed(vector["seed"]), int(vector["board"]), int(vector["hand"])
    board = Board(match_key(secret, vector["label"]), number)
    assert (secret.hex(), secret_hash(secret)) == (vector["secret"], vector["secret hash"])
    assert board.key.hex() == vector["match key"]
    published = [vector[seat].split() for seat in SEAT_NAMES]
    assert list(map(names, board.deal(hand))) == published
    assert plain_deal(vector["seed"], vector["label"], number, hand) == published
    seeds = board.turn_seeds(hand)
    assert seeds[0] == int(vector["North's seed for trick 1"])
    assert seeds[16 + 13] == int(vector["East's seed for its bid"])
    assert seeds[48 + 15] == int(vector["West's seed for the exchange"])


def test_the_vectors_use_the_labels_that_the_arena_uses():
    line_up = LineUp(("ada@1", "ada@1"), ("greedy@1", "greedy@1"))
    digests = {"ada@1": "sha256:" + hashlib.sha256(b"test").hexdigest(), "ada@2": "of another match"}
    labels = {ONE_OFF_LABEL, line_up.deal_label({}), line_up.deal_label(digests)}
    assert {vector["label"] for vector in VECTORS} == labels


@given(st.text(), st.text(), st.integers(0, 2**40), st.integers(0, 100_000))
def test_the_documented_steps_give_the_arenas_deals_and_seeds(seed, label, number, hand):
    board = Board(match_key(secret_from_seed(seed), label), number)
    assert list(map(names, board.deal(hand))) == plain_deal(seed, label, number, hand)
    assert list(board.turn_seeds(hand)) == plain_numbers(seed, label, b"seed", number, hand, 64, 4)


def test_each_card_goes_to_each_seat_equally_often():
    deals = [board_for("uniform", number).deal(hand) for number in range(400) for hand in range(10)]
    counts = Counter((seat, card) for deal in deals for seat in range(4) for card in deal[seat])
    chi_squared = sum((counts[seat, card] - 1000) ** 2 / 1000 for seat in range(4) for card in range(1, 53))
    # A fair shuffle averages 156, with a standard deviation of 18.
    assert 100 < chi_squared < 212
    assert len(set(deals)) == 4000


def test_suits_clump_as_often_as_in_a_fair_shuffle():
    hands = [board_for("uniform").deal(hand)[0] for hand in range(4000)]
    shapes = Counter(tuple(sorted(Counter(name[1] for name in names(hand)).values())) for hand in hands)
    assert shapes[2, 3, 4, 4] / 4000 == pytest.approx(0.2155, abs=0.02)
    assert shapes[3, 3, 3, 4] / 4000 == pytest.approx(0.1054, abs=0.015)
