import hashlib
import re

import numpy as np
import pytest

from arena.learn import (
    ACCEPT,
    ACTION_COUNT,
    DECLINE,
    ENCODING_VERSION,
    FEATURE_COUNT,
    FIRST_BID,
    HIDDEN_COUNT,
    LAYOUT,
    Tables,
    action_of,
    decode,
    encode,
)
from arena.sdk import CLASSIC, LOW_CLUB, Card, IllegalMoveError
from tests.support.command import REPOSITORY
from tests.support.playouts import deal_with, game_with, random_moves, seeded_game, view_of

HOUSE = CLASSIC.adjusted(bidding="whiz", bag_limit=3, losing_score=-300, ten_for_two_hundred=True)
DEAL = deal_with(
    north="AH 9H 2H 2S 3S 4S 5S 6S 7S 8S AC KC QC",
    east="KH 3H 4H 5H 6H 7H AS KS QS JS 2D 3D 4D",
    south="QH TH 8H TS 9S 2C AD KD QD JD TD 9D 8D",
    west="JH",
)


def groups(view):
    [features], _ = encode([view])
    return {name: features[columns] for name, columns in LAYOUT.items()}


def ones(flags):
    return np.flatnonzero(flags).tolist()


def test_a_position_has_the_features_that_the_manual_gives():
    game = game_with(
        CLASSIC, DEAL, bids=(4, 5, 3, 0), scores=(440, 312), bags=(7, 2), plays="AH 3H 8H JH AC JS"
    )
    view = view_of(game)
    seen = groups(view)
    # South has TS 9S below three spades, then the lowest club, seven top diamonds, and QH TH below the king.
    assert ones(seen["hand"]) == [3, 4, 13 + 11, *range(26, 33), 39 + 1, 39 + 2]
    assert ones(seen["lowest_cards"]) == [7]
    assert ones(seen["winners"]) == []
    assert seen["unseen_winners"].tolist() == [1, 1, 1, 0, 0, 0]
    assert ones(seen["voids"]) == [2 * 4 + 1]
    assert (ones(seen["place_in_trick"]), ones(seen["winning_seat"]), ones(seen["spades"])) == (
        [2],
        [2],
        [1, 2],
    )
    assert (8 * seen["bids"]).tolist() == [3, 0, 4, 5]
    assert ones(seen["live_nil"]) == ones(seen["dealer"]) == [1]
    assert (8 * seen["unseen"]).tolist() == [10, 11, 6, 7]
    assert (16 * seen["bag_room"]).tolist() == [3, 8]
    assert 256 * seen["lead"] == 128
    # The hoped scores are 440 + 70, and 312 + 50 + 100.
    assert (64 * seen["hoped_points_to_go"]).tolist() == [-10, 38]
    assert seen["hoped_result"].tolist() == [1, 0, 1]
    assert decode([view], [13 + 11]) == [Card.parse("2C")]


def test_winners_are_the_legal_cards_that_beat_the_trick():
    view = view_of(game_with(CLASSIC, DEAL, bids=(4, 5, 3, 0), plays="9H 3H"))
    winners = ones(groups(view)["winners"])
    assert decode([view] * 2, winners) == [Card.parse("QH"), Card.parse("TH")]


def positions(rules, seed):
    game = seeded_game(rules.adjusted(max_hands=3), seed, scores=(30, -90))
    return [view_of(game) for _ in random_moves(game, seed)]


def test_version_one_never_changes():
    features, mask = encode([view for rules in (CLASSIC, LOW_CLUB, HOUSE) for view in positions(rules, 4)])
    assert (features * 64 == np.rint(features * 64)).all()
    digest = hashlib.sha256((features * 64).astype(np.int8).tobytes() + mask.tobytes()).hexdigest()[:16]
    assert (ENCODING_VERSION, digest) == (1, "752434db9d2dcee1")


def test_views_of_different_rules_can_share_a_batch():
    views = [
        view
        for pair in zip(positions(LOW_CLUB, 1)[:9], positions(HOUSE, 1)[:9], strict=True)
        for view in pair
    ]
    features, mask = encode(views)
    assert (features == np.concatenate([encode([view])[0] for view in views])).all()
    actions = mask.argmax(axis=1)
    assert [action_of(*each) for each in zip(views, decode(views, actions), strict=True)] == actions.tolist()
    assert [part.shape for part in encode([])] == [(0, FEATURE_COUNT), (0, ACTION_COUNT)]


def test_every_legal_move_of_an_exchange_has_one_action():
    game = game_with(LOW_CLUB, DEAL, scores=(0, 101))
    assert ones(encode([view_of(game)])[1]) == [DECLINE, ACCEPT]
    assert not groups(view_of(game))["hand"].any()
    for move, count in (True, 1 + 13 * 12 // 2), ((Card.parse("AH"), Card.parse("AC")), 15 * 14 // 2):
        game.make(move)
        actions = ones(encode([view := view_of(game)])[1])
        moves = decode([view] * len(actions), actions)
        assert len(set(moves)) == len(actions) == count
        assert all(set(move) <= set(view.hand) for move in moves)


def test_an_illegal_action_or_move_is_refused():
    view = view_of(game_with(CLASSIC, DEAL, bids=(4, 5, 3, 0)))
    with pytest.raises(IllegalMoveError, match="action 52 is not legal"):
        decode([view], [FIRST_BID])
    with pytest.raises(IllegalMoveError, match="2S is not a legal move"):
        action_of(view, Card.parse("2S"))
    with pytest.raises(TypeError, match=r"\[view\]"):
        encode(view)


def test_the_manual_gives_each_group_its_columns():
    page = (REPOSITORY / "docs" / "learning-bots.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+)-?(\d*) \| `([a-z_]+)`", page, re.MULTILINE)
    assert {name: slice(int(first), int(last or first) + 1) for first, last, name in rows} == LAYOUT
    assert Tables(2).observe_hidden().shape == (2, HIDDEN_COUNT)
    for name, count in ("ACTION", ACTION_COUNT), ("FEATURE", FEATURE_COUNT), ("HIDDEN", HIDDEN_COUNT):
        assert re.search(rf"{count}( more)? \(`{name}_COUNT`\)", page)
