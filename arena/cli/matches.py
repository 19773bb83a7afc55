"""Playing two bots against each other, with no league."""

from contextlib import closing
from typing import Annotated

import typer

from arena.cli import options
from arena.limits import DEFAULT_BOARDS, DEFAULT_TABLES

commands = typer.Typer()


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
    from arena.league.duel import Duel
    from arena.league.naming import Naming
    from arena.matches.score import MatchScore
    from arena.matches.work import Terms
    from arena.records.recording import recording
    from arena.report.match import match_json, note_forfeits, say_match
    from arena.report.progress import games_progress
    from arena.report.terminal import note, say_json

    naming = Naming(options.league_folder(context), sandbox, build_args or (), listen)
    clock = options.chosen_clock(move_ms, reserve_ms, no_clock)
    terms = Terms(options.chosen_rules(rules, target, max_hands), clock, naming.sandbox, tables)
    duel = Duel.between(naming, a, b, partner, terms, seed)
    boards, score = boards or DEFAULT_BOARDS, MatchScore()
    with recording(record) as write, closing(duel.play(boards, jobs)) as played:
        if seed is None:
            note(f"To repeat these deals: --seed {duel.seed}")
        with games_progress(2 * boards, animate=not duel.is_attached) as advance:
            for board in played:
                score.add(board)
                write(board)
                advance(2)
    note_forfeits(score.forfeits)
    if format_ == "json":
        say_json(match_json(duel.bots, duel.partner, duel.seed, terms.rules, score))
    else:
        say_match(duel.bots, score)
