"""The `play` command: a person plays one game against bots, in the terminal or in a browser."""

import secrets
from functools import partial
from typing import Annotated, Literal

import typer

from arena.cli import options
from arena.cli.play.dialogue import LeftTableError, ask_for_a_move, greet, say_result
from arena.cli.play.keyboard import Keyboard
from arena.cli.play.screen import Screen
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note, say
from arena.execution.units import Terms
from arena.matches.human_game import play_with_a_person, seating
from arena.records.recording import recording
from arena.rules.seats import SEAT_NAMES
from arena.user_messages.errors import InputError

_MAX_TIMER_SECONDS = 3600


def play(
    bot: Annotated[
        str | None,
        typer.Argument(
            metavar="[BOT]",
            help="It takes the other three seats. With --web, the default is learner. [default: tactician]",
        ),
    ] = None,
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
    web: Annotated[bool, typer.Option("--web", help="Play in your browser.")] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="For --web. [default: 8001, or any that is free]"),
    ] = None,
    *,
    rule_options: RuleOptions,
    seed: options.Seed = None,
    record: options.Record = None,
    running: options.BotRunning,
    listen: options.Listen = options.LOOPBACK,
) -> None:
    if web and timer:
        raise InputError("--timer is for the terminal; leave out --timer, or --web")
    if port is not None and not web:
        raise InputError("--port is for the browser; add --web")
    if bot is None:
        bot = "learner" if web else "tactician"
    resolver = running.resolver(listen)
    terms = Terms(rule_options.chosen(), running.clock(), resolver.sandbox)
    named = {typed: resolver.resolve(typed) for typed in {bot, partner or bot}}
    seat, deals = SEAT_NAMES.index(seat_name.title()), seed or secrets.token_hex(16)
    partner_label, opponent_label, programs = named[partner or bot][0], named[bot][0], dict(named.values())
    if web:
        from arena.cli.play.in_a_browser import play_in_a_browser  # The server is slow to import.
        from arena.server.play.lobby import Choice

        choice = Choice(partner_label, opponent_label, terms.rules, seat)
        play_in_a_browser(choice, programs, terms, seed, record, port)
        return
    line_up = seating(seat, partner_label, opponent_label)
    try:
        with recording(record) as write:
            greet(seat, line_up, terms.rules)
            ask = partial(ask_for_a_move, screen := Screen(seat), Keyboard(), timer)
            game = play_with_a_person(seat, line_up, programs, terms, deals, screen.tell, ask)
            say_result(game, seat)
            write([game])
    except LeftTableError:
        say("You left the game unfinished.")
    if seed is None:
        note(f"To play these deals again: --seed {deals}")
