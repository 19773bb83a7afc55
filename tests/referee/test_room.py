"""How tables are shared out among processes. The players here are in this process, to be watched."""

import itertools
from functools import cache, partial

import pytest

from arena.protocol.wire import pb
from arena.records.line_up import LineUp
from arena.records.replay import check_record
from arena.referee.chair import Chair
from arena.referee.clock import Clock
from arena.referee.conduct import Conduct
from arena.referee.room import Room, SeatedMatch
from arena.referee.seating import places
from arena.rules.deals import Board, match_key
from arena.rules.ruleset import CLASSIC

ONE_HAND = CLASSIC.adjusted(max_hands=1)
LINE_UPS = ["a+a vs b+b", "a+a vs a+a", "a+p vs b+p", "a+b vs c+p", "b+b vs c+c"]


class Watcher:
    def __init__(self, max_tables):
        self.max_tables = max_tables
        self.hands, self.open_tables, self.most_open, self.largest_request = [], set(), 0, 0

    def ask(self, request, seconds):
        request = pb.RefereeMessage.FromString(request).request
        self.open_tables = self.open_tables - {*request.finished_tables} | {
            turn.table for turn in request.turns
        }
        self.most_open = max(self.most_open, len(self.open_tables))
        self.largest_request = max(self.largest_request, len(request.turns))
        self.hands += [bytes(list(turn.view.hand)) for turn in request.turns if turn.HasField("bid")]
        moves = [{"card": turn.play.legal[0]} if turn.play.legal else {"bid": 3} for turn in request.turns]
        answers = [
            pb.Answer(table=turn.table, **move) for turn, move in zip(request.turns, moves, strict=True)
        ]
        return pb.Reply(request_id=request.id, answers=answers[::-1]), 0.0


def play(line_ups, boards, tables=256, max_tables=256):
    watchers = []

    @cache
    def chair(place):
        watchers.append(watcher := Watcher(max_tables))
        return Chair(lambda: watcher, Clock(), Conduct())

    matches = [
        SeatedMatch(
            LineUp.parse(text),
            map(partial(Board, match_key(b"secret", text)), range(boards)),
            [list(map(chair, leg)) for leg in places(LineUp.parse(text))],
        )
        for text in line_ups
    ]
    # With no clock the room never holds back for a slow machine.
    room = Room(matches, ONE_HAND, Clock(running=False), tables)
    return [board for circuit in room.play() for board in circuit], watchers


def test_no_process_is_dealt_into_one_deal_twice():
    boards, watchers = play(LINE_UPS, boards=8)
    assert len(boards) == 40
    for board in boards:
        dealt = set(board[0].hands[0].deal)
        assert (
            sorted(sum(hand in dealt for hand in watcher.hands) for watcher in watchers)[-9:] == [0] + [1] * 8
        )


def test_each_board_comes_whole_and_replays():
    boards, _ = play(LINE_UPS, boards=3)
    assert {(str(first.line_up), first.board) for first, _ in boards} == {
        (text, n) for text in LINE_UPS for n in range(3)
    }
    for first, second in boards:
        assert (first.leg, second.leg, first.board, first.line_up) == (0, 1, second.board, second.line_up)
        check_record(first)
        check_record(second)


@pytest.mark.parametrize(
    ("tables", "max_tables", "most"), [(256, 1, 1), (1, 256, 1), (5, 256, 5), (256, 7, 7)]
)
def test_a_process_sits_at_no_more_tables_than_it_or_the_user_allows(tables, max_tables, most):
    _, watchers = play(LINE_UPS[:2], boards=12, tables=tables, max_tables=max_tables)
    assert max(watcher.most_open for watcher in watchers) == most


def test_matches_that_share_a_bot_share_its_requests():
    _, watchers = play(["a+a vs b+b", "a+a vs c+c"], boards=10)
    assert max(watcher.largest_request for watcher in watchers) > 10


def test_every_move_takes_its_own_place_in_the_circuit_forced_or_not():
    """So when a seat is asked tells it nothing of whether the others had a choice."""
    for board in range(10):
        chairs = [[Chair(partial(Watcher, 1), Clock(), Conduct()) for _ in range(4)] for _ in range(2)]
        match = SeatedMatch(LineUp.parse("a+a vs b+b"), iter([Board(b"key", board)]), chairs)
        circuits = list(Room([match], ONE_HAND, Clock(), tables=1).play())
        hand = circuits[-1][0][0].hands[0]
        holder = {card: seat for seat, cards in enumerate(hand.deal) for card in cards}
        seats = [(hand.dealer + step) % 4 for step in (1, 2, 3, 4)] + [holder[card] for card in hand.plays]
        assert len(circuits) == 1 + sum(after <= before for before, after in itertools.pairwise(seats))


def test_progress_shows_before_any_game_ends_and_adds_up_to_every_game():
    chairs = [[Chair(partial(Watcher, 4), Clock(), Conduct()) for _ in range(4)] for _ in range(2)]
    match = SeatedMatch(LineUp.parse("a+a vs b+b"), map(partial(Board, b"key"), range(3)), chairs)
    room = Room([match], CLASSIC.adjusted(max_hands=4, target=10_000), Clock(running=False), tables=4)
    seen = [(room.progress(), len(boards)) for boards in room.play()]
    before_any_ends = [progress for progress, _ in itertools.takewhile(lambda each: not each[1], seen)]
    assert before_any_ends[0] == 0
    assert before_any_ends[-1] == 6 * 3 / 4
    assert seen[-1][0] == 6
