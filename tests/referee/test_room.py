"""How tables are shared out among processes. The players here are in this process, to be watched."""

import itertools
from functools import cache, partial

import pytest

from arena.protocol.wire import pb
from arena.records.line_up import LEGS, LineUp
from arena.records.replay import check_record
from arena.referee.bot_health import BotHealth
from arena.referee.clock import Clock
from arena.referee.room import Room, SeatedMatch
from arena.referee.seating import process_slots
from arena.referee.supervisor import Supervisor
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


def seated(text, boards, supervisor):
    line_up, key = LineUp.parse(text), match_key(b"secret", text)
    supervisors = {leg: list(map(supervisor, process_slots(line_up, leg))) for leg in LEGS}
    return SeatedMatch(line_up, map(partial(Board, key), boards), supervisors)


def supervisors_for(watchers, max_tables):
    @cache
    def supervisor(place):
        watchers.append(watcher := Watcher(max_tables))
        return Supervisor(lambda: watcher, Clock(), BotHealth(Clock()))

    return supervisor


def circuits_of(line_ups, boards, watchers, tables=256, max_tables=256):
    supervisor = supervisors_for(watchers, max_tables)
    matches = [seated(text, boards, supervisor) for text in line_ups]
    return list(Room(matches, ONE_HAND, tables).play())


def play(line_ups, boards, tables=256, max_tables=256):
    watchers = []
    circuits = circuits_of(line_ups, range(boards), watchers, tables, max_tables)
    return [game for circuit in circuits for game in circuit], watchers


def test_no_process_is_dealt_into_one_deal_twice():
    games, watchers = play(LINE_UPS, boards=8)
    assert len(games) == 80
    for game in games:
        dealt = set(game.hands[0].deal)
        assert (
            sorted(sum(hand in dealt for hand in watcher.hands) for watcher in watchers)[-9:] == [0] + [1] * 8
        )


def test_each_game_comes_once_and_replays():
    games, _ = play(LINE_UPS, boards=3)
    assert sorted((str(game.line_up), game.board, game.leg) for game in games) == sorted(
        itertools.product(LINE_UPS, range(3), LEGS)
    )
    for game in games:
        check_record(game)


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
        circuits = circuits_of(["a+a vs b+b"], [board], [])
        assert len(circuits) == circuits_needed(circuits[-1][0])


def test_in_a_league_of_twins_every_game_goes_round_in_the_order_of_its_seats():
    line_ups = [f"{a}+{a} vs {b}+{b}" for a, b in itertools.combinations("abcd", 2)]
    circuits = circuits_of(line_ups, [0], [])
    late = [number - circuits_needed(game) for number, games in enumerate(circuits, 1) for game in games]
    # The tables open over the first three circuits.
    assert len(late) == 12
    assert set(late) == {0, 1, 2}


def circuits_needed(game):
    (hand,) = game.hands
    holder = {card: seat for seat, cards in enumerate(hand.deal) for card in cards}
    seats = [(hand.dealer + step) % 4 for step in (1, 2, 3, 4)] + [holder[card] for card in hand.plays]
    return 1 + sum(after <= before for before, after in itertools.pairwise(seats))


def test_progress_shows_before_any_game_ends_and_adds_up_to_every_game():
    match = seated("a+a vs b+b", range(3), supervisors_for([], max_tables=4))
    room = Room([match], CLASSIC.adjusted(max_hands=4, target=10_000), tables=4)
    seen = [(room.progress(), len(games)) for games in room.play()]
    before_any_ends = [progress for progress, _ in itertools.takewhile(lambda each: not each[1], seen)]
    assert before_any_ends[0] == 0
    assert before_any_ends[-1] == 6 * 3 / 4
    assert seen[-1][0] == 6
