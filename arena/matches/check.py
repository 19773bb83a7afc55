"""Checking that a bot answers every kind of turn legally and in time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from arena.bots.cost import Cost
from arena.bots.program import AttachedProgram, LocalProgram, Program
from arena.bots.running.launcher import CannotRunError, Launcher
from arena.bots.sandbox.limits import Sandbox
from arena.matches.check_advice import with_advice
from arena.matches.check_exercises import Exercise, a_whole_game, exercises
from arena.protocol.turns import TurnWriter
from arena.referee.answers import make_answer
from arena.referee.bot_health import MoveTime
from arena.referee.clock import Clock, Reserves
from arena.referee.conversation import Conversation
from arena.referee.player import Failure, PlayerFailedError
from arena.referee.table import TableIds
from arena.rules.game import PlayedHand
from arena.rules.hand import Question
from arena.rules.ruleset import Rules
from arena.rules.seats import SEATS
from arena.sdk.view import View, read_view

# A bid and twelve cards: the last card is never asked for, and the other forced ones take time too.
_TURNS_A_SEAT = 13


@dataclass(frozen=True, slots=True)
class CheckFailure:
    failure: Failure
    rules_name: str
    turns_in_request: int = 0
    exercise: str | None = None
    view: View | None = None
    """The turn to blame, where one is known."""


@dataclass(frozen=True, slots=True)
class TooSlow:
    """A bot's whole game, asked one turn at a time, was too slow for the clock."""

    seconds_a_turn: float
    clock: Clock
    ran_out_in_hand: int | None
    """The hand in which its reserve ran out, or `None` if that would take a longer game."""


@dataclass
class CheckReport:
    """What a check measured. It stops at the first `problem`."""

    problem: CheckFailure | None = None
    questions: Counter[Question] = field(default_factory=Counter)
    start_seconds: float = 0.0
    max_tables: int = 0
    move_times: dict[bool, MoveTime] = field(default_factory=lambda: {False: MoveTime(), True: MoveTime()})
    """The bot's times on batched turns (`True`) and on single ones (`False`)."""
    repeatable: bool | None = None
    rule_sets: tuple[str, ...] = ()
    """The names of the rule sets that it was to play."""
    too_slow: TooSlow | None = None
    cost: Cost | None = None


def check_bot(
    program: Program, rule_sets: Mapping[str, Rules], clock: Clock, sandbox: Sandbox, whole_game: bool = True
) -> CheckReport:
    """Check a bot under each rule set twice, with two processes: one turn to a request, then batched.

    Under the first rule set it also plays a whole game, one turn to a request.
    """
    report = CheckReport(rule_sets=tuple(rule_sets))
    repeatable = True
    try:
        for name, rules in rule_sets.items():
            with Launcher(rules, clock, sandbox) as launcher:
                checker = _Checker(report, name, rules, clock, launcher)
                checker.start(program)
                singly = checker.play(batched=False)
                if whole_game and name == report.rule_sets[0]:
                    checker.play_a_whole_game()
                if not isinstance(program, AttachedProgram):
                    checker.start(program)
                repeatable &= checker.play(batched=True) == singly
                report.cost = checker.cost().after(report.cost)
    except _ProblemError as error:
        problem = error.problem
        report.problem = replace(problem, failure=with_advice(problem.failure, program, problem.view, clock))
    else:
        report.repeatable = repeatable
    return report


class _ProblemError(Exception):
    def __init__(self, problem: CheckFailure) -> None:
        self.problem = problem


class _Drill:
    """An exercise in progress, always at the bot's turn unless it is `over`."""

    def __init__(self, exercise: Exercise, rules: Rules, table: int) -> None:
        self.exercise = exercise
        self.table = table
        self.game = exercise.start(rules)
        self.turn = TurnWriter(self.game, exercise.board.turn_seeds, [table for _ in SEATS]).turn
        self.play_others()

    @property
    def over(self) -> bool:
        return bool(self.game.ending) or len(self.game.history) >= self.exercise.hands

    def play_others(self) -> None:
        game = self.game
        while not self.over and (game.hand.seat != self.exercise.seat or game.hand.forced is not None):
            game.make(self.exercise.stand_in(game.hand))


