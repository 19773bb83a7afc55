"""Replaying games one at a time, and keeping only what `verify` needs of each."""

import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.documents.standings import Discrepancy, DiscrepancyKind
from arena.records.hashes import MatchHash, game_hash, game_number
from arena.records.line_up import LineUp
from arena.records.reading import UnreadableGameError, game_from_line, not_an_export, numbered_lines
from arena.records.record import GameRecord, game_id
from arena.records.replay import FalseRecordError, check_record
from arena.records.result import GameResult
from arena.rules.deals import Board, match_key
from arena.rules.ruleset import Rules

# Up to here a file with no game in it may be a damaged export, and after that it is some other file.
_LINES_TO_FIND_A_GAME = 100


class ReplayedGame(NamedTuple):
    hash: bytes
    result: GameResult
    fault_kind: str | None
    rules: Rules
    replay_error: str
    """Why the game's moves do not replay under its rules, or empty if they do."""
    misdealt_hand: int | None
    """The first hand that the secret does not deal, counted from 1."""
    deal_label: str


class ReplayedGames:
    """What replaying showed of every game. Its size grows with the games, and not with their hands."""

    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self.matches: defaultdict[LineUp, dict[int, ReplayedGame]] = defaultdict(dict)
        """Each match's games, by number."""
        self.voided: defaultdict[LineUp, dict[int, ReplayedGame]] = defaultdict(dict)
        """Each match's voided games that have been played again, by number."""
        self.problems: list[Discrepancy] = []
        """The problems that can be seen without the standings."""
        self.games = self.hands = 0
        self._shared_result: Callable[[GameResult], GameResult] = cache(lambda result: result)
        self._shared_rules: Callable[[Rules], Rules] = cache(lambda rules: rules)

    def examine(self, game: GameRecord) -> None:
        games, number = self.matches[game.line_up], game_number(game.board, game.leg)
        if number in games:
            differs = "" if game_hash(game) == games[number].hash else ", and the copies differ"
            self.problems.append(Discrepancy("doubled", game.id, f"it appears more than once{differs}"))
            return
        games[number] = self._replayed(game)
        if voided := game.voided_game:
            seen = self._replayed(replace(voided, deal_digests=game.deal_digests))
            if seen.fault_kind in (None, "illegal") and not seen.replay_error:
                seen = seen._replace(replay_error="only a forfeit can be voided, and never an illegal move")
            self.voided[game.line_up][number] = seen
        self.games += 1
        self.hands += game.hands_played

    def examine_export(self, path: Path, advance: Callable[[int], None]) -> None:
        first_error = None
        for count, (number, line) in enumerate(numbered_lines(path), 1):
            try:
                self.examine(game_from_line(line))
            except UnreadableGameError as error:
                first_error = first_error or not_an_export(path, number, error)
                kind: DiscrepancyKind = "altered" if error.game_id else "unreadable"
                self.problems.append(Discrepancy(kind, error.game_id, f"line {number}: {error}"))
            if not self.games and count == _LINES_TO_FIND_A_GAME:
                break
            advance(1)
        if first_error and not self.games:
            raise first_error

    def only_listed(
        self, hashes: Mapping[LineUp, MatchHash], copies: Iterable[GameRecord] = ()
    ) -> "ReplayedGames":
        """Only the games that these matches list. A round's `copies` replace games with the same ids."""
        part = ReplayedGames(self.secret)
        for game in copies:
            part.examine(game)
        for line_up, listed in hashes.items():
            ours = {
                number: seen for number, seen in self.matches.get(line_up, {}).items() if listed.holds(number)
            }
            if games := ours | part.matches.get(line_up, {}):
                part.matches[line_up] = games
            if voided := self.voided.get(line_up):
                part.voided[line_up] = {number: voided[number] for number in voided if listed.holds(number)}
        return part

    def before_replays(self, replaced: Container[str]) -> "ReplayedGames":
        """The games at an earlier time, when only the voided games with these ids had been played again."""
        later = [place for its_id, place in self.voided_ids().items() if its_id not in replaced]
        then = copy(self)
        then.matches, then.voided = self.matches.copy(), self.voided.copy()
        for line_up in {line_up for line_up, _ in later}:
            then.matches[line_up], then.voided[line_up] = (
                dict(self.matches[line_up]),
                dict(self.voided[line_up]),
            )
        for line_up, number in later:
            then.matches[line_up][number] = then.voided[line_up].pop(number)
        return then

    def voided_ids(self) -> dict[str, tuple[LineUp, int]]:
        """The line-up and number of each voided game, by its id."""
        return {
            game_id(line_up, *divmod(number, 2)): (line_up, number)
            for line_up, games in self.voided.items()
            for number in games
        }

    def _replayed(self, game: GameRecord) -> ReplayedGame:
        whole = bool(game.packed_hands)
        return ReplayedGame(
            hash=game_hash(game),
            result=self._shared_result(GameResult(game.winner, game.fault.seat if game.fault else None)),
            fault_kind=game.fault.kind if game.fault else None,
            rules=self._shared_rules(game.rules),
            replay_error=_replay_error(game) if whole else "its stored record is damaged",
            misdealt_hand=self._misdealt_hand(game) if whole else None,
            deal_label=sys.intern(game.deal_label),
        )

    def _misdealt_hand(self, game: GameRecord) -> int | None:
        board = Board(match_key(self.secret, game.deal_label), game.board)
        return next((at + 1 for at, hand in enumerate(game.hands) if hand.deal != board.deal(at)), None)


def _replay_error(game: GameRecord) -> str:
    try:
        check_record(game)
    except FalseRecordError as error:
        return str(error)
    return ""
