"""Starting a league, closing it and checking it."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.actions import seasons
from arena.cli import options
from arena.cli.progress import replay_progress
from arena.cli.rule_options import RuleOptions
from arena.cli.terminal import note, say, show, show_document, show_either
from arena.documents.organising import RevealDocument
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.league.times import read_time
from arena.league.verify.verification import verify_export, verify_league
from arena.report.json.organising import verification_json
from arena.report.text.league.verify import reveal_text, verification_text
from arena.user_messages.errors import InputError


def init(
    folder: Folder,
    rule_options: RuleOptions,
    partnerships: options.Partnerships = None,
    pairing: Annotated[
        Literal["round-robin", "ladder"] | None,
        typer.Option(help="Who meets whom. A ladder suits a large field. [default: round-robin]"),
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="N", help="The league's name. [default: local]")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A heading for the pages.")] = None,
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 2027-03-01T23:59-05:00. Later work is late.")
    ] = None,
    gauntlet: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Each other entry plays only these. Repeat it for each bot."),
    ] = None,
    no_gauntlet: Annotated[
        bool, typer.Option("--no-gauntlet", help="With --from: the entries play each other.")
    ] = False,
    reference_bots: Annotated[
        bool | None, typer.Option(help="Enter the four reference bots. [default: yes]")
    ] = None,
    earlier: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="DIR", help="Take this league's entries and settings, with a new secret."
        ),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="With --from: take only its N best bots.")
    ] = None,
) -> None:
    if top and earlier is None:
        raise InputError("--top takes the best bots of an earlier league; name it with --from DIR")
    if gauntlet and no_gauntlet:
        raise InputError("give either --gauntlet or --no-gauntlet")
    changes: dict[str, object] = {
        "name": name,
        "title": title,
        "deadline": None if deadline is None else read_time(deadline, "--deadline"),
        "gauntlet": [] if no_gauntlet else gauntlet or None,
        "reference_bots": reference_bots,
        "partnerships": partnerships,
        "pairing": pairing,
    }
    changes |= rule_options.changes()
    if earlier is None:
        init_league(folder, changes)
    else:
        labels = ", ".join(entry.label for entry in seasons.start_from(folder, Folder(earlier), changes, top))
        say(f"Took the settings of {earlier}, and its entries: {labels or 'none'}. The secret is new.")
    say(f"Wrote {folder.settings_file}. Next: `arena submit SOURCE --name NAME`, then `arena run-league`.")


def reveal(
    folder: Folder,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, even if games are missing.")] = False,
    format_: options.Format = "table",
) -> None:
    """It first checks any waiting uploads. An unfinished round must be played or cancelled."""

    def agrees(undone: str) -> bool:
        if yes:
            return True
        note(f"This league is unfinished, with {undone}. Close it for good? [y/N]")
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    can_answer = yes or (sys.stdin.isatty() and sys.stderr.isatty())
    with open_league(folder) as league:
        secret, table = seasons.reveal(league, agrees if can_answer else None)
    revealed = RevealDocument(league=league.settings.name, secret=secret, secret_hash=table.secret_hash)
    show_document(format_, revealed, [secret])  # Alone on standard output, for scripts.
    show(reveal_text(table, league.published))


def verify(
    folder: Folder,
    export: Annotated[
        Path | None, typer.Argument(metavar="[EXPORT]", help="From `arena export`. [default: the database]")
    ] = None,
    secret: Annotated[
        str | None, typer.Option(metavar="S", help="From `arena reveal`. [default: the one in the standings]")
    ] = None,
    standings: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The published leaderboard.json. [default: one found nearby]"),
    ] = None,
    round_name: options.Round = None,
    format_: options.Format = "table",
) -> None:
    """It deals every hand again from the secret, replays every game and makes the table again. It names each
    game that was altered, left out or doubled, and then exits with status 1.
    """
    if export is None:
        verdict = verify_league(folder, secret, standings, replay_progress, round_name)
    else:
        verdict = verify_export(folder, export, secret, standings, replay_progress, round_name)
    show_either(format_, verification_json, verification_text, verdict)
    raise typer.Exit(1 if verdict.problems else 0)
