"""Reading games back from JSON Lines. Anyone may have written the file, so every field is checked."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, get_args

from arena.records.json_lines import FORMAT_VERSION
from arena.records.line_up import LineUp
from arena.records.packing import pack_hands
from arena.records.record import Fault, FaultKind, GameRecord
from arena.rules.cards import DECK, Card, Cards, in_order
from arena.rules.game import Ending, PlayedHand
from arena.rules.ruleset import ALLOWED_BY_RULE, MAX_BAG_LIMIT, MAX_HANDS, ORIGINAL_RULES, Between, Rules
from arena.user_messages.errors import InputError

MAX_LINE_CHARACTERS = 128 * 1024 * 1024
"""A line of this length has room for a game of `MAX_HANDS` hands."""

_INT32 = 2**31 - 1
_DIGEST = re.compile("sha256:[0-9a-f]{64}")


class UnreadableGameError(ValueError):
    """A game is not in the export's format. Whether its moves are legal is a separate question."""

    game_id: str | None = None
    """The id that the line gives its game, if that much could be read."""


def read_games(path: Path) -> Iterator[GameRecord]:
    for number, line in numbered_lines(path):
        try:
            yield game_from_line(line)
        except UnreadableGameError as error:
            raise not_an_export(path, number, error) from None


def not_an_export(path: Path, line: int, cause: object) -> InputError:
    return InputError(f"{path}, line {line}: {cause}; expected one game a line, as `arena export` writes")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The file's non-blank lines, each with its line number from 1."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise not_an_export(path, number, "it is over the limit of 128 MiB")
                if not line.isspace():
                    yield number, line
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text; unpack it if it is packed, or save it as UTF-8"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def game_from_line(line: str) -> GameRecord:
    try:
        document = json.loads(line)
    except json.JSONDecodeError as error:
        raise UnreadableGameError(_why_not_json(line, error)) from None
    except (ValueError, RecursionError) as error:
        raise UnreadableGameError(f"it is not JSON ({error})") from None
    try:
        return game_from_json(document)
    except UnreadableGameError as error:
        if isinstance(document, dict) and isinstance(document.get("id"), str):
            error.game_id = document["id"][:60]
        raise


def _why_not_json(line: str, error: json.JSONDecodeError) -> str:
    if line.strip() in ("{", "["):
        return (
            "it begins one JSON document of many lines, such as leaderboard.json, which is no record of games"
        )
    if line.startswith('{"format_version":') and not line.rstrip().endswith("}"):
        return "the game is cut short; delete that line, and the whole games can be read"
    return f"it is not JSON ({error.msg}, column {error.pos + 1})"


def game_from_json(document: object) -> GameRecord:
    game = _Fields(document, "the game")
    if (version := game.number("format_version", 1, _INT32)) != FORMAT_VERSION:
        raise UnreadableGameError(f"its format_version is {version}, which needs a newer arena")
    players = game.items("players", 4, 4)
    if not all(isinstance(player, str) and player.isprintable() for player in players):
        raise UnreadableGameError("'players' must be four names")
    leg = game.number("leg", 0, 1)
    record = GameRecord(
        line_up=LineUp.from_players(players, leg),
        board=game.number("board", 0, _INT32),
        leg=leg,
        rules=_rules(_Fields(game["rules"], "'rules'")),
        packed_hands=pack_hands(_hand(_Fields(hand, "a hand")) for hand in game.items("hands", 1, MAX_HANDS)),
        ending=game.choice("ending", get_args(Ending)),
        winner=game.choice("winning_partnership", (0, 1, None)),
        fault=None if game["fault"] is None else _fault(_Fields(game["fault"], "'fault'")),
        deal_digests=_deal_digests(game["deal_digests"], players) if "deal_digests" in game else None,
        picked="picked" in game and game.choice("picked", (True, False)),
    )
    if game["id"] != record.id:
        raise UnreadableGameError(
            f"game {game['id']!r:.60} has the players, board and leg of game {record.id}"
        )
    return (
        replace(record, voided_game=_voided_game(game["voided_game"], record))
        if "voided_game" in game
        else record
    )


def _deal_digests(digests: object, players: list[str]) -> dict[str, str]:
    if not isinstance(digests, dict) or not all(
        bot in players and isinstance(digest, str) and _DIGEST.fullmatch(digest)
        for bot, digest in digests.items()
    ):
        raise UnreadableGameError("'deal_digests' must give some of its players a digest, sha256:HEX")
    return digests


