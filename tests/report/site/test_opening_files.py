"""Opening a record file in the viewer, in each browser."""

import gzip
import json
from dataclasses import replace

import pytest

from arena.analysis.game_filter import GameFilter
from arena.records.json_lines import game_json, game_line
from arena.report.text.games import game_row
from tests.support.viewed_games import board_with_a_forfeit, short_game

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]

HOSTILE = "<img src=x onerror=alert(1)></select><script>alert(2)</script>"


def table(viewer):
    return viewer.each(".stage", "it.innerHTML")


def test_the_list_and_the_sheet_give_the_winner_score_and_forfeit_as_arena_games_does(viewer, pick):
    played, forfeited = board = board_with_a_forfeit()
    pick(*board)
    _, *sides, score, _, winner, _ = game_row(played, GameFilter())
    points = score.replace("-", "−").split(" to ")[:: 1 if winner == "N-S" else -1]
    won = f"{sides[winner == 'E-W']} wins {points[0]} to {points[1]}"
    _, *sides, _, _, winner, note = game_row(forfeited, GameFilter())
    lost = f"{sides[winner == 'E-W']} wins, {note}"

    assert viewer.texts("#board option")[-1] == f"Board 0, ada@1 against bob@2: {won}; {lost}"
    viewer.press("b")
    assert viewer.texts(".result") == [f"Result: {won}. The limit of 3 hands is reached.", f"Result: {lost}."]


def test_after_a_reload_the_file_brings_back_the_position_and_no_other_game_is_shown(viewer, pick, site):
    """The file's game has the id of one of the site's, and so does a second game in the file."""
    its_id = json.loads((site / "boards.js").read_text().splitlines()[2].rstrip(","))["games"][0]["id"]
    other, watched = (game_json(short_game(seed)) | {"id": its_id} for seed in (2, 4))
    pick(other, watched)
    viewer.choose("#board", viewer.each("#board option", "it.value")[-1])
    viewer.press("]", "SHIFT+RIGHT", "SHIFT+RIGHT", "v")
    viewer.wait_for("location.hash.endsWith('hand=2&step=11&seat=0')")
    position = table(viewer)

    viewer.reload()
    assert table(viewer) == []
    assert "came from a file" in viewer.text("#message")
    pick(other)
    assert table(viewer) == []
    assert "does not hold the game that you were watching" in viewer.text("#message")
    pick(other, watched)
    assert table(viewer) == position
    assert viewer.text("#message") == ""


def test_an_address_whose_game_is_not_on_the_site_waits_for_its_file_or_another_choice(viewer, pick, site):
    address = f"{(site / 'replay.html').as_uri()}#game={short_game().id}&hand=3"
    viewer.go(address)
    assert table(viewer) == []
    assert "not on this site" in viewer.text("#message")
    pick(replace(short_game(), board=7), short_game())
    assert viewer.text("#where") == "Hand 3 of 3, deal"
    viewer.go(address)
    viewer.choose("#board", "0")
    assert len(table(viewer)) == 1


def test_the_whole_games_of_a_file_that_is_cut_short_or_damaged_still_open(viewer, pick):
    first, second = board_with_a_forfeit()
    pick(first, second, game_line(first).encode()[:500])
    assert viewer.text("#message") == (
        "Left out game 3: the file is cut short in the middle of it. The 2 whole games can be watched."
    )
    assert "forfeits" in viewer.texts("#board option")[-1]
    pick(game_line(first)[:500], "null", second)
    assert "game 1: it is damaged, or cut short, and 1 more cannot be read" in viewer.text("#message")
    assert viewer.text(".sheet h2").startswith("Second game")


def test_a_file_with_no_game_is_refused_with_its_cause_and_the_open_game_stays(viewer, pick, site):
    game, line = game_json(short_game(hands=1)), game_line(short_game(hands=1))
    hand, before = game["hands"][0], table(viewer)
    for content, cause in [
        (b"", "no game"),
        (line[:500], "cut short"),
        ((site / "leaderboard.json").read_bytes(), "standings, and no games"),
        ((site / "leaderboard.csv").read_bytes(), "it is not JSON"),
        (json.dumps(game, indent=2), "one game on each line"),
        (gzip.compress(line.encode()), "unpack it"),
        ("null", "format_version"),
        (game | {"players": [1, 2, 3, 4]}, "'players'"),
        (game | {"fault": {"seat": 0, "kind": HOSTILE}}, "'fault'"),
        (game | {"hands": [hand | {"plays": ["AS", "AS"]}]}, "'plays'"),
        (game | {"hands": [hand | {"deal": [hand["deal"][0]] * 4}]}, "'deal'"),
    ]:
        pick(content)
        assert cause in viewer.text("[role=alert]")
        assert table(viewer) == before


def test_a_file_saved_on_windows_opens(viewer, pick):
    pick(game_line(short_game()).replace("\n", "\r\n").encode("utf-8-sig"))
    assert (viewer.text("#message"), viewer.text("#where")) == ("", "Hand 1 of 3, deal")


def test_hostile_text_in_a_file_stays_text(viewer, pick):
    game = game_json(short_game(hands=1))
    players = [HOSTILE, "\u202eevil\x1b[2J", "x" * 100_000, "__proto__"]
    pick(game | {"id": HOSTILE, "players": players, "rules": game["rules"] | {"bidding": HOSTILE}})
    assert viewer.each(".who", "it.title") == [HOSTILE, "\ufffdevil\ufffd[2J", "x" * 1000 + "…", "__proto__"]
    assert viewer.texts(".who") == [HOSTILE[:22] + "…", "\ufffdevil\ufffd[2J", "x" * 22 + "…", "__proto__"]
    assert HOSTILE[:22] in viewer.texts("#board option")[-1]
    assert viewer.text(".sheet").count(HOSTILE) == 2
    assert viewer.texts("main img, main script") == []
    assert viewer.value("document.documentElement.scrollWidth") == 1280


def test_a_large_export_is_opened_only_so_far_and_says_so(viewer, pick):
    pick(game_line(short_game(hands=1)).encode() * 2001)
    assert "only its first 2000 games" in viewer.text("[role=alert]")
