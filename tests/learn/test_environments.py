import subprocess
import sys

import numpy as np
import pytest
from arena.reference_bots.greedy import Greedy
from arena.reference_bots.tactician import Tactician

from arena.learn import FIRST_BID, Tables, action_of, encode, gymnasium_env, pettingzoo_env
from arena.sdk import CLASSIC, LOW_CLUB

needs_the_extra = pytest.mark.learn
SHORT = LOW_CLUB.adjusted(max_hands=3, blind_nil_deficit=0)
each_rules = pytest.mark.parametrize(
    "rules", [CLASSIC.adjusted(max_hands=2), SHORT, SHORT.adjusted(bidding="mirror")], ids=lambda _: ""
)


def test_without_the_extra_the_rest_of_the_package_works_and_an_environment_says_what_to_install():
    code = "import sys; sys.modules.update(gymnasium=None, pettingzoo=None); import arena.learn as learn"
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; learn.Tables(1); learn.gymnasium_env()"],
        capture_output=True,
        text=True,
    )
    assert "the arena's extra `learn`; install it with `pip install gymnasium`" in done.stderr


@needs_the_extra
@each_rules
# PettingZoo warns of every observation with a mask, unless the environment is on a list of its own.
@pytest.mark.filterwarnings(
    "error", "ignore:Observation (space for each agent probably|is not a NumPy array)"
)
def test_the_environments_pass_their_libraries_own_checks(rules):
    from gymnasium.utils.env_checker import check_env
    from pettingzoo.test import api_test, seed_test

    api_test(pettingzoo_env(rules), num_cycles=100)
    seed_test(lambda: pettingzoo_env(rules), num_cycles=15)
    check_env(gymnasium_env(rules))


@needs_the_extra
def test_four_agents_see_the_features_and_get_the_rewards_that_tables_gives():
    env, rng, totals = pettingzoo_env(SHORT), np.random.default_rng(0), np.zeros(4)
    env.reset(seed=1)
    game, hand = env._episode.game, None
    for agent in env.agent_iter():
        seen, reward, terminated, _, info = env.last()
        totals[seat := int(agent[-1])] += reward
        if terminated:
            env.step(None)
            continue
        if (view := game.view()).hands_played != hand and view.hand:
            hand, tables = view.hands_played, Tables.from_view(view, 1, hands=[game._game.hand.held])
        assert not env.observe(f"player_{seat ^ 1}")["action_mask"].any()
        env.step(action := rng.choice(np.flatnonzero(seen["action_mask"])))
        if view.hand:
            features, mask = tables.observe()
            assert (tables.seat[0], features[0].tolist()) == (seat, seen["observation"].tolist())
            assert mask[0].tolist() == seen["action_mask"].tolist()
            step = tables.step([action])
            while not step.hand_ended[0] and (mask := tables.observe()[1]).sum() == 1:
                step = tables.step(mask.argmax(axis=1))
            assert list(env.rewards.values()) == pytest.approx([*step.rewards[0]] * 2, abs=1e-6)
    ahead = np.sign(info["scores"][0] - info["scores"][1])
    assert totals.tolist() == pytest.approx([ahead / 2, -ahead / 2] * 2)


@needs_the_extra
@pytest.mark.parametrize(
    ("opponent", "partner", "seats"),
    [("greedy", Tactician, {0}), (Greedy(), None, {0, 2})],
    ids=["one", "two"],
)
def test_an_agent_that_moves_as_a_bot_does_gets_that_bots_game(opponent, partner, seats):
    env, asked, total, over = gymnasium_env(SHORT, opponent=opponent, partner=partner), set(), 0.0, False
    features, info = env.reset(seed=3)
    game = env._episode.game
    (by_bots := game.copy()).play_out([Tactician(), Greedy()] * 2)
    while not over:
        asked.add((view := game.view()).seat)
        assert features.tolist() == encode([view])[0][0].tolist()
        assert info["action_mask"].tolist() == env.action_masks().tolist() == encode([view])[1][0].tolist()
        features, reward, over, _, info = env.step(action_of(view, getattr(Tactician(), view.question)(view)))
        total += reward
    assert (game.record(), asked) == (by_bots.record(), seats)
    assert total == pytest.approx(0.5 - by_bots.winner)


@needs_the_extra
def test_an_illegal_action_forfeits_the_game_and_what_is_no_action_is_refused():
    env = gymnasium_env("classic", opponent="learner")
    env.reset(seed=0)
    for action in -1, 10_000, 53.0, None:
        with pytest.raises(ValueError, match="a whole number from 0 to"):
            env.step(action)
    _, reward, terminated, _, info = env.step(FIRST_BID - 1)
    assert (reward, terminated, info["forfeited"]) == (-0.5, True, True)
    with pytest.raises(Exception, match=r"call reset\(\)"):
        env.step(FIRST_BID)

    table = pettingzoo_env("low-club")
    table.reset(seed=0)
    agent = table.agent_selection
    table.step(FIRST_BID - 1)
    assert (table.rewards[agent], sorted(table.rewards.values())) == (-0.5, [-0.5, -0.5, 0.5, 0.5])
    assert all(table.terminations.values())


@needs_the_extra
def test_a_player_that_is_no_python_bot_is_refused_at_once():
    with pytest.raises(ValueError, match="'searcher' is no reference bot in Python; choose from random"):
        gymnasium_env(opponent="searcher")
    with pytest.raises(TypeError, match="give a Bot or a BatchBot"):
        gymnasium_env(partner=3)
