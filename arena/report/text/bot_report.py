"""`arena report`, as tables and as JSON."""

from collections.abc import Sequence

from arena.analysis.bot_report import BotReport, Result
from arena.analysis.discipline import TimesAndFaults
from arena.cli.terminal import say, say_table
from arena.league.standings import LeagueTable
from arena.report.figures import duration, is_too_close, outcomes_json, percent, percent_range
from arena.report.play_figures import Figure, bid_rows, fault_figure, play_figures, sample_note
from arena.text import counted


def report_json(table: LeagueTable, report: BotReport, private: TimesAndFaults) -> dict[str, object]:
    entry, standing, sample = report.entry, report.standing, report.sample
    figures = [each for group in play_figures(report, table.rules).values() for each in group]
    figures += [*_time_figures(private), fault_figure(report)]
    return {
        "league": table.settings.name,
        "bot": entry.label,
        "name": entry.name,
        "version": entry.version,
        "digest": entry.digest,
        "rank": standing.rank if standing else None,
        "rating": round(standing.skill.rating, 6) if standing else None,
        **outcomes_json(report.outcomes, report.interval),
        "faults": report.faults,
        "faults_by_kind": private.faults_by_kind,
        "sample": {
            "complete": sample.complete,
            "boards": sample.boards_a_match,
            "hands_played": report.play.hands,
        },
        "figures": {each.key: _figure_json(each) for each in figures},
        "by_bid": [
            {"bid": row.bid, **{each.key: _figure_json(each) for each in (row.share, row.tricks)}}
            for row in bid_rows(report)
        ],
        "by_opponent": _results_json("opponent", report.by_opponent),
        "by_partner": _results_json("partner", report.by_partner),
        "by_version": _results_json("bot", report.by_version),
    }


def say_report(table: LeagueTable, report: BotReport, private: TimesAndFaults) -> None:
    say(_headline(table, report))
    if not report.outcomes.games:
        return
    for heading, figures in play_figures(report, table.rules).items():
        _say_figures(heading, figures, report)
    if rows := bid_rows(report):
        say("")
        say_table(
            ("Bid", "Times", "Share", "League", "Tricks taken", "League"),
            ([row.label, f"{row.times:,}", *_both(row.share), *_both(row.tricks)] for row in rows),
        )
    _say_results("Against", report.by_opponent)
    if table.settings.partnerships != "twins" or len(report.by_partner) > 1:
        _say_results("With", report.by_partner)
    if len(report.by_version) > 1:
        _say_results("Version", report.by_version)
    _say_figures("Clock and faults", [*_time_figures(private), fault_figure(report)], report)

    say(f"\n{sample_note(report)} Results and faults are from every game.")
    say("League is the average of the bots in play. ~ marks a result too close to call.")
    if report.faults:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in private.faults_by_kind.items())
        say(f"{counted(report.faults, 'fault')}: {kinds}. See why: arena logs {report.entry.label}")


def _headline(table: LeagueTable, report: BotReport) -> str:
    bot, standing, outcomes = report.entry.label, report.standing, report.outcomes
    if not outcomes.games:
        return f"{bot} has no games" + (" yet; play them with `arena run-league`." if standing else ".")
    if standing:
        place = (
            f"ranked {standing.rank} of {len(table.standings)}, with a rating of {standing.skill.rating:.1f}"
        )
    else:
        place = "out of play"
    return (
        f"{bot} in league {table.settings.name}: {place}.\n"
        f"It won {percent(outcomes.win_rate)} of {counted(outcomes.games, 'game')} "
        f"(95% interval {percent_range(report.interval)})."
    )


def _time_figures(private: TimesAndFaults) -> list[Figure]:
    turns = private.time.turns
    mean, slowest = private.seconds_a_move, private.time.slowest if turns else None
    return [
        Figure("seconds_a_move", "Time a move", mean, private.league_seconds_a_move, turns, duration),
        Figure("slowest_seconds", "Slowest move", slowest, private.league_slowest, turns, duration),
    ]


def _say_figures(heading: str, figures: Sequence[Figure], report: BotReport) -> None:
    say("")
    # The padding lines these tables up with each other.
    headings = (heading.ljust(26), report.entry.label.rjust(8), "League".rjust(8), "Out of".rjust(9))
    say_table(headings, ([each.label, *_both(each), f"{each.out_of:,}"] for each in figures))


def _say_results(heading: str, results: Sequence[Result]) -> None:
    say("")
    headings = (heading, "Games", "Won ", "95% interval", "League")
    columns = len(headings) - all(each.league_average is None for each in results)
    say_table(headings[:columns], (_result_row(each)[:columns] for each in results))


def _result_row(result: Result) -> list[str]:
    if not result.outcomes.games:
        return [result.bot, "0", "- ", "-", "-"]
    bounds = result.interval
    return [
        result.bot,
        f"{result.outcomes.games:,}",
        percent(result.outcomes.win_rate) + ("~" if is_too_close(bounds) else " "),
        percent_range(bounds),
        "-" if result.league_average is None else percent(result.league_average),
    ]


def _both(figure: Figure) -> tuple[str, str]:
    return figure.written(figure.value), figure.written(figure.league_average)


def _figure_json(figure: Figure) -> dict[str, object]:
    return {
        "value": _rounded(figure.value),
        "league_average": _rounded(figure.league_average),
        "out_of": figure.out_of,
    }


def _results_json(key: str, results: Sequence[Result]) -> list[dict[str, object]]:
    return [
        {
            key: each.bot,
            **outcomes_json(each.outcomes, each.interval),
            "league_average": _rounded(each.league_average),
        }
        for each in results
    ]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6)
