"""Each house rule, and rulings 17 to 20 of docs/rules.md."""

import json
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings

from arena.records.json_lines import game_line
from arena.records.reading import UnreadableGameError, game_from_json, game_from_line
from arena.records.replay import FalseRecordError, check_record
from arena.rules.cards import parse_cards
from arena.rules.hand import IllegalMoveError, Question
from arena.rules.ruleset import (
    ALLOWED_BY_RULE,
    CLASSIC,
    LOW_CLUB,
    MAX_HANDS,
    MAX_SCORE,
    ORIGINAL_RULES,
    Between,
    Rules,
    stated_rules,
)
from arena.rules.scoring import Tally, score_hand
from arena.rules.typed_rules import written_value
from arena.sdk import SelfPlay, decisions
from tests.support.command import REPOSITORY
from tests.support.playouts import (
    EAST,
    NORTH,
    ONE_SUIT_EACH,
    SOUTH,
    deal_with,
    finish_hand,
    game_with,
    house_mixtures,
    legal,
    random_moves,
    random_record,
    seeded_game,
    seeds,
    view_of,
)

ANY = list(range(14))
FOUR_SPADES = deal_with(north="2C 3C 4C 5C 6C 7C 8C 9C TC JS QS KS AS")


def after_bids(rules, *bids, deal=None):
    game = game_with(rules, deal)
    for bid in bids:
        game.make(bid)
    return game


def legal_bids(rules, *bids, deal=None):
    return list(after_bids(rules, *bids, deal=deal).hand.legal_bids)


def test_five_bags_can_cost_fifty():
    rules = CLASSIC.adjusted(bag_limit=5, bag_penalty=50)
    assert score_hand(rules, Tally(0, 4), bids=(2, 2), tricks=(3, 3)) == Tally(points=-8, bags=1)


def test_with_a_bag_limit_of_zero_no_bag_is_counted_and_an_extra_trick_scores_its_point():
    rules = CLASSIC.adjusted(bag_limit=0)
    assert score_hand(rules, Tally(), bids=(1, 1), tricks=(7, 6)) == Tally(points=31, bags=0)
    assert score_hand(rules, Tally(), bids=(0, 1), tricks=(3, 1)) == Tally(points=-90, bags=0)


def test_with_no_penalty_bags_are_still_counted_and_cleared():
    assert score_hand(CLASSIC.adjusted(bag_penalty=0), Tally(0, 9), (2, 2), (3, 3)) == Tally(42, 1)


@pytest.mark.parametrize(
    ("bids", "tricks", "after"),
    [
        ((5, 4), (5, 4), Tally(90, 0)),
        ((5, 5), (5, 5), Tally(200, 0)),
        ((6, 5), (7, 6), Tally(202, 2)),
        ((5, 5), (5, 4), Tally(-200, 0)),
        ((13, 13), (7, 6), Tally(-200, 0)),
        ((10, 0), (10, 0), Tally(300, 0)),
    ],
)
def test_ten_for_two_hundred(bids, tricks, after):
    assert score_hand(CLASSIC.adjusted(ten_for_two_hundred=True), Tally(), bids, tricks) == after


def test_when_nothing_breaks_spades_they_may_open_the_hand():
    game = game_with(CLASSIC.adjusted(spades_broken_by="nothing"), FOUR_SPADES, bids=(3,) * 4)
    assert legal(game).endswith("TC JS QS KS AS")
    assert view_of(game).spades_broken


def test_when_nothing_breaks_spades_the_lowest_club_trick_is_unchanged():
    rules = LOW_CLUB.adjusted(spades_broken_by="nothing")
    assert legal(game_with(rules, FOUR_SPADES, bids=(3,) * 4)) == "2C"
    no_clubs = deal_with(north="2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KS AS")
    assert legal(game_with(rules, no_clubs, bids=(3,) * 4)).endswith("JD QD")


@pytest.mark.parametrize(("before", "ending", "winner"), [(-180, "target", 0), (-179, None, None)])
def test_a_partnership_at_the_losing_score_loses(before, ending, winner):
    game = game_with(CLASSIC.adjusted(losing_score=-200), ONE_SUIT_EACH, scores=(0, before))
    finish_hand(game, bids=(12, 1, 1, 1))
    assert (game.scores[1], game.ending, game.winner) == (before - 20, ending, winner)


def test_the_losing_score_is_tested_after_the_bag_penalty():
    game = finish_hand(game_with(CLASSIC.adjusted(losing_score=-50), ONE_SUIT_EACH), bids=(1, 1, 1, 1))
    assert (game.scores, game.ending, game.winner) == ((-69, -20), "target", 1)


def test_without_nil_the_lowest_bid_is_one_and_no_blind_nil_is_offered():
    hand = game_with(LOW_CLUB.adjusted(nil=False), scores=(0, 140)).hand
    assert (hand.question, list(hand.legal_bids)) == (Question.BID, ANY[1:])


