"""Running a league, and reading its results."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli import options
from arena.limits import DEFAULT_TABLES

if TYPE_CHECKING:
    from arena.league.standings import LeagueTable

commands = typer.Typer()

_TableFormat = Annotated[
    Literal["table", "json", "csv", "markdown"], typer.Option("--format", help="How to print the table.")
]


@commands.command()
def run_league(
    context: typer.Context,
    boards: options.Boards = None,
    seed: options.Seed = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what is missing, and about how long it will take.")
    ] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    rules: options.Preset = None,
    target: options.Target = None,
    max_hands: options.MaxHands = None,
    partnerships: options.Partnerships = None,
    move_ms: options.MoveMs = None,
    reserve_ms: options.ReserveMs = None,
    jobs: options.Jobs = None,
    tables: options.Tables = DEFAULT_TABLES,
    format_: _TableFormat = "table",
) -> None:
    """Play what is missing, rate it and publish the standings.

    Options for the rules, the partnerships and the clock are saved to league.toml.
    """
    from arena.execution.cores import all_cores
    from arena.league.run import RunOptions, prepared
    from arena.league.schedule.estimate import estimate
    from arena.publishing import publish
    from arena.report.text.run import play_with_progress, say_estimate

    changes: dict[str, object] = {"rules.preset": rules, "rules.target": target, "rules.max_hands": max_hands}
    changes |= {"partnerships": partnerships, "clock.move_ms": move_ms, "clock.reserve_ms": reserve_ms}
    run = RunOptions(jobs or all_cores(), tables, boards, seed, cluster, changes)
    if dry_run:
        say_estimate(estimate(options.league_folder(context), run), as_json=format_ == "json")
        return
    with prepared(options.league_folder(context), run) as (league, plan):
        play_with_progress(league, plan, run)
        _print_table(publish(league), format_, crosstable=False)


@commands.command()
def leaderboard(
    context: typer.Context,
    crosstable: Annotated[bool, typer.Option("--crosstable", help="Each bot against each other.")] = False,
    format_: _TableFormat = "table",
) -> None:
    """Show the standings."""
    from arena.league.opening import open_league
    from arena.league.standings import current_table

    with open_league(options.league_folder(context)) as league:
        _print_table(current_table(league), format_, crosstable)


@commands.command()
def export(context: typer.Context) -> None:
    """Write every game to standard output, as JSON Lines."""
    from arena.league.opening import open_league
    from arena.records.json_lines import game_line
    from arena.store.games import all_games

    with open_league(options.league_folder(context)) as league, league.database.reading() as session:
        sys.stdout.writelines(map(game_line, all_games(session)))


def _print_table(table: "LeagueTable", format_: str, crosstable: bool) -> None:
    from arena.cli.terminal import say_json
    from arena.report.text import leaderboard as report

    match format_:
        case "json":
            say_json(report.leaderboard_json(table, crosstable))
        case "csv":
            sys.stdout.write(report.leaderboard_csv(table, crosstable))
        case "markdown":
            sys.stdout.write(report.leaderboard_markdown(table, crosstable))
        case _:
            report.say_leaderboard(table, crosstable)
