import json
import re

import pytest

from arena.records.json_lines import game_line
from arena.records.reading import UnreadableGameError, game_from_json, game_from_line, read_games
from arena.records.replay import FalseRecordError, check_record
from arena.rules.ruleset import CLASSIC, LOW_CLUB, ORIGINAL_RULES
from arena.user_messages.errors import InputError
from tests.support.playouts import random_record

RECORD = random_record(CLASSIC.adjusted(max_hands=3), 0)
LINE = game_line(RECORD)


def altered(path, change, line=LINE):
    """The game with the value at a dotted path replaced, or passed through a function."""
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    game = holder = json.loads(line)
    for key in parents:
        holder = holder[key]
    holder[last] = change(holder[last]) if callable(change) else change
    return game


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        ("hands.1.scores.0", lambda score: score + 1, "'scores' of hand 2"),
        ("hands.0.bags.1", lambda bags: (bags + 1) % 10, "'bags' of hand 1"),
        ("hands.0.tricks_won", [13, 0, 0, 0], "'tricks_won' of hand 1"),
        ("hands.0.bids.0", lambda bid: (bid + 1) % 14, "'scores' of hand 1"),
        ("hands.0.dealer", 1, "'dealer' of hand 1"),
        ("hands.0.blind_nil_seat", 1, "'blind_nil_seat' of hand 1"),
        ("hands.0.blind_nil_declines", 1, "'blind_nil_declines' of hand 1"),
        ("hands.0.passed", ["2C", "3C"], "'passed' of hand 1"),
        ("hands.0.plays", lambda plays: [plays[1], plays[0], *plays[2:]], "in hand 1, East played"),
        ("hands.0.deal", lambda deal: deal[::-1], "does not hold it"),
        ("hands.2.plays", lambda plays: plays[:-1], "with no fault there"),
        ("hands", lambda hands: hands[:-1], "stops after hand 2, but the game was not over"),
        ("hands", lambda hands: hands + hands[-1:], "goes on after hand 3"),
        ("winning_partnership", lambda winner: 1 - winner, "its ending, winner or fault"),
        ("ending", "target", "its ending, winner or fault"),
        ("fault", {"seat": 0, "kind": "crash"}, "its ending, winner or fault"),
    ],
)
def test_an_altered_record_is_caught(path, change, message):
    with pytest.raises(FalseRecordError, match=re.escape(message)):
        check_record(game_from_json(altered(path, change)))


def test_a_fault_cannot_be_moved_to_another_seat():
    line = game_line(random_record(CLASSIC, 0, lambda hand: len(hand.plays) == 1))
    with pytest.raises(FalseRecordError, match="stops at South's turn, with no fault there"):
        check_record(game_from_json(altered("fault.seat", 0, line)))


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        ("format_version", 2, "needs a newer arena"),
        ("id", "other", "game 'other' has the players, board and leg of"),
        ("players", ["a", "b"], "'players' must be a list of 4 items"),
        ("players.0", "a\x1b[2J", "'players' must be four names"),
        ("leg", True, "'leg' holds True, not a whole number from 0 to 1"),
        ("rules", [], "'rules' must be a JSON object"),
        ("rules", {}, "'rules' has no 'target'"),
        ("rules.target", 0, "'target' holds 0"),
        ("rules.first_trick", "any", '\'first_trick\' must be one of "lead", "lowest-club"'),
        ("hands", [], "'hands' must be a list of 1 to 100000 items"),
        ("hands.0.deal.0", lambda cards: cards[1:], "'deal' must hold each of the 52 cards once"),
        ("hands.0.plays.0", "1X", "in 'plays', '1X' is not a card"),
        ("hands.0.plays", ["2C", "2C"], "'plays' holds a card twice"),
        ("hands.0.bids.0", 14, "'bids' holds 14"),
        ("hands.0.scores.0", 2**31, "'scores' holds 2147483648"),
        ("fault", {"seat": 0, "kind": "rude"}, "'kind' must be one of"),
    ],
)
def test_a_malformed_field_is_named(path, change, message):
    with pytest.raises(UnreadableGameError, match=re.escape(message)):
        game_from_json(altered(path, change))


def test_junk_in_any_field_gives_one_of_the_two_errors_and_never_a_traceback():
    line = game_line(random_record(LOW_CLUB.adjusted(max_hands=1), 0))
    game = json.loads(line)
    paths = [
        *game,
        *(f"rules.{name}" for name in game["rules"]),
        *(f"hands.0.{name}" for name in game["hands"][0]),
    ]
    for path in paths:
        for junk in -1, 1.5, 2**70, "\ud800", {"a": 1}, [[]], [{}] * 2, [1.5] * 4, ["\ud800"] * 4:
            with pytest.raises((UnreadableGameError, FalseRecordError)):
                check_record(game_from_json(altered(path, junk, line)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "it is not JSON"),
        ("[" * 100_000, "it is not JSON"),
        (LINE[:-20], "the game is cut short"),
        ("{\n", "one JSON document of many lines, such as leaderboard.json"),
    ],
    ids=["empty", "deeply nested", "cut short", "standings"],
)
def test_a_line_that_is_not_json_says_why(line, cause):
    with pytest.raises(UnreadableGameError, match=cause):
        game_from_line(line)


def test_a_file_may_have_a_byte_order_mark_blank_lines_and_windows_line_ends(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text(f"{LINE}\n{LINE}", encoding="utf-8-sig", newline="\r\n")
    assert list(read_games(path)) == [RECORD, RECORD]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LINE.encode() + b"[]\n", r"games\.jsonl, line 2: the game must be a JSON object"),
        (LINE.encode("utf-16"), r"games\.jsonl is not UTF-8"),
        (None, r"cannot read .*games\.jsonl: No such file"),
    ],
    ids=["bad line", "UTF-16", "missing"],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    path = tmp_path / "games.jsonl"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_games(path))


@pytest.mark.parametrize("name", ORIGINAL_RULES)
def test_a_record_that_leaves_out_an_original_rule_is_not_given_the_default(name):
    game = json.loads(LINE)
    del game["rules"][name]
    with pytest.raises(UnreadableGameError, match=f"'rules' has no '{name}'"):
        game_from_json(game)
