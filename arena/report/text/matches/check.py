"""What `check` found."""

from arena.matches.check import CheckFailure, CheckReport
from arena.report.figures import duration
from arena.report.positions import describe_position
from arena.report.text.blocks import Blocks, Note, indented
from arena.user_messages.text import counted, one_line


def check_text(bot: str, report: CheckReport) -> Blocks:
    if report.problem:
        yield describe_problem(bot, report.problem)
        return
    singly, batched = (report.move_times[key] for key in (False, True))
    rules = f"{report.rule_sets[0]} rules" if len(report.rule_sets) == 1 else "both rule sets"
    yield f"{bot} passed: {counted(report.questions.total(), 'turn')} of every kind, under {rules}."
    yield f"  start-up    {duration(report.start_seconds)}"
    yield (
        f"  a move      {duration(singly.seconds / singly.turns)} singly, "
        f"{duration(batched.seconds / batched.turns)} batched, "
        f"{duration(max(singly.slowest, batched.slowest))} at worst"
    )
    yield f"  tables      {report.max_tables:,} at once"
    advice = "no: use only the view and its seed (view.rng), and your games can be played again"
    yield f"  repeatable  {'yes' if report.repeatable else advice}"
    if report.cost and report.cost.memory_mb:
        yield f"  memory      {report.cost.memory_mb:,.0f} MB at most"
    yield from clock_warning(bot, report)


def clock_warning(bot: str, report: CheckReport) -> Blocks:
    if slow := report.too_slow:
        runs_out = (
            f"ran out in hand {slow.ran_out_in_hand}"
            if slow.ran_out_in_hand
            else "will run out in a long game"
        )
        yield Note(
            f"warning: {bot} cannot keep the clock when it is asked one turn at a time. It took "
            f"{duration(slow.seconds_a_turn)} a turn, where {slow.clock.move_ms:,} ms is allowed, and its "
            f"reserve of {slow.clock.reserve_ms:,} ms {runs_out}. Make it quicker, or it may forfeit."
        )


def describe_problem(bot: str, problem: CheckFailure) -> str:
    failure = problem.failure
    lines = [f"{bot} failed ({failure.kind}): it {one_line(failure.reason)}."]
    if problem.turns_in_request:
        request = f"in a request of {counted(problem.turns_in_request, 'turn')}"
        lines.append(
            f"Under {problem.rules_name} rules, {request}"
            + (f": {problem.exercise}." if problem.exercise else ".")
        )
    if problem.view:
        lines.append(describe_position(problem.view))
    if failure.output.strip():
        lines += ["Its last output:", indented(failure.output)]
    return "\n".join(lines)
