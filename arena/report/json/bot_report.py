"""A bot's report, and its logs."""

from collections.abc import Sequence

from arena.analysis.bot_report import BotReport, PartResult, TimesAndFaults
from arena.analysis.logs import Logs, view_at_forfeit
from arena.analysis.record_report import RecordReport
from arena.league.standings import LeagueTable
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.report.json.document import outcomes_json
from arena.report.play_figures import Figure, bid_rows, fault_figure, play_figures, time_figures
from arena.report.positions import describe_position


def report_json(table: LeagueTable, report: BotReport, private: TimesAndFaults) -> dict[str, object]:
    entry, standing, sample = report.entry, report.standing, report.sample
    figures = [each for group in play_figures(report, table.rules).values() for each in group]
    figures += [*time_figures(private), fault_figure(report)]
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
        "voided": sum(report.voids.values()),
        "sample": {
            "complete": sample.complete,
            "boards": sample.boards_a_match,
            "hands_played": report.play.hands,
        },
        "figures": {each.key: _figure_json(each) for each in figures},
        "by_bid": _bids_json(report),
        "by_opponent": _results_json("opponent", report.by_opponent),
        "by_partner": _results_json("partner", report.by_partner),
        "by_version": _results_json("bot", report.by_version),
    }


def record_report_json(report: RecordReport) -> dict[str, object]:
    matches, faults = report.results.by_opponents, report.results.faults_by_kind
    groups = play_figures(report, report.rules).values()
    return {
        "bot": report.bot,
        **outcomes_json(sum(matches.values(), Outcomes()), interval(*matches.values())),
        "faults": faults.total(),
        "faults_by_kind": faults,
        "hands_played": report.play.hands,
        "figures": {each.key: _figure_json(each) for group in groups for each in group},
        "by_bid": _bids_json(report),
        "by_opponent": [
            {"opponent": opponents, **outcomes_json(each)} for opponents, each in matches.items()
        ],
    }


def logs_json(logs: Logs) -> dict[str, object]:
    return {
        "bot": logs.bot,
        "faults": sum(logs.counts.values()),
        "faults_by_kind": dict(logs.counts),
        "forfeits": [
            {
                "game": game.id,
                "bot": logs.bot,
                "seat": game.fault.seat,
                "kind": game.fault.kind,
                "reason": game.fault.reason,
                "position": describe_position(view_at_forfeit(game)),
                "output": game.fault.output,
            }
            for game in logs.forfeits
            if game.fault
        ],
        "output": logs.output,
    }


def _bids_json(report: BotReport | RecordReport) -> list[dict[str, object]]:
    return [
        {"bid": row.bid, **{each.key: _figure_json(each) for each in (row.share, row.tricks)}}
        for row in bid_rows(report)
    ]


def _figure_json(figure: Figure) -> dict[str, object]:
    return {
        "value": _rounded(figure.value),
        "league_average": _rounded(figure.league_average),
        "out_of": figure.out_of,
    }


def _results_json(key: str, results: Sequence[PartResult]) -> list[dict[str, object]]:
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
