"""Playing two bots against each other, with no league."""

from typing import Annotated

import typer

from arena.cli import options
from arena.limits import DEFAULT_BOARDS, DEFAULT_TABLES, MAX_BOARDS, MAX_TABLES

commands = typer.Typer()

_DEFAULT_MAX_BOARDS = 100_000


def _share(given: str | float) -> float:
    """`53%`, `53` and `0.53` are the same."""
    text = str(given)
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = 0.0
    share = round(number / 100 if text.endswith("%") or number >= 1 else number, 9)
    if not 0 < share < 1:
        raise typer.BadParameter(f"'{text}' is not a percentage above 0 and below 100, such as 53%")
    return share


@commands.command()
def match(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help="A BOT. The result is from its side.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another BOT.")],
    boards: options.Boards = None,
    rules: options.Preset = None,
    target: options.Target = None,
    max_hands: options.MaxHands = None,
    seed: options.Seed = None,
    partner: options.Partner = None,
    record: options.Record = None,
    move_ms: options.MoveMs = None,
    reserve_ms: options.ReserveMs = None,
    no_clock: options.NoClock = False,
    sandbox: options.InSandbox = False,
    build_args: options.BuildArgs = None,
    listen: options.Listen = options.LOOPBACK,
    jobs: options.Jobs = None,
    tables: options.Tables = DEFAULT_TABLES,
    format_: options.Format = "table",
) -> None:
    """Play A with A against B with B."""
    from arena.bots.sources.resolver import Naming
    from arena.execution.units import Terms
    from arena.league.duel import OneOffMatch
    from arena.report.duel import play_boards
    from arena.report.text.match import report_match

    naming = Naming(options.league_folder(context), sandbox, build_args or (), listen)
    clock = options.chosen_clock(move_ms, reserve_ms, no_clock)
    terms = Terms(options.chosen_rules(rules, target, max_hands), clock, naming.sandbox, tables)
    match = OneOffMatch.between(naming, a, b, partner, terms, seed)
    report_match(match, play_boards(match, boards or DEFAULT_BOARDS, jobs, record), record, format_ == "json")


@commands.command()
def compare(
    context: typer.Context,
    new: Annotated[str, typer.Argument(metavar="NEW", help="A BOT. The result is from its side.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The BOT to beat.")],
    max_boards: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_BOARDS, help="Give up, undecided, after this many.")
    ] = _DEFAULT_MAX_BOARDS,
    low: Annotated[
        float, typer.Option(metavar="PERCENT", parser=_share, help="A win rate that is a no.")
    ] = 50,
    high: Annotated[
        float, typer.Option(metavar="PERCENT", parser=_share, help="A win rate that is a yes.")
    ] = 53,
    error: Annotated[
        float, typer.Option(metavar="PERCENT", parser=_share, help="The risk of a wrong answer, each way.")
    ] = 5,
    rules: options.Preset = None,
    target: options.Target = None,
    max_hands: options.MaxHands = None,
    seed: options.Seed = None,
    partner: options.Partner = None,
    record: options.Record = None,
    move_ms: options.MoveMs = None,
    reserve_ms: options.ReserveMs = None,
    no_clock: options.NoClock = False,
    sandbox: options.InSandbox = False,
    build_args: options.BuildArgs = None,
    listen: options.Listen = options.LOOPBACK,
    jobs: options.Jobs = None,
    tables: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MAX_TABLES,
            help="The most games put to a bot process at once. [default: few, to stop soon]",
        ),
    ] = None,
    format_: options.Format = "table",
) -> None:
    """Play until it is clear whether NEW is better than OLD.

    The exit status is 0 if it is, and 1 if it is not or the boards ran out.
    """
    from arena.bots.sources.resolver import Naming
    from arena.execution.units import Terms
    from arena.league.duel import OneOffMatch
    from arena.ratings.sequential import SequentialTest
    from arena.report.duel import play_until_clear
    from arena.report.text.compare import report_comparison

    test = SequentialTest(low, high, error)
    naming = Naming(options.league_folder(context), sandbox, build_args or (), listen)
    clock = options.chosen_clock(move_ms, reserve_ms, no_clock)
    terms = Terms(
        options.chosen_rules(rules, target, max_hands), clock, naming.sandbox, tables or DEFAULT_TABLES
    )
    match = OneOffMatch.between(naming, new, old, partner, terms, seed)
    if tables is None:
        match = match.with_open_boards(2 * test.fewest_boards, jobs)
    comparison = play_until_clear(match, test, max_boards, jobs, record)
    report_comparison(match, comparison, record, format_ == "json")
    if comparison.verdict != "better":
        raise typer.Exit(1)
