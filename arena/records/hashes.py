"""The hashes that commit a league to its games. docs/proof.md gives the method, which can never change."""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from operator import itemgetter
from typing import NamedTuple

from arena.records.line_up import LEGS
from arena.records.record import GameRecord

_GROUPS = 256
_MARK_BYTES = 2


class MatchHash(NamedTuple):
    """What a leaderboard publishes to commit itself to one match's games."""

    boards: list[tuple[int, int]]
    """The first and last board of each unbroken run. A league that was interrupted has gaps."""
    hash: str
    locators: list[str]
    """Short checksums that show which game was altered, when `hash` shows that one was.

    Write a game's number in base 256. Each digit puts it in one group, whose mark is the XOR of the first
    two bytes of its games' hashes. There is one string of marks for each digit, lowest first.
    """

    @property
    def games(self) -> int:
        return 2 * sum(last - first + 1 for first, last in self.boards)

    def board_numbers(self) -> Iterator[int]:
        return (board for first, last in self.boards for board in range(first, last + 1))

    def game_numbers(self) -> Iterator[int]:
        return (game_number(board, leg) for board in self.board_numbers() for leg in LEGS)

    def holds(self, number: int) -> bool:
        run = bisect_right(self.boards, number // 2, key=itemgetter(0))
        return run > 0 and number // 2 <= self.boards[run - 1][1]


def game_number(board: int, leg: int) -> int:
    """Number a game within its match, from 0, by board and then by leg."""
    return 2 * board + leg


def game_hash(game: GameRecord) -> bytes:
    seat, kind = (game.fault.seat, game.fault.kind) if game.fault else (None, None)
    fields = game.line_up, game.board, game.leg, game.ending, game.winner, seat, kind
    heading = "".join("-\n" if field is None else f"{field}\n" for field in fields)
    return hashlib.sha256(heading.encode() + game.packed_hands).digest()


def match_hash(games: Mapping[int, bytes]) -> MatchHash:
    """Hash a match, given each game's hash by its `game_number`."""
    numbers = sorted(games)
    boards: list[tuple[int, int]] = []
    for board in (number // 2 for number in numbers):
        if boards and board <= boards[-1][1] + 1:
            boards[-1] = boards[-1][0], board
        else:
            boards.append((board, board))
    whole = hashlib.sha256(b"".join(games[number] for number in numbers)).hexdigest()

    locators, last = [], max(numbers, default=0)
    for digit in range(max(1, (last.bit_length() + 7) // 8)):
        marks = _marks(games, digit)
        groups = range(min(_GROUPS, last // _GROUPS**digit + 1))
        locators.append(b"".join(marks[group].to_bytes(_MARK_BYTES) for group in groups).hex())
    return MatchHash(boards, whole, locators)


def suspects(published: MatchHash, games: Mapping[int, bytes], lost: Collection[int]) -> dict[int, bool]:
    """Find the games that may differ from the published ones. Map each number to whether it surely does.

    `lost` are the match's other games. Nothing is known of their hashes, or so of their groups' marks.
    """
    wrong, unknown = set(), set()
    for digit, locator in enumerate(published.locators):
        marks, claimed = _marks(games, digit), bytes.fromhex(locator)
        unknown |= {(digit, _group(number, digit)) for number in lost}
        wrong |= {
            (digit, group)
            for group, mark in marks.items()
            if mark.to_bytes(_MARK_BYTES) != claimed[_MARK_BYTES * group : _MARK_BYTES * (group + 1)]
        }
    not_cleared, wrong = wrong | unknown, wrong - unknown

    by_wrong_group = defaultdict(list)
    for number in games:
        groups = {(digit, _group(number, digit)) for digit in range(len(published.locators))}
        if groups <= not_cleared:
            for group in groups & wrong:
                by_wrong_group[group].append(number)
    certain = {numbers[0] for numbers in by_wrong_group.values() if len(numbers) == 1}
    return {number: number in certain for numbers in by_wrong_group.values() for number in numbers}


def _group(number: int, digit: int) -> int:
    return (number >> 8 * digit) % _GROUPS


def _marks(games: Mapping[int, bytes], digit: int) -> defaultdict[int, int]:
    marks: defaultdict[int, int] = defaultdict(int)
    for number, hashed in games.items():
        marks[_group(number, digit)] ^= int.from_bytes(hashed[:_MARK_BYTES])
    return marks
