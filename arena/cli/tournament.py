"""A round robin among several bots, with no league."""

import secrets
from collections.abc import Sequence
from contextlib import closing
from typing import Annotated

import typer

from arena.bots.program import Program
from arena.bots.sources.naming import ATTACH
from arena.cli import options
from arena.cli.match_options import BotFinder, BotLogging, note_other_rules
from arena.cli.progress import games_progress
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note, show, show_either
from arena.execution.cores import all_cores
from arena.execution.limits import DEFAULT_BOARDS, DEFAULT_TABLES
from arena.execution.units import Terms
from arena.league.standings_documents import leaderboard_json
from arena.league.tournament import Tournament
from arena.matches.score import MatchScore
from arena.records.recording import keep_for_replay, recording
from arena.records.result import board_result
from arena.report.text.league.leaderboard import leaderboard_text
from arena.report.text.matches.match import forfeits_text
from arena.user_messages.errors import InputError


def tournament(
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT...", help="Two or more, such as ./bot ada@1 ada@2.")
    ],
    boards: options.Boards = None,
    crosstable: Annotated[bool, typer.Option("--crosstable", help="Each bot against each other.")] = False,
    *,
    rules: RuleOptions,
    seed: options.Seed = None,
    record: options.Record = None,
    logging: BotLogging,
    running: options.BotRunning,
    jobs: options.Jobs = None,
    memory_mb: options.MemoryMb = None,
    tables: options.Tables = DEFAULT_TABLES,
    format_: options.Format = "table",
) -> None:
    """It needs no league, and changes none. The standings are printed as `leaderboard` prints them."""
    resolver = running.resolver()
    terms = Terms(rules.chosen(), running.clock(), resolver.sandbox, tables)
    programs = _programs(bots, logging.bot_finder(resolver))
    note_other_rules(running.folder, terms.rules)
    event = Tournament(programs, terms, boards or DEFAULT_BOARDS, seed or secrets.token_hex(16))
    if seed is None:
        note(f"To repeat these deals: --seed {event.seed}")
    score, results = MatchScore(), []
    with (
        recording(record) as write,
        games_progress(2 * event.boards * len(event.line_ups)) as progress,
        closing(event.play(jobs or all_cores(), memory_mb, progress.add_results)) as played,
    ):
        for board in played:
            write(board)
            score.add_games(board)
            results.append((board[0].line_up, board_result(board)))
    show(forfeits_text(score.forfeits, record or keep_for_replay(score.first_forfeits.values()), event.seed))
    table = event.table(results, rules.preset, resolver.find_entry)
    show_either(format_, leaderboard_json, leaderboard_text, table, crosstable)


def _programs(bots: Sequence[str], find: BotFinder) -> dict[str, Program]:
    if len(bots) < 2:
        raise InputError(
            f"a tournament needs two bots or more; add another, as in `{bots[0]} careful greedy`"
        )
    if ATTACH in bots:
        raise InputError(
            "an attached bot would see both sides of a deal, so it is not rated; name its folder"
        )
    programs: dict[str, Program] = {}
    for typed in bots:
        label, program = find(typed, ())
        if label in programs:
            raise InputError(f"{label} is named twice; name each bot once")
        programs[label] = program
    return programs
