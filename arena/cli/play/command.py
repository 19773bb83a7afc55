"""The `play` command: a person plays one game against bots, in the terminal."""

import secrets
from typing import Annotated, Literal

import typer

from arena.cli import options
from arena.cli.play.dialogue import LeftTableError, greet, play_out, say_result
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note, say
from arena.execution.units import Terms
from arena.matches.human_game import seating, sit_down
from arena.records.recording import recording
from arena.rules.seats import SEAT_NAMES

_MAX_TIMER_SECONDS = 3600


def play(
    bot: Annotated[
        str, typer.Argument(metavar="[BOT]", help="It takes the other three seats.")
    ] = "tactician",
    partner: Annotated[
        str | None, typer.Option(metavar="BOT", help="Your partner, if it is another bot.")
    ] = None,
    seat_name: Annotated[
        Literal["north", "east", "south", "west"], typer.Option("--seat", help="Where you sit.")
    ] = "south",
    timer: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=1,
            max=_MAX_TIMER_SECONDS,
            help="Your time for a turn. Then a move is made for you.",
        ),
    ] = None,
    *,
    rule_options: RuleOptions,
    seed: options.Seed = None,
    record: options.Record = None,
    running: options.BotRunning,
    listen: options.Listen = options.LOOPBACK,
) -> None:
    resolver = running.resolver(listen)
    terms = Terms(rule_options.chosen(), running.clock(), resolver.sandbox)
    named = {typed: resolver.resolve(typed) for typed in {bot, partner or bot}}
    seat, deals = SEAT_NAMES.index(seat_name.title()), seed or secrets.token_hex(16)
    line_up = seating(seat, partner=named[partner or bot][0], opponent=named[bot][0])
    try:
        with recording(record) as write:
            greet(seat, line_up, terms.rules)
            with sit_down(seat, line_up, dict(named.values()), terms, deals) as human_game:
                game = play_out(human_game, seat, timer)
            say_result(game, seat)
            write([game])
    except LeftTableError:
        say("You left the game unfinished.")
    if seed is None:
        note(f"To play these deals again: --seed {deals}")
