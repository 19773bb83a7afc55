"""Comparing by hands with players in this process, through the real room."""

from functools import cache, partial

from arena.execution.units import Fixture, Terms
from arena.matches.by_hands.estimate import HandsEstimate
from arena.matches.match import OneOffMatch
from arena.protocol.wire import pb
from arena.referee.bot_health import BotHealth
from arena.referee.clock import Clock
from arena.referee.room import Room, SeatedMatch
from arena.referee.second_table import ComparedBoard, Effort, SecondTable
from arena.referee.supervisor import Supervisor
from arena.rules.deals import Board


def plain(turn, bid=3):
    return {"card": turn.play.legal[-1]} if turn.play.legal else {"bid": bid}


class Process:
    """Answers each turn by `policy`, and keeps the requests."""

    def __init__(self, policy, max_tables):
        self.policy, self.max_tables, self.requests = policy, max_tables, []

    def ask(self, message, seconds):
        self.requests.append(request := pb.RefereeMessage.FromString(message).request)
        answers = [pb.Answer(table=turn.table, **self.policy(turn)) for turn in request.turns]
        return pb.Reply(request_id=request.id, answers=answers), 0.0

    def output(self):
        return ""


def compared_games(policies, rules, boards, effort=None, max_tables=256, processes=None):
    """The match of `new` and `old`, against `third` if there is one, and its games in order."""
    match = OneOffMatch(
        ("new", "old"), None, {}, Terms(rules), "", against="third" if "third" in policies else None
    )
    first, second = match.line_ups[0], SecondTable(match.line_ups[1], effort or Effort.at_first(rules))

    @cache
    def supervisor(place):
        process = Process(policies[place.bot], max_tables)
        if processes is not None:
            processes.append(process)
        return Supervisor(lambda: process, Clock(), BotHealth(Clock()))

    def seated(leg):
        slots = Fixture(first, b"", (), (leg,), second).slots_by_leg
        supervisors = {each: list(map(supervisor, slots[each])) for each in slots}
        deals = (Board(b"key", number) for number in range(leg, boards, 2))
        return SeatedMatch(first, deals, supervisors, partial(ComparedBoard, rules, first, leg, second))

    games = [game for circuit in Room([seated(0), seated(1)], rules, 256).play() for game in circuit]
    return match, sorted(games, key=lambda game: game.board)


def estimate_of(policies, rules, boards, **options):
    return fitted(*compared_games(policies, rules, boards, **options))


def fitted(match, games):
    estimate = HandsEstimate(match)
    for game in games:
        estimate.add(game)
    estimate.fit()
    return estimate
