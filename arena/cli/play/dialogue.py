"""A person's game in the terminal, from the greeting to the result."""

from time import monotonic

from arena.cli.play.keyboard import Keyboard
from arena.cli.play.screen import Screen
from arena.cli.play.typed_moves import MistypedError, move_when_time_is_up, prompt, typed_move
from arena.cli.terminal import say
from arena.records.line_up import LineUp
from arena.records.record import GameRecord
from arena.report.rule_words import house_rules_sentence
from arena.report.text.blocks import indented
from arena.rules.cards import spelled
from arena.rules.ruleset import Rules
from arena.rules.seats import SEAT_NAMES, left_of, partner_of, partnership_of
from arena.sdk.bot import Move
from arena.sdk.view import View
from arena.user_messages.text import counted, one_line


class LeftTableError(Exception):
    """The person quit, or their input ended."""


def greet(seat: int, line_up: LineUp, rules: Rules) -> None:
    players, partner = line_up.players(0), partner_of(seat)
    say(
        f"You are {SEAT_NAMES[seat]}. Your partner is {players[partner]}, as {SEAT_NAMES[partner]}.\n"
        f"You face {players[left_of(seat)]}, in a game to {rules.target:,} points "
        f"or {counted(rules.max_hands, 'hand')}."
    )
    if house_rules := house_rules_sentence(rules):
        say(house_rules)
    say("Type a card as AS, 7d or 10h. Type quit to leave.")


def say_result(game: GameRecord, seat: int) -> None:
    us = partnership_of(seat)
    if fault := game.fault:
        if fault.output.strip():
            say(f"\nThe last output of {game.players[fault.seat]}:\n{indented(fault.output)}")
        say(f"\n{SEAT_NAMES[fault.seat]} ({game.players[fault.seat]}) forfeits: it {one_line(fault.reason)}.")
    scores = game.hands[-1].scores
    outcome = "It is a draw" if game.winner is None else "You win" if game.winner == us else "You lose"
    how = (
        "by forfeit"
        if fault
        else f"{scores[us]} to {scores[1 - us]}, after {counted(game.hands_played, 'hand')}"
    )
    say(f"\n{outcome}, {how}.")


def ask_for_a_move(screen: Screen, keyboard: Keyboard, timer: int | None, view: View) -> Move:
    screen.show(view)
    deadline = None if timer is None else monotonic() + timer
    try:
        while (text := keyboard.ask(prompt(view), deadline)) is not None:
            if text.lower() in ("quit", "exit"):
                raise LeftTableError
            try:
                return typed_move(view, text)
            except MistypedError as error:
                say(str(error))
    except EOFError:
        raise LeftTableError from None
    move = move_when_time_is_up(view)
    chosen = "no" if move is False else str(move) if isinstance(move, int) else spelled(move) or "none"
    say(f"Time is up, so the arena answers for you: {chosen}.")
    return move
