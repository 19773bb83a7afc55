"""One turn of a recorded game, and what a bot makes of it now."""

from arena.cli.terminal import indented, note, say, say_json
from arena.matches.recorded_turn import RecordedTurn, SecondAnswer
from arena.report.figures import duration
from arena.report.text.check import describe_position
from arena.text import one_line


def report_turn(turn: RecordedTurn, as_json: bool) -> None:
    if as_json:
        say_json(_turn_json(turn))
    else:
        _say_turn(turn)


def report_answer(turn: RecordedTurn, bot: str, answer: SecondAnswer, as_json: bool) -> None:
    if not turn.has_its_seed:
        note(
            "warning: a record holds no turn seeds, so this turn's was 0, and a bot that uses it may answer "
            "differently. Give the match's --seed, or the league's --secret."
        )
    if as_json:
        say_json(_answer_json(turn, bot, answer))
    else:
        _say_turn(turn)
        _say_answer(turn, bot, answer)


def _turn_json(turn: RecordedTurn) -> dict[str, object]:
    return {
        "game": turn.record.id,
        "turn": turn.number,
        "hand_number": turn.hand_number,
        "seat": turn.view.seat,
        "question": turn.view.question,
        "position": describe_position(turn.view),
        "recorded_bot": turn.bot,
        "recorded_move": turn.move,
    }


def _answer_json(turn: RecordedTurn, bot: str, answer: SecondAnswer) -> dict[str, object]:
    failure = answer.failure
    return _turn_json(turn) | {
        "bot": bot,
        "same_seed": turn.has_its_seed,
        "move": answer.move,
        "same_move": _is_same(turn, answer),
        "fault": failure and {"seat": turn.view.seat, "kind": failure.kind, "reason": failure.reason},
        "output": _output(answer),
    }


def _say_turn(turn: RecordedTurn) -> None:
    say(f"Game {turn.record.id}, hand {turn.hand_number}, turn {turn.number}")
    say(describe_position(turn.view))
    fault = turn.record.fault
    outcome = f"forfeited ({fault.kind})" if fault and turn.move is None else f"answered {turn.move}"
    say(f"In the game, {turn.bot} {outcome}.")


def _say_answer(turn: RecordedTurn, bot: str, answer: SecondAnswer) -> None:
    if output := _output(answer):
        say(f"What {bot} printed:\n{indented(output)}")
    if answer.failure:
        say(f"Now {bot} would forfeit ({answer.failure.kind}): it {one_line(answer.failure.reason)}.")
    else:
        likeness = "the same move" if _is_same(turn, answer) else "a different move"
        say(f"Now {bot} answers {answer.move} in {duration(answer.seconds)}: {likeness}.")


def _is_same(turn: RecordedTurn, answer: SecondAnswer) -> bool:
    return answer.move is not None and answer.move == turn.move


def _output(answer: SecondAnswer) -> str:
    """The SDK sends a traceback in its answer, and may print it too."""
    sent = answer.failure.output.strip() if answer.failure else ""
    return (answer.output if sent in answer.output else f"{answer.output.rstrip()}\n{sent}").strip("\n")