@pytest.mark.parametrize(
    ("deficit", "behind", "asked"), [(0, 0, "bid"), (0, 1, "blind_nil"), (130, 130, "bid")]
)
def test_a_blind_nil_needs_more_than_the_deficit(deficit, behind, asked):
    assert game_with(LOW_CLUB.adjusted(blind_nil_deficit=deficit), scores=(0, behind)).hand.question == asked


@pytest.mark.parametrize(("first", "second"), [(0, ANY[4:]), (1, ANY[3:]), (3, ANY[1:]), (4, ANY), (9, ANY)])
def test_the_second_partner_must_reach_the_minimum_contract(first, second):
    rules = CLASSIC.adjusted(minimum_contract=4)
    assert legal_bids(rules) == legal_bids(rules, first) == ANY
    assert legal_bids(rules, first, 3) == second


def test_a_mirror_bid_is_the_number_of_spades_and_none_is_nil():
    rules = CLASSIC.adjusted(bidding="mirror")
    assert legal_bids(rules, deal=FOUR_SPADES) == [4]
    assert legal_bids(rules, 13, deal=ONE_SUIT_EACH) == [0]


def test_a_whiz_bid_is_the_number_of_spades_or_nil():
    rules = CLASSIC.adjusted(bidding="whiz")
    assert legal_bids(rules, deal=FOUR_SPADES) == [0, 4]
    assert legal_bids(rules, 0, deal=ONE_SUIT_EACH) == [0]


def test_in_suicide_the_second_partner_bids_nil_unless_the_first_did():
    rules = CLASSIC.adjusted(bidding="suicide")
    assert legal_bids(rules) == legal_bids(rules, 5) == legal_bids(rules, 5, 0, 0) == ANY
    assert legal_bids(rules, 5, 0) == [0]


@pytest.mark.parametrize(
    ("change", "bids", "message"),
    [
        ({"nil": False}, [0], "bid nil, but there is no nil in this game (legal_bids: 1 to 13)"),
        (
            {"minimum_contract": 4},
            [1, 3, 2],
            "bid 2, but the contract must be at least 4 (legal_bids: 3 to 13)",
        ),
        ({"bidding": "mirror"}, [3], "bid 3, but a mirror bid is the number of spades held (legal_bids: 4)"),
        ({"bidding": "whiz"}, [3], "is nil or the number of spades held (legal_bids: nil or 4)"),
        ({"bidding": "suicide"}, [3, 3, 3], "one partner must bid nil (legal_bids: nil)"),
    ],
)
def test_an_illegal_bid_names_the_rule_and_changes_nothing(change, bids, message):
    game = after_bids(CLASSIC.adjusted(**change), *bids[:-1], deal=FOUR_SPADES)
    with pytest.raises(IllegalMoveError, match=re.escape(message)):
        game.make(bids[-1])
    assert game.hand.bids[game.hand.seat] is None


@pytest.mark.parametrize(
    ("theirs", "ending", "winner"), [(-190, "target", 0), (-170, "target", 1), (-180, None, None)]
)
def test_ruling_17_if_both_reach_the_losing_score_the_higher_wins_and_level_scores_play_on(
    theirs, ending, winner
):
    game = game_with(CLASSIC.adjusted(losing_score=-200), ONE_SUIT_EACH, scores=(-180, theirs))
    finish_hand(game, bids=(7, 7, 7, 7))
    assert (game.scores, game.ending, game.winner) == ((-320, theirs - 140), ending, winner)


@pytest.mark.parametrize(
    ("change", "partners_bids"),
    [
        ({"bidding": "mirror"}, [2]),
        ({"bidding": "whiz"}, [0, 2]),
        ({"bidding": "suicide"}, ANY),
        ({"minimum_contract": 4}, ANY[4:]),
    ],
)
def test_ruling_18_a_blind_nil_is_the_first_bid_and_spades_are_counted_after_the_exchange(
    change, partners_bids
):
    game = game_with(LOW_CLUB.adjusted(**change), ONE_SUIT_EACH, scores=(0, 101))
    assert (game.hand.seat, game.hand.question) == (NORTH, Question.BLIND_NIL)
    for move in True, parse_cards("KS AS"), parse_cards("2D 3D"):
        game.make(move)
    assert (game.hand.bids[NORTH], game.hand.seat, list(game.hand.legal_bids)) == (0, SOUTH, partners_bids)


def test_ruling_18_a_blind_nil_by_the_later_partner_counts_as_the_first_bid_too():
    game = game_with(LOW_CLUB.adjusted(minimum_contract=4), scores=(0, 101))
    for move in False, True, []:
        game.make(move)
    assert (game.hand.seat, list(game.hand.legal_bids)) == (NORTH, ANY[4:])


