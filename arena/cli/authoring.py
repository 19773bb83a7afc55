"""Commands for someone who is writing a bot."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.bots.sources.kits import write_kit
from arena.bots.sources.naming import written_as_path
from arena.cli import match_options, options
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import say, show_either
from arena.matches.check import check_bot
from arena.report.json.check import check_json
from arena.report.text.matches.check import check_text


def new_bot(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: Annotated[
        str, typer.Option("--lang", metavar="L", help="python, typescript, go, rust, java or cpp.")
    ] = "python",
    template: Annotated[
        str | None,
        typer.Option("--template", metavar="KIND", help="A stronger start, in Python: search or learning."),
    ] = None,
) -> None:
    strategy, bot = write_kit(folder, language, template), written_as_path(folder)
    say(f"Wrote a bot that already plays. Its strategy is in {strategy}.")
    say(f"Play it:   arena match {bot} greedy")
    say(f"Enter it:  arena submit {bot} --trusted && arena run-league")


def check(
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    rules: Annotated[
        Literal["classic", "low-club"] | None,
        typer.Option("--rules", help="Only this rule set. [default: both, and the league's own]"),
    ] = None,
    rule: options.Rule = None,
    option: match_options.BotOptions = None,
    *,
    logging: match_options.BotLogging,
    running: options.BotRunning,
    listen: options.Listen = options.LOOPBACK,
    format_: options.Format = "table",
) -> None:
    """In a league's folder, it uses that league's clock and limits, as `submit` does."""
    settings, clock = running.league_settings()
    rule_sets = settings.rules.to_check()
    if rules or rule:
        rule_sets = {"the given" if rule else str(rules): RuleOptions(rules, rule=rule).chosen()}
    label, program = logging.bot_finder(running.resolver(listen), plays_copies=False)(bot, option)
    report = check_bot(program, rule_sets, clock, settings.sandbox)
    show_either(format_, check_json, check_text, label, report)
    if report.problem:
        raise typer.Exit(1)
