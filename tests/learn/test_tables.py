import json
import pickle

import numpy as np
import pytest
from hypothesis import example, given, settings

from arena.learn import ACCEPT, DECLINE, FIRST_BID, LAYOUT, Tables, action_of, decode, encode
from arena.records.reading import game_from_json
from arena.records.replay import replay
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.sdk import IllegalMoveError, decisions, win_chance
from tests.support.playouts import seeds, short_rules, view_of

GIVEN = LAYOUT["given"]
ALWAYS_OFFERED = LOW_CLUB.adjusted(blind_nil_deficit=0, max_hands=4)


def random_actions(mask, rng):
    """Any legal action, though mostly not a high bid, so that some contracts are made."""
    weights = mask * (0.1 + rng.random(mask.shape))
    weights[:, FIRST_BID + 5 : DECLINE] *= 0.8
    weights[:, DECLINE] *= 1.02
    return weights.argmax(axis=1)


def first_games(rules, seed, count=3):
    """The record of each table's first game, with all that the tables showed and gave at each step of it."""
    tables, rng = Tables(count, rules, seed, record=True), np.random.default_rng(seed)
    steps, playing = [[] for _ in range(count)], set(range(count))
    while playing:
        seat, (features, mask) = tables.seat, tables.observe()
        actions = random_actions(mask, rng)
        step = tables.step(actions)
        for table in playing:
            steps[table].append(
                [each[table] for each in (seat, features, mask, actions, tables.points, *step)]
            )
        playing -= set(np.flatnonzero(step.game_ended))
    return [(record, steps[record["board"]]) for record in tables.records() if record["board"] < count]


@settings(max_examples=25)
@given(short_rules, seeds)
@example(ALWAYS_OFFERED, 1)
@example(CLASSIC.adjusted(max_hands=3), 2)
def test_tables_agree_with_the_rules_and_with_encode_move_by_move_and_score_by_score(rules, seed):
    for record, steps in first_games(rules, seed, count=2):
        # Run to its end, `replay` also checks each hand's tricks, scores and bags, and the result.
        views, moves = zip(
            *((view_of(game), move) for game, move in replay(game_from_json(record))), strict=True
        )
        seats, features, masks, actions, points, rewards, hand_ended, game_ended = map(
            np.array, zip(*steps, strict=True)
        )

        assert seats.tolist() == [view.seat for view in views]
        expected_features, expected_masks = encode(views)
        assert (features == expected_features).all()
        assert (masks == expected_masks).all()
        assert [bytes(m) if isinstance(m, tuple) else m for m in decode(views, actions)] == list(moves)

        assert hand_ended.tolist() == [len(view.played) == 51 for view in views]
        assert np.flatnonzero(game_ended).tolist() == [len(views) - 1]
        assert points[hand_ended].cumsum(axis=0).tolist() == [hand["scores"] for hand in record["hands"]]
        chances = [win_chance(rules, hand["scores"], hand["bags"]) for hand in record["hands"][:-1]]
        result = {0: 1, 1: 0, None: 0.5}[record["winning_partnership"]]
        assert 0.5 + rewards[hand_ended, 0].cumsum() == pytest.approx([*chances, result], abs=1e-6)
        assert not rewards[~hand_ended].any()
        assert not rewards.sum(axis=1).any()


@settings(max_examples=10)
@given(short_rules, seeds)
@example(ALWAYS_OFFERED, 3)
def test_from_view_with_the_true_hands_plays_on_as_the_game_did(rules, seed):
    [(record, steps)] = first_games(rules, seed, count=1)
    positions = [(view_of(game), list(game.hand.held)) for game, _ in replay(game_from_json(record))]
    before_play = [number for number, (view, _) in enumerate(positions) if not view.played]
    exchanges = [number for number in before_play if positions[number][0].question not in ("bid", "play")]
    for start in {*exchanges[:4], before_play[-2], seed % len(steps)}:
        view, hands = positions[start]
        tables = Tables.from_view(view, 1, hands=[hands])
        for seat, features, mask, action, _, rewards, hand_ended, _ in steps[start:]:
            assert tables.seat == seat
            shown, allowed = tables.observe()
            # A view does not show which cards the opponents exchanged.
            same = (
                slice(None)
                if seat % 2 == view.partnership
                else np.r_[: GIVEN.start, GIVEN.stop : len(features)]
            )
            assert (shown[0, same] == features[same]).all()
            assert (allowed[0] == mask).all()
            assert tables.step([action]).rewards[0] == pytest.approx(rewards)
            if hand_ended:
                break


@settings(max_examples=10)
@given(short_rules, seeds)
@example(ALWAYS_OFFERED, 3)
def test_other_hidden_cards_change_no_feature(rules, seed):
    [(record, _)] = first_games(rules, seed, count=1)
    views = [view for view, _ in decisions(record) if len(view.played) < 20]
    for view in [*(view for view in views if view.question not in ("bid", "play")), *views[seed % 7 :: 7]][
        :12
    ]:
        tables = Tables.from_view(view, 8, seed)
        assert len(np.unique(tables.observe_hidden(), axis=0)) > 1
        assert all(
            (got == wanted).all() for got, wanted in zip(tables.observe(), encode([view]), strict=True)
        )


def test_a_seed_repeats_its_games_and_a_record_is_a_line_of_the_export():
    once, again, other = ([game for game, _ in first_games(ALWAYS_OFFERED, seed)] for seed in (5, 5, 6))
    assert once == again != other
    assert json.loads(json.dumps(once)) == once
    for view, move in decisions(once[0]):
        assert decode([view], [action_of(view, move)]) == [move]


def test_a_game_that_ends_starts_again_from_nothing():
    tables, rng = Tables(4, CLASSIC.adjusted(max_hands=2), record=True), np.random.default_rng(0)
    for _ in range(4 * 56):
        tables.step(random_actions(tables.observe()[1], rng))
    assert [game["board"] for game in tables.records()] == list(range(8))
    assert not tables.scores.any()
    assert not tables.bags.any()
    for game in tables.records():
        assert len(list(replay(game_from_json(game)))) == 2 * 56


def test_tables_from_a_checkpoint_play_on_as_the_originals_do():
    tables = Tables(5, ALWAYS_OFFERED, record=True)
    for number in range(150):
        if number == 70:
            copy = pickle.loads(pickle.dumps(tables))
        tables.step(actions := random_actions(tables.observe()[1], np.random.default_rng(number)))
        if number >= 70:
            copy.step(actions)
    assert (copy.observe()[0] == tables.observe()[0]).all()


def test_every_card_is_dealt_to_every_seat_equally_often():
    hand = Tables(4000).observe()[0][:, :13]
    assert hand.mean(axis=0) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("wrong", [0, DECLINE, ACCEPT, -121, 173 + FIRST_BID])
def test_an_illegal_action_is_refused_and_changes_nothing(wrong):
    tables = Tables(3)
    before, mask = tables.observe()
    mask[:] = True
    with pytest.raises(IllegalMoveError, match=rf"action {wrong} is not legal in row 1.*52, 53"):
        tables.step([FIRST_BID, wrong, FIRST_BID])
    assert (tables.observe()[0] == before).all()


@pytest.mark.parametrize("actions", [[52], [52.0, 52.0], [[52], [52]], 52])
def test_actions_of_the_wrong_shape_or_type_are_refused(actions):
    with pytest.raises(ValueError, match="one whole number for each of the 2 rows"):
        Tables(2).step(actions)


def test_records_that_were_not_asked_for_say_how_to_ask():
    with pytest.raises(ValueError, match="record=True"):
        Tables(1).records()
