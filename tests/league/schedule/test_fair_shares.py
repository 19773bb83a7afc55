"""Sharing a server's play, on paper."""

from collections import Counter
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from arena.bots.cost import Cost
from arena.bots.entry import Entry
from arena.execution.costs import time_for
from arena.execution.units import Fixture, Terms
from arena.league.schedule.fair_shares import FIRST_BOARDS, SLICE_SECONDS, FairShares
from arena.league.schedule.pairing import pairing_of
from arena.league.schedule.plan import Plan
from arena.league.schedule.run_setup import RunSetup
from arena.league.settings import Settings
from arena.referee.room import usual_hands
from arena.rules.ruleset import CLASSIC


class Server:
    def __init__(self, boards, references=("greedy", "random"), partnerships="twins"):
        self.settings = Settings(boards=boards, partnerships=partnerships)
        self.shares, self.entries, self.costs = FairShares(), [], {}
        self.played, self.seconds, self.now = Counter(), Counter(), 0.0
        for name in references:
            self.enter(name, kind="reference")

    def enter(self, name, hand_seconds=0.001, kind="image"):
        version = 1 + sum(each.name == name for each in self.entries)
        self.entries.append(entry := Entry(name, version, kind, "", "", name))
        self.costs[entry.label] = Cost(50, 0.5, hand_seconds)

    def plan(self):
        playing, boards = {each.name: each for each in self.entries}, self.settings.boards
        entries = {each.label: each for each in playing.values()}
        line_ups = pairing_of(self.settings).schedule(entries, boards)
        missing = [Fixture(each, b"", range(self.played[each], boards)) for each in line_ups]
        matches = Counter(bot for each in line_ups for bot in each.bots)
        return Plan(
            RunSetup(self.settings, boards, entries, [], b""),
            [each for each in missing if each.boards],
            matches,
        )

    def choose(self):
        labels = [each.label for each in self.entries]
        return self.shares.next_slice(self.plan(), labels, self.costs, 1, self.now)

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
    assert all("broken@1" in each.bots for each in server.plan().fixtures)
    server.now += 301
    while server.play():
        pass
    assert (server.plan().fixtures, server.shares.has_failures) == ([], False)


def test_voided_games_are_played_first():
    server = Server(boards=5)
    server.enter("ada")
    plan = server.plan()
    voided = Fixture(plan.fixtures[0].line_up, b"", [3], (1,))
    chosen = FairShares().next_slice(replace(plan, fixtures=[voided, *plan.fixtures]), [], {}, 1, 0)
    assert chosen.plan.fixtures == [voided]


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
    assert server.plan().fixtures == []
    assert max(server.played.values(), default=0) <= boards
