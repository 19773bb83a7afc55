"""Sharing a ladder's play, on paper."""

from collections import Counter
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from arena.bots.cost import Cost
from arena.bots.entry import Entry
from arena.execution.costs import time_for
from arena.execution.units import Fixture, Terms
from arena.league.schedule.line_ups import schedule
from arena.league.schedule.plan import Plan
from arena.league.schedule.stints import PLACING_BOARDS, STINT_SECONDS, FairShares
from arena.league.settings import Settings
from arena.referee.room import usual_hands
from arena.rules.ruleset import CLASSIC


class Ladder:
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
        line_ups = schedule(self.settings, {name: each.label for name, each in playing.items()})
        missing = {each: boards - self.played[each] for each in line_ups if self.played[each] < boards}
        matches = Counter(bot for each in line_ups for bot in each.bots)
        return Plan(
            self.settings, boards, missing, [], {e.label: e for e in playing.values()}, matches, [], b""
        )

    def choose(self):
        labels = [each.label for each in self.entries]
        return self.shares.next_stint(self.plan(), labels, self.costs, 1, self.now)

    def play(self):
        if stint := self.choose():
            fixtures = [Fixture(each, b"", range(count)) for each, count in stint.plan.missing.items()]
            seconds = time_for(fixtures, self.costs, Terms(CLASSIC), usual_hands(CLASSIC)).playing
            assert seconds <= STINT_SECONDS or list(stint.plan.missing.values()) == [1]
            assert all(
                self.played[each] + count == stint.plan.boards for each, count in stint.plan.missing.items()
            )
            self.played.update(stint.plan.missing)
            self.seconds[stint.name] += seconds
            self.now += seconds
            self.shares.charge(stint, seconds)
            self.shares.succeeded(stint)
        return stint


def test_a_new_version_meets_the_reference_bots_before_anything_else_is_played():
    ladder = Ladder(boards=10_000)
    for name in ("ada", "bob", "cleo"):
        ladder.enter(name)
    for _ in range(10):
        ladder.play()
    ladder.enter("bob")
    assert {line_up.bots: boards for line_up, boards in ladder.play().plan.missing.items()} == {
        ("bob@2", "greedy@1"): PLACING_BOARDS,
        ("bob@2", "random@1"): PLACING_BOARDS,
    }


def test_with_no_reference_bots_a_newcomer_still_goes_first():
    ladder = Ladder(boards=10_000, references=())
    for name in ("ada", "bob", "cleo"):
        ladder.enter(name)
        ladder.play()
    ladder.enter("dan")
    assert ladder.play().name == "dan"


def test_neither_a_slow_bot_nor_a_stream_of_versions_takes_more_than_its_share():
    ladder = Ladder(boards=1_000_000)
    for name, hand_seconds in (("quick", 0.001), ("slow", 0.5), ("restless", 0.05)):
        ladder.enter(name, hand_seconds)
    for number in range(120):
        if number % 5 == 0:
            ladder.enter("restless", 0.05)
        ladder.play()
    shares = [ladder.seconds[name] for name in ("quick", "slow", "restless")]
    assert max(shares) - min(shares) < 2 * STINT_SECONDS < min(shares) / 5


def test_a_match_that_keeps_failing_rests_and_the_others_are_played():
    ladder = Ladder(boards=5)
    for name in ("broken", "ada", "bob"):
        ladder.enter(name)
    while stint := ladder.choose():
        ladder.shares.failed(stint, ladder.now) if "broken@1" in stint.plan.entries else ladder.play()
    assert all("broken@1" in each.bots for each in ladder.plan().missing)
    ladder.now += 301
    while ladder.play():
        pass
    assert (ladder.plan().missing, ladder.shares.has_failures) == ({}, False)


def test_voided_games_are_played_first():
    ladder = Ladder(boards=5)
    ladder.enter("ada")
    plan = ladder.plan()
    voided = Fixture(next(iter(plan.missing)), b"", [3], (1,))
    stint = FairShares().next_stint(replace(plan, replays=[[voided]]), [], {}, 1, 0)
    assert (stint.plan.replays, stint.plan.missing) == ([[voided]], {})


@given(
    st.integers(1, 30),
    st.lists(
        st.tuples(st.sampled_from("abcdef"), st.sampled_from([0.001, 0.02, 0.4]), st.integers(0, 3)),
        max_size=6,
    ),
    st.sampled_from(["twins", "mixed"]),
)
def test_every_match_ends_with_exactly_its_boards(boards, arrivals, partnerships):
    ladder = Ladder(boards, partnerships=partnerships)
    for name, hand_seconds, stints in arrivals:
        ladder.enter(name, hand_seconds)
        for _ in range(stints):
            ladder.play()
    while ladder.play():
        pass
    assert ladder.plan().missing == {}
    assert max(ladder.played.values(), default=0) <= boards
