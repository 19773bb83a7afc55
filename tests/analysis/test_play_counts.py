from hypothesis import given

from arena.analysis.play_counts import count_play
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import GameRecord
from arena.rules.ruleset import CLASSIC
from tests.support.playouts import ONE_SUIT_EACH, finish_hand, game_with, random_record, seeds, short_rules

FOUR_BOTS = LineUp(("north", "south"), ("east", "west"))
TWINS = LineUp(("ada", "ada"), ("bob", "bob"))


def one_hand(bids, rules=CLASSIC, line_up=FOUR_BOTS):
    """North takes all thirteen tricks."""
    game = finish_hand(game_with(rules, ONE_SUIT_EACH), bids)
    assert game.history[0].tricks_won == (13, 0, 0, 0)
    return count_play([GameRecord(line_up, 0, 0, rules, pack_hands(game.history), "target", 0, None)], rules)


def test_a_contract_belongs_to_both_partners_and_a_bid_to_one():
    counts = one_hand((9, 1, 2, 3))
    for bot in ("north", "south"):
        made = counts[bot]
        assert (made.contracts_made, made.bags, made.points, made.opposing_contracts_set) == (1, 2, 112, 1)
    assert (counts["east"].contracts, counts["east"].contracts_made, counts["east"].failed_points) == (
        1,
        0,
        -40,
    )
    assert (counts["north"].bids, counts["north"].tricks_after_bid[9]) == ({9: 1}, 13)
    assert (counts["south"].bids, counts["south"].tricks_after_bid[2]) == ({2: 1}, 0)


def test_a_nil_is_made_by_its_bidder_and_covered_by_the_partner():
    counts = one_hand((10, 1, 0, 1))
    assert (counts["south"].nils_made, counts["south"].partner_nils) == (1, 0)
    assert (counts["north"].nils_made, counts["north"].partner_nils_made) == (0, 1)
    assert (counts["west"].opposing_nils, counts["west"].opposing_nils_broken) == (1, 0)


def test_a_failed_nil_is_broken_by_both_opponents():
    counts = one_hand((0, 1, 2, 1))
    assert (counts["north"].nils_made, counts["north"].nil_points) == (0, -100)
    assert (counts["south"].partner_nils, counts["south"].partner_nils_made) == (1, 0)
    assert counts["east"].opposing_nils_broken == counts["west"].opposing_nils_broken == 1


def test_a_nil_bidders_tricks_make_the_contract_only_where_the_rules_say_so():
    assert one_hand((0, 1, 2, 1), CLASSIC)["south"].contracts_made == 0
    assert one_hand((0, 1, 2, 1), CLASSIC.adjusted(nil_tricks_count=True))["south"].contracts_made == 1


def test_two_nils_are_no_contract():
    counts = one_hand((5, 0, 5, 0))
    assert (counts["east"].contracts, counts["north"].opposing_contracts) == (0, 0)


def test_twins_count_a_hand_once_and_both_of_its_bids():
    ada = one_hand((9, 1, 2, 3), line_up=TWINS)["ada"]
    assert (ada.hands, ada.points, ada.bids) == (1, 112, {9: 1, 2: 1})


def test_a_hand_that_a_forfeit_cut_short_is_left_out():
    record = random_record(CLASSIC, 2, forfeit_if=lambda hand: hand.dealer == 1 and len(hand.plays) == 51)
    assert record.hands_played == 2
    assert count_play([record], CLASSIC)["ada@1"].hands == 1


@given(short_rules, seeds)
def test_the_points_and_bags_add_up_to_what_the_rules_scored(rules, seed):
    record = random_record(rules, seed)
    counts, last = count_play([record], rules), record.hands[-1]
    for partnership in (0, 1):
        its = counts[record.players[partnership]]
        penalties, bags = divmod(its.bags, rules.bag_limit) if rules.bag_limit else (0, its.bags)
        assert (its.points, bags) == (last.scores[partnership], last.bags[partnership])
        assert its.bag_penalty_points == -rules.bag_penalty * penalties
        assert its.blind_nils == sum(
            hand.blind_nil_seat in (partnership, partnership + 2) for hand in record.hands
        )