class _Checker:
    def __init__(
        self, report: CheckReport, rules_name: str, rules: Rules, clock: Clock, launcher: Launcher
    ) -> None:
        self._report = report
        self._rules_name = rules_name
        self._rules = rules
        self._clock = clock
        self._launcher = launcher
        self._ids = TableIds()
        self._reserves = Reserves(clock)
        self._measured: Cost | None = None
        self._requests: dict[bool, list[MoveTime]] = {False: [], True: []}
        """The drills' requests, batched and single, without each process's first."""

    def start(self, program: Program) -> None:
        self._measure_cost()
        self._launcher.dismiss_all()
        try:
            bot = self._launcher.launch("bot", program)
        except (PlayerFailedError, CannotRunError) as error:
            failure = error.failure
            if isinstance(error, CannotRunError) and isinstance(program, LocalProgram) and not program.advice:
                fix = "install what is missing, or mend the `command` in bot.toml"
                failure = failure._replace(reason=f"{failure.reason}; {fix}")
            raise _ProblemError(CheckFailure(failure, self._rules_name)) from None
        self._report.start_seconds = max(self._report.start_seconds, bot.start_seconds)
        self._report.max_tables = bot.max_tables
        self._conversation = Conversation(bot, self._clock)

    def play(self, batched: bool) -> list[list[PlayedHand]]:
        drills = [_Drill(exercise, self._rules, self._ids.take()) for exercise in exercises(self._rules)]
        tables = self._report.max_tables if batched else 1
        while unfinished := [drill for drill in drills if not drill.over][:tables]:
            table, is_first = unfinished[0].table, not self._conversation.requests
            # Only a turn that is late alone forfeits, so a batch has time for all of its turns to be slow.
            slow_batch = 2 * len(unfinished) * self._report.move_times[False].slowest if batched else 0.0
            time = self._ask(unfinished, batched, self._reserves.least([table]) + slow_batch)
            if not is_first:
                self._requests[batched].append(time)
                self._reserves.charge(table, 0.0 if batched else time.seconds)
        return [drill.game.history for drill in drills]

    def play_a_whole_game(self) -> None:
        """Time a whole game. Running out of reserve is only a warning, since some games are shorter."""
        drill, total, ran_out = (
            _Drill(a_whole_game(self._rules), self._rules, self._ids.take()),
            MoveTime(),
            None,
        )
        while not drill.over and not ran_out:
            hand, reserve = len(drill.game.history) + 1, self._reserves.least([drill.table])
            time = self._ask([drill], False, self._clock.reserve_seconds)
            if time.seconds > self._clock.move_seconds + reserve:
                ran_out = hand
            self._reserves.charge(drill.table, time.seconds)
            total = total.plus(time)
        if ran_out or total.seconds > total.turns * self._clock.move_seconds:
            self._report.too_slow = TooSlow(total.seconds / total.turns, self._clock, ran_out)

    def cost(self) -> Cost:
        """What the bot costs to run. A request's cost is the time that batching saved on the same turns."""
        self._measure_cost()
        singly, batched = self._requests[False], self._requests[True]
        alone, together = (sum(time.seconds for time in each) for each in (singly, batched))
        saved = len(singly) - len(batched)
        a_request = min(max(0.0, (alone - together) / saved), together / len(batched)) if saved else 0.0
        a_turn = (together - a_request * len(batched)) / sum(time.turns for time in batched)
        measured = self._measured or Cost(0.0, self._report.start_seconds)
        return replace(measured, hand_seconds=_TURNS_A_SEAT * a_turn, request_seconds=a_request)

    def _measure_cost(self) -> None:
        if cost := self._launcher.costs().get("bot"):
            self._measured = cost.after(self._measured)

    def _ask(self, drills: Sequence[_Drill], batched: bool, reserve: float) -> MoveTime:
        turns = [drill.turn() for drill in drills]
        try:
            answers, time = self._conversation.ask([drill.table for drill in drills], turns, reserve)
        except PlayerFailedError as error:
            raise self._problem(error.failure, len(drills), drills[0] if len(drills) == 1 else None) from None
        self._report.move_times[batched] = self._report.move_times[batched].plus(time)
        for drill, answer in zip(drills, answers, strict=True):
            hand = drill.game.hand
            self._report.questions[hand.question] += 1
            if answer.HasField("blind_nil") and drill.exercise.blind_nil_seat is not None:
                answer.blind_nil = hand.seat == drill.exercise.blind_nil_seat
            if failure := make_answer(drill.game, answer):
                # Stop the bot first, so that all of its output has arrived.
                output = self._conversation.player.fail(failure.kind, failure.reason).failure.output
                if failure.output not in output:
                    output = f"{output.rstrip()}\n{failure.output}".lstrip()
                raise self._problem(failure._replace(output=output), len(drills), drill)
            drill.play_others()
            if drill.over:
                self._conversation.leave(drill.table)
        return time

    def _problem(self, failure: Failure, turns: int, drill: _Drill | None) -> _ProblemError:
        if drill is None:
            return _ProblemError(CheckFailure(failure, self._rules_name, turns))
        view = read_view(drill.turn(), self._rules)
        return _ProblemError(CheckFailure(failure, self._rules_name, turns, drill.exercise.name, view))
