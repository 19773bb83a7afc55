"""Commands for someone who is writing a bot."""

from typing import Annotated

import typer

from arena.cli import options

commands = typer.Typer()


@commands.command()
def check(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    move_ms: options.MoveMs = None,
    reserve_ms: options.ReserveMs = None,
    no_clock: options.NoClock = False,
    sandbox: options.InSandbox = False,
    build_args: options.BuildArgs = None,
    listen: options.Listen = options.LOOPBACK,
    format_: options.Format = "table",
) -> None:
    """Put a bot through every kind of turn.

    In a league's folder, it uses that league's clock and limits, as `submit` does.
    """
    from dataclasses import replace

    from arena.bots.sources.resolver import Naming
    from arena.cli.terminal import say_json
    from arena.matches.check import check_bot
    from arena.report.text.check import check_json, say_check

    folder = options.league_folder(context)
    _, settings = folder.read_settings({"clock.move_ms": move_ms, "clock.reserve_ms": reserve_ms})
    label, program = Naming(folder, sandbox, build_args or (), listen).resolve(bot)
    clock = replace(settings.clock.resolved(), running=not no_clock)
    report = check_bot(program, settings.rules.to_check(), clock, settings.sandbox)
    if format_ == "json":
        say_json(check_json(label, report))
    else:
        say_check(label, report)
    if report.problem:
        raise typer.Exit(1)


@commands.command()
def base_image() -> None:
    """Build the image that Python bots start from."""
    from arena.bots.sandbox.engine import find_engine
    from arena.bots.sandbox.image_build import build_python_base

    print(f"Built. Begin your Dockerfile with: FROM {build_python_base(find_engine())}")
