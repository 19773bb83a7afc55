"""`arena review`, as it is typed."""

import shlex
from dataclasses import replace

import pytest

from arena.records.json_lines import game_line
from arena.records.line_up import LineUp
from arena.rules.ruleset import CLASSIC
from tests.support.filled_league import fill_league
from tests.support.playouts import EAST, NORTH, WEST, deal_with, game_with, scripted_record

FILE = "--record", "games.jsonl"
NORTHS = "AS KS QS AH AD 2C 3C 4C 5D 6D 7H 8H 9H"


def rash_game(east, west):
    """North bids nil with the top spades, and leads the 2C. East then forfeits, so no other card is seen."""

    def choose(game):
        hand = game.hand
        return hand.legal[0] if hand.legal and hand.seat == NORTH else None if hand.legal else hand.seat and 3

    start = game_with(deal=deal_with(north=NORTHS, east=east, west=west))
    return replace(
        scripted_record(CLASSIC, choose, start), line_up=LineUp.of_twins("greedy", "careful"), board=WEST
    )


@pytest.fixture
def game(arena):
    record = rash_game(east="KH AC KC", west="KD")
    (arena.folder / "games.jsonl").write_text(game_line(record))
    return record


def test_changing_the_cards_that_a_seat_could_not_see_changes_no_verdict_on_it(arena, game):
    other = rash_game(east="KD JS TS 9S QC 5C", west="KH AC KC")
    assert other.hands[0].deal[EAST] != game.hands[0].deal[EAST]
    assert other.hands[0].deal[WEST] != game.hands[0].deal[WEST]
    (arena.folder / "other.jsonl").write_text(game_line(other))

    def norths(file, *options):
        review = arena.json("review", game.id, "--bot", "greedy", "--record", file, *options)
        assert {each["seat"] for each in review["decisions"]} == {0, 2}
        return [each for each in review["decisions"] if each["seat"] == NORTH]

    bid, lead = verdicts = norths("games.jsonl", "--jobs", 1)
    assert verdicts == norths("other.jsonl", "--jobs", 2)
    assert (bid["turn"], bid["kind"], bid["move"], bid["mistake"]) == (1, "nil", "nil", True)
    assert 0 < bid["interval"][0] < bid["loss"] < bid["interval"][1] < 1
    assert (lead["turn"], lead["kind"], lead["move"]) == (5, "lead", "2C")


@pytest.mark.slow
def test_the_text_leads_with_the_worst_and_its_command_puts_that_turn_to_the_bot(arena, game):
    text = arena("review", game.id, *FILE, "--jobs", 1).stdout
    worst, second = text.split("\n\n")[1:3]
    assert worst.startswith("1. Hand 1, trick 1: East (careful) forfeited")
    assert second.startswith("2. Hand 1: North (greedy) bid nil")
    assert "The nil fails on 100% of deals, against 0%." in second
    assert "hand    2C 3C 4C 5D 6D AD 7H 8H 9H AH QS KS AS" in second
    assert "Now greedy answers 5" in arena(*shlex.split(second.splitlines()[-1])[1:]).stdout


@pytest.mark.slow
def test_a_bots_review_takes_games_from_each_match_and_its_parts_add_up(arena):
    fill_league(arena.folder, ["wild", "ada", "bob"], 2, {"rules.max_hands": 1}, published=False)
    review = arena.json("review", "--bot", "wild", "--games", 2, "--jobs", 1, "--page", "seen")
    assert (review["bot"], review["games"], review["hands"]) == ("wild@1", 2, 2)
    assert review["interval"][0] <= review["loss_per_hand"] <= review["interval"][1]
    assert sum(each["loss_per_hand"] for each in review["kinds"].values()) == pytest.approx(
        review["loss_per_hand"], abs=1e-5
    )
    assert set(review["kinds"]) == {
        "blind-nil",
        "exchange",
        "nil",
        "bid",
        "lead",
        "follow",
        "void",
        "forfeit",
    }
    losses, games = ([each[name] for each in review["worst"]] for name in ("loss", "game"))
    assert losses == sorted(losses, reverse=True)
    assert len({game.partition("-")[0] for game in games}) == 2
    assert games[0] in (arena.folder / "seen/reviewed-games.js").read_text()


def test_what_cannot_be_reviewed_is_refused_with_its_remedy(arena, game):
    assert "--bot BOT" in arena.error("review", *FILE)
    assert "omit" in arena.error("review", game.id, "--games", 3, *FILE)
    assert "did you mean 'greedy'" in arena.error("review", game.id, "--bot", "greed", *FILE)
    assert "did you mean 'greedy'" in arena.error("review", "--bot", "greed", *FILE)
    assert "holds other files" in arena.error("review", game.id, *FILE, "--page", ".")
    altered = game_line(game).replace('"plays":["2C"]', '"plays":["AS"]')
    (arena.folder / "games.jsonl").write_text(altered)
    assert "has been altered" in arena.error("review", game.id, *FILE)
