"""Running a league, and reading its results."""

import sys
from collections import Counter
from contextlib import closing
from time import monotonic
from typing import Annotated, Literal

import typer

from arena.actions import rounds
from arena.cli import options
from arena.cli.progress import games_progress
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note, show, show_document, show_either
from arena.execution.cores import all_cores
from arena.execution.limits import DEFAULT_TABLES
from arena.league import voids
from arena.league.export import export_lines
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.league.rounds import close_round, table_of
from arena.league.run import RunOptions, play_to_the_end
from arena.league.schedule.estimate import estimate
from arena.league.schedule.plan import Plan
from arena.league.standings import LeagueTable
from arena.league.standings_documents import leaderboard_json
from arena.publishing.site import publish, republishing
from arena.report.csv_files import leaderboard_csv
from arena.report.json.organising import dry_run_json
from arena.report.text.league.leaderboard import leaderboard_markdown, leaderboard_text
from arena.report.text.league.run import (
    dry_run_text,
    end_text,
    interruption_text,
    start_text,
    void_text,
    warnings_text,
)

_TableFormat = Annotated[
    Literal["table", "json", "csv", "markdown"], typer.Option("--format", help="How to print the table.")
]


def run_league(
    folder: Folder,
    boards: options.Boards = None,
    boards_each: options.BoardsEach = None,
    seed: options.Seed = None,
    round_name: Annotated[
        str | None,
        typer.Option(
            "--round", metavar="NAME", help="Fix the versions now in play, and keep their standings for good."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what is missing, and its time and memory.")
    ] = False,
    cluster: options.Cluster = None,
    *,
    rule_options: RuleOptions,
    partnerships: options.Partnerships = None,
    move_ms: options.MoveMs = None,
    reserve_ms: options.ReserveMs = None,
    jobs: options.Jobs = None,
    memory_mb: options.MemoryMb = None,
    tables: options.Tables = DEFAULT_TABLES,
    format_: _TableFormat = "table",
) -> None:
    """Options for the rules, the partnerships and the clock are saved to league.toml."""
    changes: dict[str, object] = rule_options.changes()
    changes |= {"partnerships": partnerships, "clock.move_ms": move_ms, "clock.reserve_ms": reserve_ms}
    run = RunOptions(
        jobs or all_cores(), tables, boards, seed, cluster, changes, round_name, memory_mb, boards_each
    )
    if dry_run:
        estimated = estimate(folder, run)
        show(warnings_text(estimated.plan))
        show_either(format_, dry_run_json, dry_run_text, estimated)
        return
    with rounds.prepared_run(folder, run) as (league, plan):
        show(warnings_text(plan))
        show(start_text(plan))
        if plan.missing_games:
            _play_with_progress(league, plan, run)
        closed = close_round(league, round_name) if round_name else None
        table = publish(league)
        _print_table(closed or table, format_, crosstable=False)
        if round_name:
            note(f"Round {round_name} is closed. Its standings are in {league.published_round(round_name)}.")


def cancel_round(
    folder: Folder, name: Annotated[str, typer.Argument(metavar="NAME", help="The round's name.")]
) -> None:
    with open_league(folder) as league:
        rounds.cancel_round(league, name)
    note(f"Round {name} is cancelled. Its games are kept, and its name can be used again.")


def void(
    folder: Folder,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="An entry: ada, or ada@2.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What went wrong. It is published.")],
    fault_kind: Annotated[
        Literal["timeout", "crash", "protocol", "no-start", "illegal"] | None,
        typer.Option(metavar="K", help="Only this kind: timeout, crash, protocol or no-start."),
    ] = None,
    format_: options.Format = "table",
) -> None:
    """It is for a failure of the machine that was charged to the bot. A game can be voided once,
    and never for an illegal move. The voided games stay in the export and the published history.
    """
    with open_league(folder) as league, republishing(league):
        voided = voids.void(league, bot, reason, fault_kind)
    show_document(format_, voided, void_text(voided))


def leaderboard(
    folder: Folder,
    crosstable: Annotated[bool, typer.Option("--crosstable", help="Each bot against each other.")] = False,
    round_name: options.Round = None,
    format_: _TableFormat = "table",
) -> None:
    with open_league(folder) as league:
        _print_table(table_of(league, round_name), format_, crosstable)


def export(
    folder: Folder,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="BOT", help="Only the games of this entry: ada, or ada@2.")
    ] = None,
    round_name: options.Round = None,
) -> None:
    with open_league(folder) as league, league.database.reading() as session:
        sys.stdout.writelines(export_lines(session, bot, round_name))


def _play_with_progress(league: League, plan: Plan, run: RunOptions) -> None:
    started, stored = monotonic(), 0
    forfeits: Counter[str] = Counter()
    try:
        with (
            games_progress(plan.missing_games) as progress,
            closing(play_to_the_end(league, plan, run)) as arriving,
        ):
            for results in arriving:
                stored += len(results.played)
                forfeits.update(game.players[game.fault.seat] for game in results.played if game.fault)
                progress.add_results(results)
    except KeyboardInterrupt:
        show(interruption_text(stored, run.round))
        raise
    show(end_text(monotonic() - started, league.published, forfeits))


def _print_table(table: LeagueTable, format_: str, crosstable: bool) -> None:
    match format_:
        case "csv":
            sys.stdout.write(leaderboard_csv(table, crosstable))
        case "markdown":
            sys.stdout.write(leaderboard_markdown(table, crosstable))
        case _:
            show_either(format_, leaderboard_json, leaderboard_text, table, crosstable)
