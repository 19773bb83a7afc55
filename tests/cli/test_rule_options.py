"""`--rule`, and the same keys in league.toml."""

import json
import re

import pytest

from arena.cli.rule_options import RuleOptions
from arena.league.settings import TEMPLATE, changed
from arena.report.rule_words import house_rules_sentence
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.user_messages.errors import InputError
from tests.support.small_bots import stdio_bot

EVERY_KIND = ["preset=low-club", "target=900", "losing_score=-200", "nil=false", "first_trick=lead"]


def in_league(*typed, text=TEMPLATE):
    return changed(text, RuleOptions(rule=typed).changes(), "league.toml")


def test_every_kind_of_key_means_the_same_in_a_match_and_in_a_league():
    expected = LOW_CLUB.adjusted(target=900, max_hands=90, losing_score=-200, nil=False, first_trick="lead")
    assert RuleOptions(rule=EVERY_KIND).chosen() == in_league(*EVERY_KIND)[1].rules.resolved() == expected


@pytest.mark.parametrize("typed", ['bidding = "whiz"', "bidding=Whiz", " bidding='whiz' "])
def test_a_rule_may_be_typed_as_it_stands_in_the_file(typed):
    assert RuleOptions(rule=[typed, "bag-limit=10"]).chosen() == CLASSIC.adjusted(bidding="whiz")


def test_none_takes_a_losing_score_out_of_a_league():
    text, _ = in_league("losing_score=-200")
    assert in_league("losing_score=none", text=text)[1].rules.resolved() == CLASSIC


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["bags=5"], "there is no rule 'bags'; choose from target, max_hands,"),
        (["whiz"], "write 'whiz' as KEY=VALUE"),
        (["bidding=wiz"], "bidding cannot be 'wiz'; choose from free, mirror, whiz, suicide"),
        (["nil=1"], "nil cannot be '1'; choose from true, false"),
        (["bag_limit=101"], "bag_limit cannot be '101'; give a whole number from 0 to 100"),
        (["bag_limit=2.5"], "give a whole number"),
        (["target=" + "9" * 5000], "give a whole number from 1 to 1000000"),
        (["losing_score=200"], "to -1, or none"),
        (["preset=modern"], "preset cannot be 'modern'; choose from classic, low-club"),
        (["nil=true", "nil=false"], "nil is given twice"),
        (["max_hands=3"], "max_hands is given twice"),
        (["nil=false", "bidding=whiz"], 'nil = false with bidding = "whiz"'),
    ],
)
def test_a_bad_key_value_or_mixture_is_named_with_the_choices(typed, message):
    with pytest.raises(InputError, match=re.escape(message)):
        RuleOptions(max_hands=2, rule=typed).chosen()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('bidding = "wiz"', "'free', 'mirror', 'whiz' or 'suicide', not 'wiz'"),
        ("losing_score = 200", "'rules.losing_score' should be less than or equal to -1"),
        ("bag_limt = 5", "did you mean 'bag_limit'?"),
        ('bidding = "mirror"\nminimum_contract = 4', 'minimum_contract = 4 with bidding = "mirror"'),
    ],
)
def test_league_toml_names_a_bad_house_rule(lines, message):
    with pytest.raises(InputError, match=re.escape(message)):
        in_league(text=f"[rules]\n{lines}\n")


def test_house_rules_are_put_in_words():
    assert house_rules_sentence(LOW_CLUB) == ""
    rules = LOW_CLUB.adjusted(bidding="whiz", bag_limit=5, losing_score=-1000, blind_nil_deficit=0)
    assert house_rules_sentence(rules) == (
        "House rules: whiz bidding (bid your spades, or nil); a blind nil when more than 0 behind; "
        "a penalty of 100 for 5 bags; a score of -1,000 or below loses."
    )


@pytest.mark.slow
def test_a_league_with_house_rules_is_played_stored_shown_and_verified(arena, tmp_path):
    twist = {"bidding": "suicide", "bag_limit": 30, "losing_score": -150}
    arena("init", "--no-reference-bots", *(f"--rule={key}={value}" for key, value in twist.items()))
    arena("submit", stdio_bot(tmp_path / "ada", revision=2, bid=1), "--trusted")
    arena("submit", "careful")
    words = "House rules: suicide bidding"
    assert words in arena("run-league", "--boards", 4, "--jobs", 1).stdout

    games = arena.games()
    assert all(game["rules"].items() >= twist.items() and game["fault"] is None for game in games)
    assert all(0 in hand["bids"][side::2] for game in games for hand in game["hands"] for side in (0, 1))
    assert max(bags for game in games for hand in game["hands"] for bags in hand["bags"]) > 9
    lost = next(game for game in games if max(game["hands"][-1]["scores"]) < 500)
    replayed = arena("replay", lost["id"]).stdout
    assert words in replayed
    assert "have fallen to the losing score" in replayed
    published = arena.folder / "leaderboards/local"
    assert words in (published / "index.html").read_text()
    assert json.loads((published / "leaderboard.json").read_text())["rules"] == games[0]["rules"]

    assert "bag_limit was 30, not 10" in arena.error("run-league", "--rule", "bag_limit=10")
    assert "bag_penalty was 100, not 5" in arena.error("run-league", "--rule", "bag_penalty=5")
    arena("reveal")
    arena("verify")
    (tmp_path / "games.jsonl").write_text(export := arena("export").stdout)
    arena("verify", tmp_path / "games.jsonl")
    (tmp_path / "games.jsonl").write_text(export.replace(',"bidding":"suicide"', "", 1))
    assert "its bidding is free" in arena("verify", tmp_path / "games.jsonl", status=1).stdout
