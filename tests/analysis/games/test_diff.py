"""Where the two games of a board first part."""

from dataclasses import replace

import pytest

from arena.analysis.partings import diff_games
from arena.documents.games import Parting
from arena.records.json_lines import game_line
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from arena.user_messages.errors import InputError
from tests.support.playouts import EAST, NORTH, WEST, random_record, scripted_record

SHORT = CLASSIC.adjusted(max_hands=2)


def lowest(game):
    """It bids 3, declines a blind nil, passes nothing, and plays its first legal card."""
    hand = game.hand
    answers = {Question.BID: 3, Question.BLIND_NIL: False, Question.PASS_CARDS: ()}
    return hand.legal[0] if hand.legal else answers[hand.question]


def but(move, when):
    return lambda game: move(game.hand) if when(len(game.history) + 1, game.hand) else lowest(game)


def test_each_hand_gives_its_first_difference_with_the_turn_in_each_game(arena):
    late_lead = but(
        lambda hand: hand.legal[-1], lambda number, hand: number == 2 and hand.legal and not hand.plays
    )
    games = scripted_record(SHORT, lowest), replace(scripted_record(SHORT, late_lead), leg=1)
    (arena.folder / "two.jsonl").write_text("".join(map(game_line, games)))
    asked = "replay", games[1].id, "--record", "two.jsonl"

    same, parted = arena.json(*asked, "--diff")["hands"]
    assert same["first_difference"] is None
    difference = parted["first_difference"]
    assert (parted["hand_number"], difference["kind"], difference["trick_number"]) == (2, "lead", 1)
    lead = next(each for each in arena.json(*asked)["decisions"] if each["turn"] == difference["turns"][0])
    assert (lead["hand_number"], lead["trick_number"], lead["seat"]) == (2, 1, difference["seat"])
    assert lead["move"] == difference["moves"][0] != difference["moves"][1]

    text = arena(*asked, "--diff", "--hand", 2).stdout
    assert f"bob@2: {lead['move']} ({lead['turn']})" in text
    assert "No difference" not in text
    assert "omit --turn" in arena.error(*asked, "--diff", "--turn", 1)


def test_a_blind_nil_that_only_one_game_offers_is_a_difference_only_if_it_is_taken():
    rules = LOW_CLUB.adjusted(max_hands=2)

    def overbids_first(accepts):
        def choose(game):
            if game.hand.question is Question.BLIND_NIL:
                return accepts
            is_rash = not game.history and game.hand.legal_bids and game.hand.seat == NORTH
            return 13 if is_rash else lowest(game)

        return scripted_record(rules, choose)

    level = scripted_record(rules, but(lambda _: 1, lambda number, hand: number == 1 and hand.legal_bids))
    assert overbids_first(False).hands[1].blind_nil_declines == 2
    assert diff_games(level, overbids_first(False)).hands[1].first_difference is None
    parting = diff_games(level, overbids_first(True)).hands[1].first_difference
    assert (parting.kind, parting.moves, parting.turns[0]) == ("blind-nil", ("not offered", "yes"), None)


def test_a_nil_or_a_forfeit_is_named_and_a_difference_before_a_forfeit_comes_first():
    def forfeit(game):
        return None if game.hand.seat == WEST else 3

    def nil_then_forfeit(game):
        return {EAST: 0, WEST: None}.get(game.hand.seat, 3)

    whole = scripted_record(SHORT, lowest)
    (hand,) = diff_games(whole, scripted_record(SHORT, forfeit)).hands
    assert hand.first_difference == Parting(
        seat=WEST, kind="forfeit", trick_number=None, turns=(3, 3), moves=("3", "fault")
    )
    (hand,) = diff_games(whole, scripted_record(SHORT, nil_then_forfeit)).hands
    assert hand.first_difference == Parting(
        seat=EAST, kind="nil", trick_number=None, turns=(1, 1), moves=("3", "nil")
    )


def test_games_of_two_matches_are_not_compared():
    with pytest.raises(InputError, match="different cards or rules in hand 1"):
        diff_games(random_record(SHORT, 0), random_record(SHORT, 1))
