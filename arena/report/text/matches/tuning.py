"""The progress and the result of `tune`."""

from collections.abc import Sequence

from arena.bots.options import written
from arena.matches.tuning.saved import PLOT
from arena.matches.tuning.tuning import Tuning
from arena.report.figures import percent, percent_range, points, points_range
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.user_messages.text import counted

_BARS = "▁▂▃▄▅▆▇█"
_BARS_IN_A_PATH = 20


def resuming_text(tuning: Tuning) -> Blocks:
    if steps := tuning.spsa.steps:
        is_over = tuning.confirmation and steps == tuning.steps_wanted
        over = "This tuning is over: raise --max-hands-played to go on."
        yield Note(over if is_over else f"Resuming after step {steps}.")
    if not tuning.confirmation:
        yield Note(f"Each option's path is drawn as it goes, in {tuning.folder / PLOT}")


def tuning_status(tuning: Tuning, hands_in_this_step: int) -> str:
    spsa, wanted = tuning.spsa, tuning.steps_wanted
    doing = f"step {spsa.steps + 1} of {wanted}" if spsa.steps < wanted else "confirming"
    hands = sum(step.hands for step in tuning.saved.steps) + hands_in_this_step
    values = " ".join(f"{name}={written(value)}" for name, value in spsa.best().items())
    return f"{doing}, {hands:,} of {tuning.max_hands:,} hands: {values}"


def tuning_text(tuning: Tuning) -> Blocks:
    spsa, match, confirmation = tuning.spsa, tuning.match, tuning.confirmation
    assert confirmation
    best, against = spsa.best(), f" against {match.against}" if match.against else ""
    size = f"{counted(spsa.steps, 'step')}, {counted(tuning.hands_played, 'hand')}"
    yield f"{match.bots[0]} tuned{against}: {size}\n"
    rows = [
        [
            each.name,
            f"{written(each.low)}..{written(each.high)}",
            written(each.start),
            written(best[each.name]),
            _bars([places[column] for places in spsa.path]),
        ]
        for column, each in enumerate(spsa.ranges)
    ]
    yield TextTable(("Option", "Range", "Start", "Best", "Path"), rows, (0, 4))
    yield f"The paths in full: {tuning.folder / PLOT}"
    for each in spsa.ranges:
        if not 0.1 < each.place(best[each.name]) < 0.9:
            yield f"{each.name} ended near an end of its range; a wider one may do better."

    if tuning.is_unchanged:
        yield "\nNo change: the best values are the ones that it started with."
        return
    gain, (low, high) = confirmation.gain, confirmation.interval
    if match.against:
        result = f"win {points(gain)} points more than the first (95% interval {points_range((low, high))})"
    else:
        bounds = percent_range((0.5 + low, 0.5 + high))
        result = f"win {percent(0.5 + gain)} against the first (95% interval {bounds})"
    yield f"\nIn {counted(2 * confirmation.boards, 'game')} on fresh deals, the best values {result}."
    if high < 0:
        yield "They are worse: keep the first values. More hands, or narrower ranges, may do better."
        return
    verdict = "They are better." if low > 0 else "That is too close to call."
    yield f"{verdict} To keep them, change these lines of bot.toml:\n\n[options]"
    yield from (f"{name} = {written(value)}" for name, value in best.items())


def _bars(places: Sequence[float]) -> str:
    count = min(_BARS_IN_A_PATH, len(places))
    shown = (places[bar * (len(places) - 1) // (count - 1)] for bar in range(count))
    return "".join(_BARS[round(place * (len(_BARS) - 1))] for place in shown)
