"""A bot's report, and its logs."""

from collections.abc import Iterable, Sequence

from arena.analysis.bot_report import BotReport, TimesAndFaults
from arena.analysis.logs import BotLogs, view_at_forfeit
from arena.analysis.record_report import RecordReport
from arena.documents.bot_report import (
    BidFigures,
    LoggedForfeit,
    LogsDocument,
    OpponentScore,
    PartnerScore,
    RecordedOpponentScore,
    RecordReportDocument,
    ReportDocument,
    SampleSize,
    VersionScore,
)
from arena.league.standings import LeagueTable
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.report.play_figures import Figure, bid_rows, fault_figure, play_figures, time_figures
from arena.report.positions import describe_position


def report_json(table: LeagueTable, report: BotReport, times: TimesAndFaults) -> ReportDocument:
    standing, sample = report.standing, report.sample
    groups = [*play_figures(report, table.rules).values(), time_figures(times), [fault_figure(report)]]
    return ReportDocument.of(
        report,
        report.entry,
        report.outcomes,
        times,
        league=table.settings.name,
        pairing=table.settings.pairing,
        bot=report.entry.label,
        rank=standing and standing.rank,
        rating=standing and standing.skill.rating,
        voided=sum(report.voids.values()),
        sample=SampleSize.of(sample, boards=sample.boards_a_match, hands_played=report.play.hands),
        figures=_figures_by_key(groups),
        by_bid=_bid_figures(report),
        by_opponent=[OpponentScore.of(each.outcomes, each, opponent=each.bot) for each in report.by_opponent],
        by_partner=[PartnerScore.of(each.outcomes, each, partner=each.bot) for each in report.by_partner],
        by_version=[VersionScore.of(each, each.outcomes) for each in report.by_version],
    )


def record_report_json(report: RecordReport) -> RecordReportDocument:
    matches, picked = report.results.by_opponents, report.results.picked
    outcomes = sum(matches.values(), Outcomes())
    return RecordReportDocument.of(
        report,
        report.results,
        outcomes,
        win_rate=None if picked else outcomes.win_rate,
        interval=None if picked else interval(*matches.values()),
        faults=report.results.faults_by_kind.total(),
        hands_played=report.play.hands,
        figures=_figures_by_key(play_figures(report, report.rules).values()),
        by_bid=_bid_figures(report),
        by_opponent=[
            RecordedOpponentScore.of(each, opponent=opponents, interval=interval(each))
            for opponents, each in matches.items()
            if not picked
        ],
    )


def logs_json(logs: BotLogs) -> LogsDocument:
    forfeits = [
        LoggedForfeit.of(game.fault, logs, game=game.id, position=describe_position(view_at_forfeit(game)))
        for game in logs.forfeits
    ]
    return LogsDocument.of(
        logs, faults=sum(logs.counts.values()), faults_by_kind=logs.counts, forfeits=forfeits
    )


def _figures_by_key(groups: Iterable[Sequence[Figure]]) -> dict[str, Figure]:
    return {figure.key: figure for group in groups for figure in group}


def _bid_figures(report: BotReport | RecordReport) -> list[BidFigures]:
    return [BidFigures.of(row, mean_tricks=row.tricks) for row in bid_rows(report)]
