"""A bot's faults and output, for its author."""

from arena.analysis.logs import BotLogs, view_at_forfeit
from arena.report.figures import by_kind
from arena.report.positions import describe_position
from arena.report.text.blocks import Blocks, indented
from arena.user_messages.text import counted, one_line


def logs_text(logs: BotLogs, can_show_more: bool = True) -> Blocks:
    total = sum(logs.counts.values())
    faults = f"{counted(total, 'fault')}: {by_kind(logs.counts)}" if total else "no faults"
    yield f"{logs.bot} has {faults}."
    for game in logs.forfeits:
        assert game.fault
        yield f"\n{logs.bot} forfeits game {game.id} ({game.fault.kind}): it {one_line(game.fault.reason)}."
        yield describe_position(view_at_forfeit(game))
        if game.fault.output.strip():
            yield f"Its output until then:\n{indented(game.fault.output)}"
    if more := total - len(logs.forfeits):
        hint = " A larger --limit shows more of each kind." if can_show_more else ""
        yield f"\n{counted(more, 'more fault')} not shown.{hint}"
    if logs.output.strip():
        yield f"\nThe end of its latest output:\n{indented(logs.output)}"
    elif not total:
        yield "It has printed nothing."