def test_ruling_19_a_seat_with_one_legal_bid_is_not_asked():
    whiz = game_with(CLASSIC.adjusted(bidding="whiz"), ONE_SUIT_EACH)
    assert whiz.hand.forced is None
    whiz.make(13)
    assert (whiz.hand.seat, whiz.hand.forced) == (EAST, 0)

    mirror = CLASSIC.adjusted(bidding="mirror", max_hands=2)
    view = SelfPlay(1, rules=mirror).view()
    assert (view.question, sum(view.bids), view.legal_bids) == (Question.PLAY, 13, ())
    assert {view.question for view, _ in decisions(game_line(random_record(mirror, 1)))} == {Question.PLAY}


@pytest.mark.parametrize("bidding", ["mirror", "whiz", "suicide"])
@pytest.mark.parametrize(
    ("change", "named"), [({"nil": False}, "nil = false"), ({"minimum_contract": 1}, "minimum_contract = 1")]
)
def test_ruling_20_a_mixture_that_can_leave_no_legal_bid_is_refused_by_name(bidding, change, named):
    with pytest.raises(
        ValueError, match=f'{named} with bidding = "{bidding}" can leave a seat with no legal bid'
    ):
        CLASSIC.adjusted(bidding=bidding, **change)


def test_ruling_20_a_mixture_whose_scores_could_outgrow_32_bits_is_refused_and_the_advice_works():
    dear = {"nil_bonus": 10_000, "bag_limit": 1, "bag_penalty": 1000}
    with pytest.raises(ValueError, match=r"bag_limit = 1, bag_penalty = 1000 .* max_hands to 64566$"):
        CLASSIC.adjusted(max_hands=MAX_HANDS, **dear)
    rules = CLASSIC.adjusted(max_hands=64566, **dear)
    worst = score_hand(rules, Tally(), bids=(0, 0), tricks=(7, 6)).points
    assert -MAX_SCORE < worst * rules.max_hands < -0.99 * MAX_SCORE


def test_with_the_usual_bags_the_largest_settings_fit_in_32_bits():
    rules = CLASSIC.adjusted(max_hands=MAX_HANDS, nil_bonus=10_000)
    assert score_hand(rules, Tally(0, 9), bids=(0, 0), tricks=(7, 6)).points * MAX_HANDS > -MAX_SCORE


def plainly_legal(rules, hand, bid):
    partner, spades = hand.bids[(hand.seat + 2) % 4], sum(card > 39 for card in hand.held[hand.seat])
    return (
        (rules.nil or bid > 0)
        and (partner is None or partner + bid >= rules.minimum_contract)
        and (rules.bidding != "mirror" or bid == spades)
        and (rules.bidding != "whiz" or bid in (0, spades))
        and (rules.bidding != "suicide" or partner is None or 0 in (partner, bid))
    )


@settings(max_examples=100)
@given(house_mixtures, seeds)
def test_a_random_mixture_is_played_to_the_end_and_its_record_is_read_back_and_replayed(rules, seed):
    game = seeded_game(rules, seed)
    for _ in random_moves(game, seed):
        if game.hand.question is Question.BID:
            assert view_of(game).legal_bids == tuple(
                bid for bid in ANY if plainly_legal(rules, game.hand, bid)
            )
    assert game.ending in ("target", "max-hands")

    record = random_record(rules, seed)
    assert game_from_line(game_line(record)) == record
    check_record(record)


def test_a_record_states_a_house_rule_only_if_it_is_in_force():
    assert tuple(stated_rules(LOW_CLUB)) == ORIGINAL_RULES
    rules = LOW_CLUB.adjusted(bag_limit=0, nil=True, losing_score=-5)
    assert list(stated_rules(rules).items())[9:] == [("bag_limit", 0), ("losing_score", -5)]
    assert Rules(**stated_rules(rules)) == rules


def test_a_record_that_breaks_its_own_house_rules_is_refused():
    document = json.loads(game_line(random_record(CLASSIC.adjusted(max_hands=1), 1)))
    rules = document["rules"]
    with pytest.raises(FalseRecordError, match="a mirror bid is the number of spades"):
        check_record(game_from_json(document | {"rules": rules | {"bidding": "mirror"}}))
    with pytest.raises(UnreadableGameError, match="in 'rules', nil = false with bidding"):
        game_from_json(document | {"rules": rules | {"bidding": "mirror", "nil": False}})


def test_the_manual_has_one_table_of_every_rule_with_its_defaults_and_range():
    page = (REPOSITORY / "docs/settings.md").read_text().partition("### `[rules]`")[2].partition("###")[0]
    rows = [re.sub('[`"]', "", line).split(" | ") for line in page.splitlines() if line.startswith("| `")]

    def row(name, allowed):
        if isinstance(allowed, Between):
            choices = f"{allowed.least:,} to {allowed.most:,}" + ", or none" * allowed.optional
        else:
            choices = ", ".join(map(written_value, allowed))
        return [f"| {name}", *(written_value(asdict(rules)[name]) for rules in (CLASSIC, LOW_CLUB)), choices]

    assert [cells[:4] for cells in rows] == [row(*each) for each in ALLOWED_BY_RULE.items()]
