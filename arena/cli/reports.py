"""How a bot plays, and why it forfeits."""

from pathlib import Path
from typing import Annotated

import typer

from arena.analysis.bot_report import read_report
from arena.analysis.logs import FAULTS_OF_A_KIND, read_logs
from arena.analysis.record_report import read_record_report
from arena.cli import options
from arena.cli.terminal import show_either
from arena.execution.limits import MAX_BOARDS
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.report.json.bot_report import logs_json, record_report_json, report_json
from arena.report.text.bot_report import record_report_text, report_text
from arena.report.text.logs import logs_text


def report(
    folder: Folder,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="An entry of the league, such as ada or ada@2.")],
    record: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Report on this file's games, with no league. It can be repeated."),
    ] = None,
    format_: options.Format = "table",
) -> None:
    if record:
        show_either(format_, record_report_json, record_report_text, read_record_report(record, bot))
        return
    with open_league(folder) as league:
        found = read_report(league, bot)
    show_either(format_, report_json, report_text, *found)


def logs(
    folder: Folder,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="An entry, such as ada or ada@2.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, max=MAX_BOARDS, help="The most faults of each kind to show.")
    ] = FAULTS_OF_A_KIND,
    format_: options.Format = "table",
) -> None:
    with open_league(folder) as league:
        found = read_logs(league, bot, limit)
    show_either(format_, logs_json, logs_text, found)
