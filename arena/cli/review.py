"""Finding the moves that were wrong."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.analysis.game_source import GameSource
from arena.cli import options
from arena.cli.progress import games_progress
from arena.cli.terminal import note, show_either
from arena.execution.cores import all_cores
from arena.league.folder import Folder
from arena.publishing.review_folder import require_review_folder, write_review_folder
from arena.report.json.review import bot_review_json, review_json, worst_games_json
from arena.report.text.review import bot_review_text, review_text
from arena.review.bots import DEFAULT_GAMES, MOST_GAMES, review_bot
from arena.review.games import review_game
from arena.review.verdicts import DEFAULT_SEED
from arena.rules.seats import SEATS
from arena.user_messages.errors import InputError


def review(
    folder: Folder,
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A game's id, from `arena games`.")
    ] = None,
    bot: Annotated[
        str | None,
        typer.Option("--bot", metavar="BOT", help="Review only this bot: in GAME, or else in many games."),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MOST_GAMES, help=f"How many of --bot's games. [default: {DEFAULT_GAMES}]"
        ),
    ] = None,
    record: options.RecordToRead = None,
    page: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Also write a viewer with the mistakes marked."),
    ] = None,
    seed: Annotated[
        str, typer.Option(metavar="S", help="Any text. It fixes the hidden cards that are tried.")
    ] = DEFAULT_SEED,
    jobs: options.Jobs = None,
    format_: options.Format = "table",
) -> None:
    """A move is judged only by what its seat could know. Its loss is a chance of winning the game."""
    if game and games:
        raise InputError("--games is for a review of many games; omit it, or omit GAME")
    if page:
        require_review_folder(page)
    source, jobs = GameSource(folder, record), jobs or all_cores()

    def replay(game_id: str) -> list[str]:
        league = [] if folder.path == Path() else ["-C", str(folder.path)]
        return ["arena", *league, "replay", game_id, *(["--record", str(record)] if record else [])]

    if game is not None:
        played = source.game(game)
        seats = SEATS if bot is None else source.seats_in(played, bot)
        with games_progress(1, verb="reviewed") as progress:
            of_game = review_game(played, seats, seed, jobs, progress.advance)
        show_either(format_, review_json, partial(review_text, replay=replay), of_game)
        shown = [review_json(of_game)]
    elif bot is not None:
        label, sample = source.sample(bot, games or DEFAULT_GAMES)
        if any(each.picked for each in sample):
            note(
                "warning: these games were picked as examples, so the loss a hand is not the bot's usual one."
            )
        with games_progress(len(sample), verb="reviewed") as progress:
            of_bot = review_bot(label, sample, seed, jobs, progress.advance)
        show_either(format_, bot_review_json, partial(bot_review_text, replay=replay), of_bot)
        shown = worst_games_json(of_bot)
    else:
        raise InputError("name a GAME from `arena games`, or a bot with --bot BOT")
    if page:
        note(f"To watch it, open {write_review_folder(page, shown)}")
