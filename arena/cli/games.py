"""Finding games, and stepping through them."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.cli import options
from arena.errors import InputError
from arena.rules.deals import parse_secret

commands = typer.Typer()

_ROWS_SHOWN = 50

_Record = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Look in this file, from --record or `arena export`. [default: the league]"
    ),
]


@commands.command()
def games(
    context: typer.Context,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="BOT", help="Games that this bot played.")
    ] = None,
    opponent: Annotated[str | None, typer.Option(metavar="BOT", help="Against this bot.")] = None,
    partner: Annotated[str | None, typer.Option(metavar="BOT", help="With this partner.")] = None,
    result: Annotated[Literal["win", "draw", "loss"] | None, typer.Option(help="With this result.")] = None,
    fault: Annotated[bool, typer.Option("--fault", help="That it forfeited.")] = False,
    fault_kind: Annotated[
        Literal["illegal", "timeout", "crash", "protocol", "no-start"] | None,
        typer.Option(help="That it forfeited in this way."),
    ] = None,
    failed_nil: Annotated[
        bool, typer.Option("--failed-nil", help="In which it bid nil and took a trick.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=2**31,
            help=f"The most to list; 0 is all. [default: {_ROWS_SHOWN}; all in JSON]",
        ),
    ] = None,
    record: _Record = None,
    format_: options.Format = "table",
) -> None:
    """List games, to find one to replay.

    Every filter is about the same seat: --bot's, or else any one.
    """
    from arena.analysis.game_filter import GameFilter
    from arena.analysis.game_search import GameSource
    from arena.report.text.games import report_games

    wanted = GameFilter(bot, opponent, partner, result, fault, fault_kind, failed_nil)
    if limit is None and format_ == "table":
        limit = _ROWS_SHOWN
    found = GameSource(options.league_folder(context), record).games(wanted)
    report_games(found, wanted, limit or None, as_json=format_ == "json")


@commands.command()
def replay(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game's id, from `arena games`.")],
    record: _Record = None,
    hand: Annotated[int | None, typer.Option(metavar="N", min=1, help="Show only this hand.")] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each trick.")] = False,
    turn: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Show this turn, as its seat saw it.")
    ] = None,
    ask: Annotated[str | None, typer.Option(metavar="BOT", help="Put --turn to this bot.")] = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="S", help="A recorded match's seed, which gives --ask the turn's own."),
    ] = None,
    secret: Annotated[
        bytes | None,
        typer.Option(metavar="S", parser=parse_secret, help="The same for an export: its league's secret."),
    ] = None,
    move_ms: options.MoveMs = None,
    reserve_ms: options.ReserveMs = None,
    no_clock: options.NoClock = False,
    sandbox: options.InSandbox = False,
    build_args: options.BuildArgs = None,
    listen: options.Listen = options.LOOPBACK,
    format_: options.Format = "table",
) -> None:
    """Show a game trick by trick, or put one of its turns to a bot."""
    from dataclasses import replace

    from arena.analysis.game_search import GameSource
    from arena.bots.sources.resolver import Naming
    from arena.matches.recorded_turn import RecordedTurn
    from arena.report.text.recorded_turn import report_answer, report_turn
    from arena.report.text.replay import report_replay

    folder, as_json = options.league_folder(context), format_ == "json"
    source = GameSource(folder, record)
    if turn is None:
        if ask is not None:
            raise InputError("--ask needs --turn N; replay the game without --ask to see the turns' numbers")
        report_replay(source.game(game), hand, step, as_json)
    elif hand or step:
        raise InputError("--turn counts through the whole game, and shows one turn; omit --hand and --step")
    elif ask is None:
        report_turn(RecordedTurn(source.game(game), turn, None), as_json)
    else:
        played = source.game(game)
        asked = RecordedTurn(played, turn, source.board_of(played, seed, secret))
        _, settings = folder.read_settings({"clock.move_ms": move_ms, "clock.reserve_ms": reserve_ms})
        label, program = Naming(folder, sandbox, build_args or (), listen).resolve(ask)
        clock = replace(settings.clock.resolved(), running=not no_clock)
        report_answer(asked, label, asked.ask(program, clock, settings.sandbox), as_json)
