"""The win rate by hands, and where it comes from."""

from functools import partial

import pytest

from arena.matches.by_hands.first_difference import first_difference
from arena.matches.estimates import win_rate
from arena.records.decisions import count_turns
from arena.records.replay import FalseRecordError, check_record
from arena.referee.second_table import Effort, OneHand
from arena.rules.cards import Card
from arena.rules.game import PlayedHand
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.by_hands import compared_games, estimate_of, fitted, plain

SHORT = CLASSIC.adjusted(max_hands=3)
EVERY_HAND = Effort((1e9, 1e9, 1e9))
SOUND, RECKLESS = partial(plain, bid=2), partial(plain, bid=13)


def cheats_in_the_last_hand(turn):
    return SOUND(turn) if turn.view.hands_played < 2 else {"bid": 14}


def test_bots_that_play_alike_are_exactly_even():
    estimate = estimate_of({"new": plain, "old": plain}, SHORT, 4)
    assert (win_rate(estimate), estimate.plays_alike, estimate.examples) == (0.5, True, [])


def test_in_games_of_one_hand_it_is_the_share_of_games_won_at_both_tables():
    bots, rules = {"new": plain, "old": SOUND}, CLASSIC.adjusted(max_hands=1)
    won = 0.0
    for game in compared_games(bots, rules, 20)[1]:
        (pair,) = game.pairs
        for side, (hand, _) in (game.leg, pair.first), (1 - game.leg, pair.second):
            ours, theirs = hand.scores[side], hand.scores[1 - side]
            won += (ours > theirs) + (ours == theirs) / 2
    assert won != 20
    assert win_rate(estimate_of(bots, rules, 20)) == pytest.approx(won / 40)


def test_points_that_cannot_change_the_winner_count_for_nothing():
    def careless_when_safe(turn):
        return plain(turn, bid=1 if turn.view.hands_played == 2 else 2)

    bots = {"new": careless_when_safe, "old": SOUND, "third": RECKLESS}
    estimate = estimate_of(bots, SHORT, 1, effort=EVERY_HAND)
    assert estimate.shares["bid"].hands == 8
    assert win_rate(estimate) == 0.5


def fails_one_bid_in_twelve(turn):
    return plain(turn, bid=14 if turn.seed % 12 == 0 else 2)


def covers(estimate, rate):
    low, high = estimate.difference.interval()
    return low <= rate - 0.5 <= high


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "rate"),
    [
        # Whoever plays RECKLESS wins, unless it fails at one of its six bids.
        ({"new": fails_one_bid_in_twelve, "old": RECKLESS}, (11 / 12) ** 6),
        ({"new": SOUND, "old": fails_one_bid_in_twelve, "third": RECKLESS}, 1.5 - (11 / 12) ** 6),
    ],
    ids=["head to head", "against a third"],
)
def test_intervals_cover_the_win_rate_of_a_bot_that_sometimes_forfeits(bots, rate):
    """benchmarks/by_hands.py measures this with real bots and whole games."""
    match, games = compared_games(bots, SHORT, 240)
    assert covers(fitted(match, games), rate)
    assert sum(covers(fitted(match, games[start : start + 40]), rate) for start in range(0, 240, 40)) >= 5


def test_a_forfeit_that_only_a_whole_game_brings_on_counts_in_full():
    first_hands = {}

    def tires(turn):
        is_tired = turn.view.hands_played - first_hands.setdefault(turn.table, turn.view.hands_played) == 2
        return plain(turn, bid=14 if is_tired else 2)

    estimate = estimate_of({"new": tires, "old": SOUND}, SHORT, 24)
    assert estimate.score.outcomes.wins == 0
    assert win_rate(estimate) < 0.1


@pytest.mark.parametrize(("cheat", "lead"), [("new", -1), ("old", 1)])
def test_a_bot_that_always_forfeits_in_the_end_loses_however_far_ahead_it_was(cheat, lead):
    bots = {"new": SOUND, "old": SOUND, "third": RECKLESS, cheat: cheats_in_the_last_hand}
    estimate = estimate_of(bots, SHORT, 2, effort=EVERY_HAND)
    assert estimate.difference.mean == pytest.approx(lead, abs=0.05)
    assert {(each.bot, each.fault.kind) for each in estimate.score.forfeits} == {(cheat, "illegal")}


