"""Sharing a server's play, on paper."""

from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from arena.bots.cost import Cost
from arena.bots.entry import Entry
from arena.execution.costs import time_for
from arena.execution.units import Fixture, Terms
from arena.league.schedule.pairing import pairing_of
from arena.league.schedule.plan import Plan
from arena.league.schedule.run_setup import RunSetup
from arena.league.schedule.server_play_order import FIRST_BOARDS, SLICE_SECONDS, FairShares, Workload
from arena.league.settings import Settings
from arena.records.line_up import LineUp
from arena.referee.room import usual_hands
from arena.rules.ruleset import CLASSIC


class Server:
    def __init__(self, boards, references=("greedy", "random"), partnerships="twins"):
        self.settings = Settings(boards=boards, partnerships=partnerships)
        self.shares, self.entries, self.costs = FairShares(), [], {}
        self.played, self.seconds, self.now = Counter(), Counter(), 0.0
        self.retired, self.matches_read = set(), 0
        for name in references:
            self.enter(name, kind="reference")

    def enter(self, name, hand_seconds=0.001, kind="image"):
        version = 1 + sum(each.name == name for each in self.entries)
        self.entries.append(entry := Entry(name, version, kind, "", "", name))
        self.costs[entry.label] = Cost(50, 0.5, hand_seconds)

    def workload(self):
        playing, boards = {each.name: each for each in self.entries}, self.settings.boards
        entries = {each.label: each for each in self.entries if each in playing.values()}
        entries = {label: each for label, each in entries.items() if each.name not in self.retired}
        schedule_of = pairing_of(self.settings).by_newest_bot(list(entries), boards)
        with_games = {bot for line_up in self.played for bot in line_up.bots}
        setup = RunSetup(self.settings, boards, entries, [], b"")
        return Workload(setup, list(entries), with_games, self.costs, [], schedule_of, self.missing)

    def missing(self, schedule):
        self.matches_read += len(schedule)
        fixtures = [Fixture(each, b"", range(self.played[each], boards)) for each, boards in schedule.items()]
        return [each for each in fixtures if each.boards]

    def unplayed(self):
        return self.missing(
            pairing_of(self.settings).schedule(self.workload().oldest_first, self.settings.boards)
        )

    def choose(self):
        return self.shares.slice_of_round_robin(self.workload(), 1, self.now)

    def play(self):
        if chosen := self.choose():
            fixtures = chosen.plan.fixtures
            seconds = time_for(fixtures, self.costs, Terms(CLASSIC), usual_hands(CLASSIC)).playing
            assert seconds <= SLICE_SECONDS or chosen.plan.missing_games == 2
            assert all(each.boards[0] == self.played[each.line_up] for each in fixtures)
            self.played.update({each.line_up: len(each.boards) for each in fixtures})
            self.seconds[chosen.name] += seconds
            self.now += seconds
            self.shares.charge(chosen, seconds)
            self.shares.succeeded(chosen)
        return chosen


def test_a_new_version_meets_the_reference_bots_before_anything_else_is_played():
    server = Server(boards=10_000)
    for name in ("ada", "bob", "cleo"):
        server.enter(name)
    for _ in range(10):
        server.play()
    server.enter("bob")
    assert {each.line_up.bots: len(each.boards) for each in server.play().plan.fixtures} == {
        ("bob@2", "greedy@1"): FIRST_BOARDS,
        ("bob@2", "random@1"): FIRST_BOARDS,
    }


def test_with_no_reference_bots_a_newcomer_still_goes_first():
    server = Server(boards=10_000, references=())
    for name in ("ada", "bob", "cleo"):
        server.enter(name)
        server.play()
    server.enter("dan")
    assert server.play().name == "dan"


def test_neither_a_slow_bot_nor_a_stream_of_versions_takes_more_than_its_share():
    server = Server(boards=1_000_000)
    for name, hand_seconds in (("quick", 0.001), ("slow", 0.5), ("restless", 0.05)):
        server.enter(name, hand_seconds)
    for number in range(120):
        if number % 5 == 0:
            server.enter("restless", 0.05)
        server.play()
    shares = [server.seconds[name] for name in ("quick", "slow", "restless")]
    assert max(shares) - min(shares) < 2 * SLICE_SECONDS < min(shares) / 5


def test_a_match_that_keeps_failing_rests_and_the_others_are_played():
    server = Server(boards=5)
    for name in ("broken", "ada", "bob"):
        server.enter(name)
    while chosen := server.choose():
        server.shares.failed(chosen, server.now) if "broken@1" in chosen.plan.entries else server.play()
    assert all("broken@1" in each.bots for each in server.unplayed())
    server.now += 301
    while server.play():
        pass
    assert (server.unplayed(), server.shares.failed_matches) == ([], 0)


def test_voided_games_are_played_first():
    server = Server(boards=5)
    server.enter("ada")
    voided = Fixture(server.unplayed()[0].line_up, b"", [3], (1,))
    chosen = FairShares().slice_of_round_robin(server.workload()._replace(voided=[voided]), 1, 0)
    assert chosen.plan.fixtures == [voided]


def test_a_slice_reads_only_one_bots_matches_and_a_finished_bot_is_not_read_again():
    server = Server(boards=1)
    for number in range(12):
        server.enter(f"e{number}")
    while server.play():
        pass
    server.enter("late")
    server.matches_read = 0
    assert (server.play().name, server.matches_read) == ("late", 14)


def test_a_bot_that_comes_back_meets_those_that_came_meanwhile():
    server = Server(boards=2)
    server.retired.add("greedy")
    for _ in range(2):
        server.enter("ada" if server.retired else "bob")
        while server.play():
            pass
        assert server.unplayed() == []
        server.retired.clear()


def test_a_ladder_ranks_a_newcomer_first_and_then_plays_whole_groups():
    def group(number, *names):
        pairs = combinations([f"{name}@1" for name in names], 2)
        return [Fixture(LineUp.of_twins(*pair), b"", range(2), group=number) for pair in pairs]

    server = Server(boards=1, references=())
    for name in "abcdefg":
        server.enter(name)
    older, newer = group(0, *"abc"), group(1, *"defg")
    wave, labels = Plan(server.workload().setup, older + newer, {}), set(server.costs)
    for with_games, expected in ((labels - {"g@1"}, [newer[2]]), (labels, newer + older)):
        assert server.shares.slice_of_wave(wave, with_games, server.costs, 1, 0).plan.fixtures == expected


@given(
    st.integers(1, 30),
    st.lists(
        st.tuples(st.sampled_from("abcdef"), st.sampled_from([0.001, 0.02, 0.4]), st.integers(0, 3)),
        max_size=6,
    ),
    st.sampled_from(["twins", "mixed"]),
)
def test_every_match_ends_with_exactly_its_boards(boards, arrivals, partnerships):
    server = Server(boards, partnerships=partnerships)
    for name, hand_seconds, slices in arrivals:
        server.enter(name, hand_seconds)
        for _ in range(slices):
            server.play()
    while server.play():
        pass
    assert server.unplayed() == []
    assert max(server.played.values(), default=0) <= boards
