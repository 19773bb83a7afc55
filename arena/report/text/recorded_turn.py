"""One turn of a recorded game, and what a bot makes of it now."""

from arena.matches.recorded_turn import RecordedTurn, SecondAnswer
from arena.report.figures import duration
from arena.report.positions import describe_position
from arena.report.text.blocks import Blocks, Note, indented
from arena.user_messages.text import one_line


def seed_warning(turn: RecordedTurn) -> Blocks:
    if not turn.has_its_seed:
        yield Note(
            "warning: a record holds no turn seeds, so this turn's was 0, and a bot that uses it may answer "
            "differently. Give the match's --seed, or the league's --secret."
        )


def turn_text(turn: RecordedTurn) -> Blocks:
    yield f"Game {turn.record.id}, hand {turn.hand_number}, turn {turn.number}"
    yield describe_position(turn.view)
    fault = turn.record.fault
    outcome = f"forfeited ({fault.kind})" if fault and turn.move is None else f"answered {turn.move}"
    yield f"In the game, {turn.bot} {outcome}."


def answer_text(turn: RecordedTurn, bot: str, answer: SecondAnswer) -> Blocks:
    yield from turn_text(turn)
    if output := answer.whole_output:
        yield f"What {bot} printed:\n{indented(output)}"
    if answer.failure:
        yield f"Now {bot} would forfeit ({answer.failure.kind}): it {one_line(answer.failure.reason)}."
    else:
        likeness = "the same move" if answer.repeats(turn.move) else "a different move"
        yield f"Now {bot} answers {answer.move} in {duration(answer.seconds)}: {likeness}."
