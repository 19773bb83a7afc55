"""Tuning a bot's options by play."""

from typing import Annotated

import typer

from arena.cli import match_options, options
from arena.cli.progress import status_line
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note, show, show_either
from arena.execution.limits import DEFAULT_TABLES
from arena.execution.units import Terms
from arena.files.writing import write_whole
from arena.league.folder import Folder
from arena.matches.match import OneOffMatch
from arena.matches.tuning.ranges import read_ranges
from arena.matches.tuning.saved import PLOT
from arena.matches.tuning.tuning import Tuning
from arena.report.json.matches import tuning_json
from arena.report.text.matches.match import forfeits_text
from arena.report.text.matches.tuning import resuming_text, tuning_status, tuning_text
from arena.report.tuning_plot import paths_svg


def tune(
    folder: Folder,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot with [options] in its bot.toml.")],
    option: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=LOW..HIGH", help="An option to tune; NAME=VALUE only sets one. Repeat it."
        ),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="BOT", help="Tune it to beat this bot. [default: itself]")
    ] = None,
    max_hands_played: Annotated[
        int, typer.Option(metavar="N", min=1, max=10**8, help="The hands to spend, with the confirmation's.")
    ] = 100_000,
    restart: Annotated[bool, typer.Option("--restart", help="Start again, in place of resuming.")] = False,
    *,
    rule_options: RuleOptions,
    seed: options.Seed = None,
    partner: options.Partner = None,
    logging: match_options.BotLogging,
    running: options.BotRunning,
    jobs: options.Jobs = None,
    memory_mb: options.MemoryMb = None,
    tables: options.Tables = DEFAULT_TABLES,
    format_: options.Format = "table",
) -> None:
    """It changes no file of the bot. If it is stopped, the same command resumes it."""
    resolver = running.resolver()
    terms = Terms(rule_options.chosen(), running.clock(), resolver.sandbox, tables)
    find = logging.bot_finder(resolver)
    ranges, fixed = read_ranges(find(bot, ())[1].options, option or (), bot)
    with_partner, third = (None if each is None else find(each, ()) for each in (partner, against))
    match = OneOffMatch.between(
        (find(bot, fixed), find(bot, fixed)), with_partner, third, terms, seed, memory_mb
    )
    tuning = Tuning(match, ranges, max_hands_played, folder.private / "tuning", restart)
    match_options.note_other_rules(folder, terms.rules)
    folder.make_private()
    show(resuming_text(tuning))
    _run_with_progress(tuning, jobs)
    show(forfeits_text(tuning.forfeits))
    show_either(format_, tuning_json, tuning_text, tuning)


def _run_with_progress(tuning: Tuning, jobs: int | None) -> None:
    try:
        with status_line(tuning_status(tuning, 0)) as show_status:
            for _ in tuning.run(jobs, lambda score: show_status(tuning_status(tuning, score.hands_played))):
                write_whole(tuning.folder / PLOT, paths_svg(tuning.spsa))
    except KeyboardInterrupt:
        note(f"Interrupted at {tuning_status(tuning, 0)}\nThe same command resumes it.")
        raise
