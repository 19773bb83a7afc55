"""A bot's report from recorded games, as tables."""

from arena.analysis.record_report import RecordReport
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.report.figures import percent, percent_range
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.report.text.bot_report import play_text
from arena.user_messages.text import counted


def record_report_text(report: RecordReport) -> Blocks:
    results = report.results
    matches = {} if results.picked else results.by_opponents
    if len(report.rule_sets) > 1:
        yield Note(f"These games have {len(report.rule_sets)} different rule sets, and the figures mix them.")
    yield f"{report.bot} in {counted(results.games_played, 'recorded game')}."
    if results.picked:
        yield (
            "These include the worst boards or other examples that a match picked out, so they give no win "
            "rate, and the figures below are not typical. For a fair sample, give --record FILE to the match."
        )
    if (outcomes := sum(matches.values(), Outcomes())).games:
        bounds = percent_range(interval(*matches.values()))
        games = counted(outcomes.games, "game")
        yield f"It won {percent(outcomes.win_rate)} of {games} (95% interval {bounds})."
    yield from play_text(report, report.bot, report.rules, beside="Others")
    if matches:
        rows = [
            [opponents, f"{each.games:,}", percent(each.win_rate), percent_range(interval(each))]
            for opponents, each in matches.items()
        ]
        yield ""
        yield TextTable(("Against", "Games", "Won", "95% interval"), rows)
    yield f"\nPlay figures are from its {counted(report.play.hands, 'hand')}. Others is the rest's average."
    if faults := results.faults_by_kind:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in faults.items())
        yield f"{counted(faults.total(), 'fault')}: {kinds}."
