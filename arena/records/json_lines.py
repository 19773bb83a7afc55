"""Games as JSON Lines: what `export` and `--record` write."""

import json
from collections.abc import Iterable
from typing import Any

from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import GameRecord
from arena.rules.cards import names
from arena.rules.game import Ending, PlayedHand
from arena.rules.ruleset import Rules, stated_rules

FORMAT_VERSION = 1
_SELF_PLAYERS = LineUp.of_twins("north-south", "east-west")


def game_line(game: GameRecord) -> str:
    return json.dumps(game_json(game), separators=(",", ":")) + "\n"


def game_json(game: GameRecord) -> dict[str, object]:
    document: dict[str, object] = {
        "format_version": FORMAT_VERSION,
        "id": game.id,
        "board": game.board,
        "leg": game.leg,
        "players": game.players,
        "rules": stated_rules(game.rules),
        "hands": [_hand_json(hand) for hand in game.hands],
        "ending": game.ending,
        "winning_partnership": game.winner,
        "fault": game.fault and {"seat": game.fault.seat, "kind": game.fault.kind},
    }
    if game.deal_digests:
        document["deal_digests"] = game.deal_digests
    if game.picked:
        document["picked"] = True
    # It has no line of its own, which a script would count as a third game of the board.
    return document | {"voided_game": game_json(game.voided_game)} if game.voided_game else document


def self_play_json(
    rules: Rules, hands: Iterable[PlayedHand], ending: Ending, winner: int | None, board: int
) -> dict[str, Any]:
    """A game that had no referee, as `json.loads` gives a line of the export.

    A reader takes the first dealer to be seat `board % 4`.
    """
    game = GameRecord(_SELF_PLAYERS, board, 0, rules, pack_hands(hands), ending, winner, fault=None)
    document: dict[str, Any] = json.loads(game_line(game))
    return document


def _hand_json(hand: PlayedHand) -> dict[str, object]:
    return {
        "dealer": hand.dealer,
        "deal": [names(cards) for cards in hand.deal],
        "blind_nil_declines": hand.blind_nil_declines,
        "blind_nil_seat": hand.blind_nil_seat,
        "passed": names(hand.passed),
        "returned": names(hand.returned),
        "bids": hand.bids,
        "plays": names(hand.plays),
        "tricks_won": hand.tricks_won,
        "scores": hand.scores,
        "bags": hand.bags,
    }