def _voided_game(document: object, replacement: GameRecord) -> GameRecord:
    if "voided_game" in _Fields(document, "'voided_game'"):
        raise UnreadableGameError("its 'voided_game' has one of its own, but a game is voided only once")
    try:
        voided = game_from_json(document)
    except UnreadableGameError as error:
        raise UnreadableGameError(f"in 'voided_game', {error}") from None
    if voided.id != replacement.id:
        raise UnreadableGameError(f"its 'voided_game' is another game, {voided.id}")
    return voided


def _rules(rules: "_Fields") -> Rules:
    stated = [name for name in ALLOWED_BY_RULE if name in ORIGINAL_RULES or name in rules]
    values = {name: _rule(rules, name) for name in stated}
    try:
        return Rules(**values)
    except ValueError as error:
        raise UnreadableGameError(f"in 'rules', {error}") from None


def _rule(rules: "_Fields", name: str) -> Any:
    allowed = ALLOWED_BY_RULE[name]
    if isinstance(allowed, Between):
        if allowed.optional and rules[name] is None:
            return None
        return rules.number(name, allowed.least, allowed.most)
    return rules.choice(name, allowed)


def _fault(fault: "_Fields") -> Fault:
    return Fault(fault.number("seat", 0, 3), fault.choice("kind", get_args(FaultKind)))


def _hand(hand: "_Fields") -> PlayedHand:
    deal = tuple(in_order(_cards("deal", cards, 13)) for cards in hand.items("deal", 4, 4))
    if in_order(b"".join(deal)) != bytes(DECK):
        raise UnreadableGameError("'deal' must hold each of the 52 cards once")
    return PlayedHand(
        dealer=hand.number("dealer", 0, 3),
        deal=deal,
        blind_nil_declines=hand.number("blind_nil_declines", 0, 2),
        blind_nil_seat=hand.choice("blind_nil_seat", (0, 1, 2, 3, None)),
        passed=_cards("passed", hand["passed"], 2),
        returned=_cards("returned", hand["returned"], 2),
        bids=tuple(None if bid is None else _number("bids", bid, 0, 13) for bid in hand.items("bids", 4, 4)),
        plays=_cards("plays", hand["plays"], 52),
        tricks_won=tuple(_number("tricks_won", tricks, 0, 13) for tricks in hand.items("tricks_won", 4, 4)),
        scores=hand.pair("scores", -_INT32, _INT32),
        bags=hand.pair("bags", 0, MAX_BAG_LIMIT - 1),
    )


@lru_cache(maxsize=256)
def _card_named(name: object) -> Card:
    if not isinstance(name, str):
        raise TypeError
    return Card.parse(name[:10])


def _cards(name: str, value: Any, most: int) -> Cards:
    if not isinstance(value, list) or len(value) > most:
        raise UnreadableGameError(f"'{name}' must be a list of up to {most} cards")
    try:
        cards = bytes(map(_card_named, value))
    except TypeError:
        raise UnreadableGameError(f"'{name}' must be a list of cards") from None
    except ValueError as error:
        raise UnreadableGameError(f"in '{name}', {error}") from None
    if len(set(cards)) != len(cards):
        raise UnreadableGameError(f"'{name}' holds a card twice")
    return cards


def _number(name: str, value: object, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise UnreadableGameError(f"'{name}' holds {value!r:.40}, not a whole number from {least} to {most}")
    return value


class _Fields:
    def __init__(self, value: object, what: str) -> None:
        if not isinstance(value, dict):
            raise UnreadableGameError(f"{what} must be a JSON object")
        self._fields, self._what = value, what

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getitem__(self, name: str) -> Any:
        if name not in self._fields:
            raise UnreadableGameError(f"{self._what} has no '{name}'")
        return self._fields[name]

    def number(self, name: str, least: int, most: int) -> int:
        return _number(name, self[name], least, most)

    def pair(self, name: str, least: int, most: int) -> tuple[int, int]:
        first, second = self.items(name, 2, 2)
        return _number(name, first, least, most), _number(name, second, least, most)

    def items(self, name: str, least: int, most: int) -> list[Any]:
        value = self[name]
        if not isinstance(value, list) or not least <= len(value) <= most:
            count = least if least == most else f"{least} to {most}"
            raise UnreadableGameError(f"'{name}' must be a list of {count} items")
        return value

    def choice(self, name: str, choices: tuple[Any, ...]) -> Any:
        value = self[name]
        if not any(type(value) is type(choice) and value == choice for choice in choices):
            raise UnreadableGameError(f"'{name}' must be one of {', '.join(map(json.dumps, choices))}")
        return value
