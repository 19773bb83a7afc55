"""Finding games, and stepping through them."""

from functools import partial
from typing import Annotated, Literal

import typer

from arena.analysis.game_filter import GameFilter, first_games
from arena.analysis.game_source import GameSource
from arena.analysis.partings import diff_games
from arena.analysis.steps import steps_of
from arena.cli import options
from arena.cli.terminal import say_json, show, show_document, show_either
from arena.documents.games import GameList
from arena.league.folder import Folder
from arena.matches.recorded_turn import RecordedTurn
from arena.records.record import FaultKind
from arena.report.json.games import answer_json, listed_game_json, replay_json, turn_json
from arena.report.text.games import game_list_text, game_row
from arena.report.text.replay import answer_text, diff_text, replay_text, seed_warning, turn_text
from arena.rules.deals import parse_secret
from arena.user_messages.errors import InputError

_ROWS_SHOWN = 50


def games(
    folder: Folder,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="BOT", help="Games that this bot played.")
    ] = None,
    opponent: Annotated[str | None, typer.Option(metavar="BOT", help="Against this bot.")] = None,
    partner: Annotated[str | None, typer.Option(metavar="BOT", help="With this partner.")] = None,
    result: Annotated[Literal["win", "draw", "loss"] | None, typer.Option(help="With this result.")] = None,
    fault: Annotated[bool, typer.Option("--fault", help="That it forfeited.")] = False,
    fault_kind: Annotated[FaultKind | None, typer.Option(help="That it forfeited in this way.")] = None,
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
    record: options.RecordToRead = None,
    format_: options.Format = "table",
) -> None:
    """Every filter is about the same seat: --bot's, or else any one."""
    wanted = GameFilter(bot, opponent, partner, result, fault, fault_kind, failed_nil)
    if result in ("win", "loss") and not wanted.named:
        raise InputError(f"--result {result} needs a side to see it from; add --bot BOT")
    if limit is None and format_ == "table":
        limit = _ROWS_SHOWN
    found = GameSource(folder, record).games(wanted)
    if format_ == "json":
        listed, more = first_games(found, limit or None, lambda game: listed_game_json(game, wanted))
        say_json(GameList(games=len(listed), more=more, found=listed))
    else:
        show(game_list_text(*first_games(found, limit or None, lambda game: game_row(game, wanted)), wanted))


def replay(
    folder: Folder,
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game's id, from `arena games`.")],
    record: options.RecordToRead = None,
    hand: Annotated[int | None, typer.Option(metavar="N", min=1, help="Show only this hand.")] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each trick.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show where the board's two games first differ, in each hand.")
    ] = False,
    voided: Annotated[
        bool, typer.Option("--voided", help="Show the voided game that this one was played in place of.")
    ] = False,
    turn: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Show this turn, as its seat saw it.")
    ] = None,
    ask: Annotated[str | None, typer.Option(metavar="BOT", help="Put --turn to this bot.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Set an option of that bot. [default: as in the game]"),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="S", help="A recorded match's seed, which gives --ask the turn's own."),
    ] = None,
    secret: Annotated[
        bytes | None,
        typer.Option(metavar="S", parser=parse_secret, help="The same for an export: its league's secret."),
    ] = None,
    *,
    running: options.BotRunning,
    listen: options.Listen = options.LOOPBACK,
    format_: options.Format = "table",
) -> None:
    if turn is None and ask is not None:
        raise InputError("--ask needs --turn N; replay the game without --ask to see the turns' numbers")
    if option and ask is None:
        raise InputError("--option is for the bot that is asked; add --ask BOT and --turn N")
    if turn is not None and (hand or step):
        raise InputError("--turn counts through the whole game, and shows one turn; omit --hand and --step")
    if diff and (turn or step):
        raise InputError("--diff shows one line for each hand; omit --turn and --step")
    source = GameSource(folder, record)
    played = source.voided_game(game) if voided else source.game(game)
    if diff:
        found = diff_games(played, other := source.other_leg(played), hand)
        show_document(format_, found, diff_text(found, (played, other)))
    elif turn is None:
        show_either(format_, replay_json, partial(replay_text, pausing=step), played, steps_of(played, hand))
    elif ask is None:
        show_either(format_, turn_json, turn_text, RecordedTurn(played, turn, None))
    else:
        asked = RecordedTurn(played, turn, source.board_of(played, seed, secret))
        settings, clock = running.league_settings()
        resolver = running.resolver(listen)
        label, program = resolver.resolve_as_in_game(ask, asked.bot, option or ())
        answer = asked.ask(program, clock, settings.sandbox)
        show(seed_warning(asked))
        show_either(format_, answer_json, answer_text, asked, label, answer)
