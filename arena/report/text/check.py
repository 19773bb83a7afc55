"""What `check` found."""

from arena.cli.terminal import indented, say
from arena.matches.check import CheckFailure, CheckReport
from arena.report.figures import duration
from arena.rules.cards import spelled
from arena.rules.seats import SEAT_NAMES
from arena.sdk.view import View
from arena.text import counted, one_line


def check_json(bot: str, report: CheckReport) -> dict[str, object]:
    problem = report.problem
    singly, batched = (report.move_times[key] for key in (False, True))
    return {
        "bot": bot,
        "passed": problem is None,
        "questions": dict(report.questions),
        "start_ms": round(1000 * report.start_seconds, 3),
        "single_move_ms": round(1000 * singly.seconds / max(1, singly.turns), 3),
        "batched_move_ms": round(1000 * batched.seconds / max(1, batched.turns), 3),
        "slowest_move_ms": round(1000 * max(singly.slowest, batched.slowest), 3),
        "max_tables": report.max_tables,
        "repeatable": report.repeatable,
        "problem": problem
        and {
            "kind": problem.failure.kind,
            "reason": problem.failure.reason,
            "rule_set": problem.rules_name,
            "exercise": problem.exercise,
            "position": problem.view and describe_position(problem.view),
            "output": problem.failure.output,
        },
    }


def say_check(bot: str, report: CheckReport) -> None:
    if report.problem:
        say(describe_problem(bot, report.problem))
        return
    singly, batched = (report.move_times[key] for key in (False, True))
    say(f"{bot} passed: {counted(report.questions.total(), 'turn')} of every kind, under both rule sets.")
    say(f"  start-up    {duration(report.start_seconds)}")
    say(
        f"  a move      {duration(singly.seconds / singly.turns)} singly, "
        f"{duration(batched.seconds / batched.turns)} batched, "
        f"{duration(max(singly.slowest, batched.slowest))} at worst"
    )
    say(f"  tables      {report.max_tables:,} at once")
    advice = "no: use only the view and its seed (view.rng), and your games can be played again"
    say(f"  repeatable  {'yes' if report.repeatable else advice}")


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


def describe_position(view: View) -> str:
    def by_seat(values: tuple[int | None, ...]) -> str:
        return ", ".join(
            f"{name} {'-' if value is None else value}"
            for name, value in zip(SEAT_NAMES, values, strict=True)
        )

    facts = {
        "asked": f"{SEAT_NAMES[view.seat]} to {view.question.replace('_', ' ')}; "
        f"{SEAT_NAMES[view.dealer]} dealt",
        "hand": spelled(view.hand),
        "legal": spelled(view.legal),
        "trick": ", ".join(f"{SEAT_NAMES[seat]} {card}" for seat, card in view.current_trick),
        "played": spelled(card for _, card in view.played),
        "passed": spelled(view.passed),
        "bids": by_seat(view.bids),
        "tricks": by_seat(view.tricks_won) if view.played else "",
        "score": f"North-South {view.scores[0]} ({counted(view.bags[0], 'bag')}), "
        f"East-West {view.scores[1]} ({counted(view.bags[1], 'bag')})",
    }
    return "\n".join(f"  {name:<7} {fact}" for name, fact in facts.items() if fact)
