"""The search's own rules against the referee's, and what it makes of a position."""

import copy
import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from statistics import mean

import pytest
from arena.reference_bots.tactician import Tactician
from hypothesis import given

from arena.files.shipped import shipped
from arena.rules.cards import Card, in_order, parse_cards
from arena.rules.hand import Hand, Question, bidding_order
from arena.sdk import CLASSIC, LOW_CLUB
from tests.support.playouts import (
    EAST,
    NORTH,
    ONE_SUIT_EACH,
    SOUTH,
    WEST,
    deal_with,
    game_with,
    random_moves,
    seeded_game,
    seeds,
    short_rules,
    view_of,
)

pytestmark = [pytest.mark.toolchains, pytest.mark.xdist_group("searcher")]

PRESETS = pytest.mark.parametrize("rules", [CLASSIC, LOW_CLUB], ids=["classic", "low-club"])
STRONG = "2C 7C AC 3D 8D KD 4H 9H AH 5S 9S KS AS"
WEAK = "2C 3C 5C 8C 2D 4D 7D 3H 4H 6H 9H 2S 4S"


def position(game):
    """What the seat to move can see, as the probe reads it."""
    hand, rules = game.hand, game.rules
    blind = -1 if hand.blind_nil_seat is None else hand.blind_nil_seat
    saw_exchange = blind % 2 == hand.seat % 2
    return {
        "rules": [
            rules.target,
            rules.max_hands,
            rules.bidding_order == "partnerships",
            rules.nil_bonus,
            rules.nil_tricks_count,
            rules.blind_nil_bonus,
            rules.first_trick == "lowest-club",
            rules.spades_broken_by == "any-spade",
            rules.spades_broken_by == "nothing",
            rules.bag_limit,
            rules.bag_penalty,
            rules.losing_score or 0,
            rules.nil,
            rules.minimum_contract,
            rules.ten_for_two_hundred,
            ["free", "mirror", "whiz", "suicide"].index(rules.bidding),
        ],
        "scores": game.scores,
        "bags": game.bags,
        "bids": [-1 if bid is None else bid for bid in hand.bids],
        "facts": [len(game.history), hand.dealer, blind, hand.seat, bool(hand.passed)],
        "hand": b"" if hand.question is Question.BLIND_NIL else hand.held[hand.seat],
        "played": bytes(hand.plays),
        "passed": hand.passed if saw_exchange else b"",
        "returned": hand.returned if saw_exchange else b"",
        "legal_bids": hand.legal_bids,
    }


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe") / "src"
    shutil.copytree(shipped("reference_bots") / "searcher" / "src", folder)
    shutil.copy(Path(__file__).with_name("probe.rs"), folder)
    with (folder / "lib.rs").open("a") as library:
        library.write("mod probe;\nuse probe::main;\n")
    checked = ["-Copt-level=1", "-Cdebug-assertions"]
    subprocess.run(["rustc", "--edition=2024", *checked, "lib.rs", "-o", "../probe"], cwd=folder, check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([folder.parent / "probe"], text=True, **pipes) as probe:

        def ask(question, game, **changes):
            lists = (
                " ".join(str(int(n)) for n in numbers) for numbers in (position(game) | changes).values()
            )
            print(question, *lists, sep="|", file=probe.stdin, flush=True)
            return json.loads(probe.stdout.readline())

        yield ask


def assert_rules_agree(ask, game, seed):
    for move in random_moves(game, seed):
        hand = game.hand
        if hand.question is not Question.PLAY:
            assert ask("order", game) == list(bidding_order(game.rules, hand.dealer))
            if hand.question is Question.BID:
                assert ask("usual_bid", game) in hand.legal_bids
            continue
        assert ask("table", game) == [hand.seat, list(hand.legal), list(hand.tricks_won), hand.spades_broken]
        if len(hand.plays) == 51:
            after = copy.deepcopy(game)
            after.make(move)
            assert ask("score", game, played=[*hand.plays, move]) == [list(after.scores), list(after.bags)]
    assert game.history


@given(short_rules, seeds)
def test_its_legal_cards_tricks_and_scores_are_the_referees_under_any_rules(ask, rules, seed):
    assert_rules_agree(ask, seeded_game(rules, seed, scores=(0, -120)), seed)


@PRESETS
def test_its_rules_agree_for_hands_of_one_suit_with_nine_bags(ask, rules):
    game = game_with(rules.adjusted(max_hands=8, target=5000), ONE_SUIT_EACH, scores=(0, 101), bags=(9, 9))
    assert_rules_agree(ask, game, seed=0)


def replayed_on(held, hand):
    """The hand's plays again, with `held` as the cards that are left. The referee refuses a wrong one."""
    plays = list(zip(hand.played_by, hand.plays, strict=True))
    deal = tuple(in_order([*held[seat], *(card for by, card in plays if by == seat)]) for seat in range(4))
    again = Hand(hand.rules, deal, hand.dealer)
    for _ in range(4):
        again.make(3)
    for card in hand.plays:
        again.make(card)
    return again


@PRESETS
def test_a_sampled_deal_agrees_with_every_card_played_and_with_the_exchange(ask, rules):
    exchanges_seen = differing = 0
    for seed in range(12):
        game = seeded_game(rules.adjusted(max_hands=1), seed, scores=(0, -120))
        for _ in random_moves(game, seed):
            hand = game.hand
            if hand.question is Question.BLIND_NIL:
                continue
            [deal] = ask("deal", game)
            assert list(map(len, deal)) == list(map(len, hand.held))
            assert sorted(card for held in deal for card in held) == sorted(b"".join(hand.held))
            assert deal[hand.seat] == list(hand.held[hand.seat])
            differing += deal != list(map(list, hand.held))
            if hand.plays:
                assert replayed_on(deal, hand).tricks_won == hand.tricks_won
            partner = (hand.seat + 2) % 4
            if known := set(position(game)["passed"] + position(game)["returned"]) & set(hand.held[partner]):
                assert known <= set(deal[partner])
                exchanges_seen += 1
    assert differing > 400
    assert bool(exchanges_seen) == rules.blind_nil


def share_holding(deals, seat, card):
    return mean(Card.parse(card) in deal[seat] for deal in deals)


def test_a_high_bid_draws_the_high_spades_and_a_nil_sheds_them(ask):
    deals = ask("deals", game_with(CLASSIC, deal_with(north=WEAK), bids=(1, 7, 3, 0)))
    assert share_holding(deals, EAST, "AS") > 0.55
    assert share_holding(deals, WEST, "AS") < 0.05


def test_a_seat_that_let_the_queen_win_is_unlikely_to_hold_the_ace(ask):
    deal = deal_with(north="QH 2H", east="3H", south="4H AH KH", west="5H")
    deals = ask("deals", game_with(CLASSIC, deal, bids=(3, 3, 3, 3), plays="QH 3H 4H 5H"))
    assert share_holding(deals, WEST, "AH") < 0.2
    assert share_holding(deals, SOUTH, "AH") > 0.6


def test_with_no_evidence_a_card_is_as_likely_in_each_hidden_hand(ask):
    deals = ask("deals", game_with(CLASSIC, deal_with(north=WEAK)))
    shares = [share_holding(deals, seat, "AS") for seat in (EAST, SOUTH, WEST)]
    assert shares == pytest.approx([1 / 3] * 3, abs=0.06)


@PRESETS
def test_its_simulations_play_as_tactician_does(ask, rules):
    same = []
    for seed in range(15):
        game = seeded_game(rules.adjusted(max_hands=2), seed)
        for _ in random_moves(game, seed):
            if len(game.hand.legal) > 1:
                same.append(ask("usual", game) == Tactician().play(view_of(game)))
    assert mean(same) > 0.99


def last_bid(ask, hand, bids, **standing):
    game = game_with(CLASSIC, deal_with(north=hand), dealer=NORTH, **standing)
    for bid in bids:
        game.make(bid)
    return ask("bid", game)


def test_it_bids_nil_with_a_weak_hand_and_its_tricks_with_a_strong_one(ask):
    assert last_bid(ask, WEAK, (4, 4, 3)) == 0
    assert last_bid(ask, STRONG, (2, 3, 2)) in (4, 5)


def test_it_bids_safe_when_a_small_contract_wins_the_game_and_high_when_only_a_large_one_does(ask):
    assert last_bid(ask, STRONG, (2, 3, 2), scores=(460, 440)) <= 3
    assert last_bid(ask, STRONG, (2, 3, 2), scores=(425, 470)) == 6


def test_it_takes_a_blind_nil_that_pays_and_refuses_one_that_does_not(ask):
    assert ask("blind_nil", game_with(LOW_CLUB, scores=(-20, 100)))
    assert not ask("blind_nil", game_with(replace(LOW_CLUB, blind_nil_bonus=0), scores=(-120, 0)))


def test_on_a_blind_nil_it_passes_its_top_spades(ask):
    game = game_with(LOW_CLUB, deal_with(north=WEAK.replace("2S 4S", "KS AS")), scores=(-20, 100))
    game.make(True)
    assert ask("pass_cards", game) == list(parse_cards("KS AS"))


def test_it_reads_a_mirror_bid_as_that_seats_count_of_spades(ask):
    game = seeded_game(CLASSIC.adjusted(bidding="mirror"), 1)
    while game.hand.question is Question.BID:
        game.make(game.hand.forced)
    counts = [[sum(card > 39 for card in held) for held in deal] for deal in ask("deals", game)]
    assert counts.count(game.hand.bids) > 0.95 * len(counts)


@pytest.mark.parametrize(("cards", "bid"), [(WEAK, 0), (STRONG, 4)])
def test_in_whiz_it_chooses_between_nil_and_its_spades(ask, cards, bid):
    assert ask("bid", game_with(CLASSIC.adjusted(bidding="whiz"), deal_with(north=cards))) == bid
