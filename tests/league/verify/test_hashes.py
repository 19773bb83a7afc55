import hashlib
import struct

from arena.records.hashes import game_hash, match_hash, suspects
from arena.records.line_up import LineUp
from arena.records.reading import game_from_json
from tests.support.command import REPOSITORY

CARDS = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]


def hash_as_documented(game):
    """docs/proof.md, followed from the exported JSON with none of the arena's code."""
    north, east, south, west = game["players"]
    sides = [f"{north}+{south}", f"{east}+{west}"][:: -1 if game["leg"] else 1]
    fault = game["fault"] or {}
    fields = [" vs ".join(sides), game["board"], game["leg"], game["ending"], game["winning_partnership"]]
    fields += [fault.get("seat"), fault.get("kind")]
    data = "".join(f"{'-' if field is None else field}\n" for field in fields).encode()
    for hand in game["hands"]:
        seat_of = {card: seat for seat, cards in enumerate(hand["deal"]) for card in cards}
        order = hand["plays"] + [card for card in CARDS if card not in hand["plays"]]
        data += bytes(CARDS.index(card) + 1 + 64 * seat_of[card] for card in order)
        blind = hand["blind_nil_seat"]
        data += bytes(
            [len(hand["plays"]), hand["dealer"], hand["blind_nil_declines"], 255 if blind is None else blind]
        )
        for cards in hand["passed"], hand["returned"]:
            data += bytes(CARDS.index(card) + 1 for card in cards).ljust(2, b"\0")
        data += bytes(255 if bid is None else bid for bid in hand["bids"]) + bytes(hand["tricks_won"])
        data += struct.pack(">2i", *hand["scores"]) + bytes(hand["bags"])
    return hashlib.sha256(data).digest()


def hashes(count):
    return {number: hashlib.sha256(str(number).encode()).digest() for number in range(count)}


def test_the_published_hashes_follow_the_documented_method(games, standings):
    assert len(standings["matches"]) == 6
    for match in standings["matches"]:
        its_games = [hash_as_documented(game) for game in games if game["id"].startswith(match["id"])]
        assert match["hash"] == hashlib.sha256(b"".join(its_games)).hexdigest()
        assert match["locators"] == ["".join(each[:2].hex() for each in its_games)]
        assert (match["board_runs"], LineUp.parse(match["line_up"]).id) == ([[0, 2]], match["id"])


def test_the_worked_example_in_the_docs_has_its_hash(games):
    hand = {"dealer": 0, "deal": [CARDS[13 * seat : 13 * seat + 13] for seat in range(4)]}
    hand |= {"blind_nil_declines": 0, "blind_nil_seat": None, "passed": [], "returned": [], "plays": []}
    hand |= {"bids": [None] * 4, "tricks_won": [0] * 4, "scores": [0, 0], "bags": [0, 0]}
    game = games[0] | {"players": ["a@1", "b@1"] * 2, "hands": [hand], "ending": "forfeit"}
    game |= {"id": f"{LineUp.parse('a@1+a@1 vs b@1+b@1').id}-0-0", "winning_partnership": 0}
    game |= {"fault": {"seat": 1, "kind": "timeout"}}
    assert game_hash(game_from_json(game)).hex() in (REPOSITORY / "docs/proof.md").read_text()


def test_gaps_in_the_boards_are_kept():
    published = match_hash({number: bytes(32) for number in (0, 1, 2, 3, 8, 9)})
    assert published.boards == [(0, 1), (4, 4)]
    assert [number for number in range(12) if published.holds(number)] == list(published.game_numbers())


def test_one_altered_game_among_thousands_is_found_exactly_from_a_few_hundred_marks():
    games = hashes(5000)
    published = match_hash(games)
    assert [len(locator) // 4 for locator in published.locators] == [256, 20]
    assert suspects(published, games | {4321: bytes(32)}, lost=[]) == {4321: True}


def test_several_altered_games_among_thousands_are_narrowed_down_and_none_is_accused_wrongly():
    games = hashes(5000)
    found = suspects(match_hash(games), games | {1: bytes(32), 258: bytes(32)}, lost=[])
    assert found == {1: False, 2: False, 257: False, 258: False}
