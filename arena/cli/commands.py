"""The list of commands. A command's module is imported only when that command is chosen.

Importing SQLModel takes most of a second, and `--help`, `match` and `games --record` do not need it.
"""

import inspect
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

# Each command's module under `arena.cli`, and the first line of its help. Its docstring is the rest.
COMMANDS = {
    "new-bot": ("authoring", "Write a starter bot that already plays."),
    "check": ("authoring", "Put a bot through every kind of turn."),
    "match": ("matches", "Play A with A against B with B."),
    "compare": ("matches", "Play until it is clear whether NEW is better than OLD."),
    "tournament": ("tournament", "Play every two of several bots, and rank them."),
    "tune": ("tune", "Find good values of a bot's numeric options, by play."),
    "play": ("play.command", "Play a game yourself, in the terminal or in a browser."),
    "report": ("reports", "Show how a bot bids, plays and fares, beside the others."),
    "logs": ("reports", "Show a bot's faults and output, to send to its author."),
    "games": ("games", "List games, to find one to replay."),
    "replay": ("games", "Show a game trick by trick, or put one of its turns to a bot."),
    "review": ("review", "Find the moves that lost the most, in one game or in many of a bot's."),
    "init": ("league.seasons", "Start a league, with a commented league.toml."),
    "submit": ("league.entries", "Check a bot, then enter it as that name's next version."),
    "bots": ("league.entries", "List the league's entries and their versions."),
    "run-league": ("league.running", "Play what is missing, rate it and publish the standings."),
    "cancel-round": ("league.running", "Forget a round that has not closed. Its games are kept."),
    "leaderboard": ("league.running", "Show the standings."),
    "export": ("league.running", "Write every game to standard output, as JSON Lines."),
    "void": ("league.running", "Have the next run play again the games that a bot forfeited."),
    "reveal": ("league.seasons", "Publish the secret, and close the league for good."),
    "verify": ("league.seasons", "Check a league's deals, games and table."),
    "roster": ("league.course", "Read the entrants from a file, or list them."),
    "extend": ("league.course", "Give some entrants, or all, a later deadline."),
    "grades": ("league.course", "Print each entrant's submission, rank and win rates."),
    "feedback": ("league.course", "Write a private folder of results for each entrant."),
    "retire": ("league.course", "Take bots out of play and out of the ratings."),
    "reinstate": ("league.course", "Bring back retired or disqualified bots."),
    "serve": ("serving", "Run the league as a website that plays by itself."),
    "invite": ("serving", "Make or reset an account, and print its link and its token."),
    "login": ("serving", "Save your token for `submit --to`."),
    "backup": ("serving", "Copy the league, even while it is served or played."),
    "doctor": ("machine", "Try the sandbox with real containers, and say how to mend it."),
    "prune": ("machine", "Free the files of replaced and retired versions."),
    "base-image": ("machine", "Build the image that Python bots start from."),
}


def load_command(name: str) -> Any:
    from arena.cli.option_groups import with_groups_expanded

    module, summary = COMMANDS[name]
    function = getattr(import_module(f"arena.cli.{module}"), name.replace("-", "_"))
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    help_text = f"{summary}\n\n{inspect.getdoc(function) or ''}".strip()
    alone.command(name, help=help_text)(with_groups_expanded(function))
    return get_command(alone)


class LazyCommands(TyperGroup):
    """Lists every command by its summary, and loads the one that is typed."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, help=summary) for name, (_, summary) in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, arguments = super().resolve_command(ctx, args)
        return name, name and load_command(name), arguments
