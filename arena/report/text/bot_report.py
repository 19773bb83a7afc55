"""A bot's report, from a league or from recorded games."""

from collections.abc import Sequence

from arena.analysis.bot_report import BotReport, ResultByBot, TimesAndFaults
from arena.analysis.record_report import RecordReport
from arena.league.standings import LeagueTable
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.report.figures import by_kind, is_too_close, percent, percent_range
from arena.report.play_figures import Figure, bid_rows, fault_figure, play_figures, sample_note, time_figures
from arena.report.table_notes import FIELD_RATE_NOTE
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.rules.ruleset import Rules
from arena.user_messages.text import counted, one_line


def report_text(table: LeagueTable, report: BotReport, times: TimesAndFaults, logs_file: str = "") -> Blocks:
    yield _headline(table, report)
    if not report.games_played:
        return
    yield from _play_text(report, report.entry.label, table.rules)
    yield from _results_text("Against", report.by_opponent)
    if table.settings.partnerships != "twins" or len(report.by_partner) > 1:
        yield from _results_text("With", report.by_partner)
    if len(report.by_version) > 1:
        yield from _results_text("Version", report.by_version)
    yield from _figures_text(
        "Clock and faults", [*time_figures(times), fault_figure(report)], report.entry.label
    )

    yield f"\n{sample_note(report)} Results and faults are from every game."
    yield "League is the average of the bots in play. ~ marks a result too close to call."
    if report.faults:
        where = logs_file or f"arena logs {report.entry.label}"
        yield f"{counted(report.faults, 'fault')}: {by_kind(times.faults_by_kind)}. See why: {where}"
    for reason, count in report.voids.items():
        yield f"The organiser voided {counted(count, 'forfeit')}: {one_line(reason)}"


def _play_text(report: BotReport | RecordReport, bot: str, rules: Rules, beside: str = "League") -> Blocks:
    """How the bot bids and plays. `beside` heads the column that it is compared with."""
    for heading, figures in play_figures(report, rules).items():
        yield from _figures_text(heading, figures, bot, beside)
    if rows := bid_rows(report):
        yield ""
        yield TextTable(
            ("Bid", "Times", "Share", beside, "Tricks taken", beside),
            [
                [row.label, f"{row.times:,}", *_value_and_average(row.share), *_value_and_average(row.tricks)]
                for row in rows
            ],
        )


def _headline(table: LeagueTable, report: BotReport) -> str:
    bot, standing, outcomes = report.entry.label, report.standing, report.outcomes
    if not report.games_played:
        return f"{bot} has no games" + (" yet; play them with `arena run-league`." if standing else ".")
    if not outcomes.games:
        return f"{bot} has no rank: in each of its games, its partner forfeited or it was on both sides."
    if not standing:
        place = "out of play"
    elif not standing.rank:
        place = "one of the gauntlet's own bots"
    else:
        by = "by its win rate" if table.settings.gauntlet else f"with a rating of {standing.skill.rating:.1f}"
        place = f"ranked {standing.rank} of {len(table.ranked)}, {by}"
    rate, games = percent(report.win_rate), counted(outcomes.games, "game")
    won = f"After {games} its win rate is {rate}" if table.is_ladder else f"It won {rate} of {games}"
    return (
        f"{bot} in league {table.settings.name}: {place}.\n"
        f"{won} (95% interval {percent_range(report.interval)})."
        + (f" {FIELD_RATE_NOTE}" if table.is_ladder else "")
    )


def _figures_text(heading: str, figures: Sequence[Figure], bot: str, beside: str = "League") -> Blocks:
    yield ""
    # The padding lines these tables up with each other.
    headings = (heading.ljust(26), bot.rjust(8), beside.rjust(8), "Out of".rjust(9))
    yield TextTable(
        headings, [[each.label, *_value_and_average(each), f"{each.out_of:,}"] for each in figures]
    )


def _results_text(heading: str, results: Sequence[ResultByBot]) -> Blocks:
    yield ""
    headings = (heading, "Games", "Won ", "95% interval", "League")
    columns = len(headings) - all(each.league_average is None for each in results)
    yield TextTable(headings[:columns], [_result_row(each)[:columns] for each in results])


def _result_row(result: ResultByBot) -> list[str]:
    if not result.outcomes.games:
        return [result.bot, "0", "- ", "-", "-"]
    bounds = result.interval
    return [
        result.bot,
        f"{result.outcomes.games:,}",
        percent(result.win_rate) + ("~" if is_too_close(bounds) else " "),
        percent_range(bounds),
        "-" if result.league_average is None else percent(result.league_average),
    ]


def _value_and_average(figure: Figure) -> tuple[str, str]:
    return figure.written(figure.value), figure.written(figure.league_average)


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
    yield from _play_text(report, report.bot, report.rules, beside="Others")
    if matches:
        rows = [
            [opponents, f"{each.games:,}", percent(each.win_rate), percent_range(interval(each))]
            for opponents, each in matches.items()
        ]
        yield ""
        yield TextTable(("Against", "Games", "Won", "95% interval"), rows)
    yield f"\nPlay figures are from its {counted(report.play.hands, 'hand')}. Others is the rest's average."
    if faults := results.faults_by_kind:
        yield f"{counted(faults.total(), 'fault')}: {by_kind(faults)}."