def test_against_a_third_bot_the_other_side_forfeits_each_game_only_once():
    def cheats(turn):
        return {"bid": 14}

    estimate = estimate_of({"new": SOUND, "old": cheats, "third": SOUND}, SHORT, 10)
    assert 0.25 < estimate.difference.mean < 0.75


def test_the_decisions_add_up_to_the_win_rate_and_their_examples_replay():
    def other(turn):
        if turn.play.legal and turn.seed % 20 == 0:
            return {"card": turn.play.legal[0]}
        return plain(turn, bid=2 if turn.seed % 8 == 0 else 3)

    estimate = estimate_of({"new": plain, "old": other}, SHORT, 16)
    assert {kind for kind, share in estimate.shares.items() if share.hands} == {
        "bid",
        "lead",
        "follow",
        "void",
    }
    assert 0.5 + sum(share.gain.mean for share in estimate.shares.values()) == pytest.approx(
        win_rate(estimate)
    )
    assert len({each.games[0].board for each in estimate.examples}) == len(estimate.examples) > 2
    for example in estimate.examples:
        ours, theirs = example.games
        assert ours.hands[:-1] == theirs.hands[:-1]
        assert ours.hands[-1] != theirs.hands[-1]
        assert ours.players == theirs.players[1:] + theirs.players[:1]
        assert count_turns(ours) > 0
        assert count_turns(theirs) > 0
    stopped = next(game for each in estimate.examples for game in each.games if game.ending == "stopped")
    with pytest.raises(FalseRecordError, match="the game was not over"):
        check_record(stopped)


@pytest.mark.parametrize("third", [{}, {"third": plain}], ids=["head to head", "against a third"])
def test_an_example_gives_the_new_bots_move_first_at_whichever_table_it_was_made(third):
    match, games = compared_games({"new": SOUND, "old": RECKLESS, **third}, CLASSIC.adjusted(max_hands=1), 8)
    moves = []
    for game in games:
        estimate = fitted(match, [game])
        moves += [(each.moves, each.difference.partnership == game.leg) for each in estimate.examples]
    # On these boards the opponent bids first at the first table, so head to head, that move is the old bot's.
    assert set(moves) == {(("2", "13"), bool(third))}


def cards(names):
    return bytes(map(Card.parse, names.split()))


DEAL = tuple(map(cards, ["2H 3H AC KC", "5H 6H 3C", "4D 2S", "9H KS AS"]))
HAND = PlayedHand(3, DEAL, 2, None, b"", b"", (3, 3, 3, 3), cards("2H 5H 4D 9H AC 3C"), (), (0, 0), (0, 0))


@pytest.mark.parametrize(
    ("rules", "change", "found"),
    [
        (CLASSIC, {}, None),
        (CLASSIC, {"bids": (3, 4, 0, 3)}, ("bid", 1, ("3", "4"), None)),
        (LOW_CLUB, {"bids": (3, 4, 0, 3)}, ("nil", 0, ("3", "nil"), None)),
        (LOW_CLUB, {"blind_nil_seat": 0, "blind_nil_declines": 0}, ("blind-nil", 0, ("no", "yes"), None)),
        (LOW_CLUB, {"passed": cards("KS AS")}, ("exchange", 1, ("nothing", "KS AS"), None)),
        (CLASSIC, {"plays": cards("2H 6H 4D 9H KC 3C")}, ("follow", 1, ("5H", "6H"), 1)),
        (CLASSIC, {"plays": cards("2H 5H 2S 9H AC 3C")}, ("void", 0, ("4D", "2S"), 1)),
        (CLASSIC, {"plays": cards("2H 5H 4D 9H KC 3C")}, ("lead", 0, ("AC", "KC"), 2)),
        (LOW_CLUB, {"plays": cards("3H 5H 4D 9H AC 3C")}, ("void", 0, ("2H", "3H"), 1)),
    ],
)
def test_the_first_difference_is_the_earliest_in_the_order_of_play(rules, change, found):
    assert first_difference(rules, OneHand(HAND, None), OneHand(HAND._replace(**change), None)) == found
