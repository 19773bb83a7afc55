"""Serving a league, and reaching one that is served."""

import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from arena.actions.backup import back_up
from arena.cli import options
from arena.cli.terminal import note, say, say_json, show_document
from arena.documents.organising import BackupDocument
from arena.documents.server import InviteDocument, LoginDocument, NotSentDocument, SentDocument
from arena.execution.cores import all_cores
from arena.league.folder import Folder
from arena.league.opening import League, open_league
from arena.server import accounts, serving
from arena.server.addresses import public_url
from arena.server.client import Client, origin
from arena.store.server.accounts import all_accounts
from arena.user_messages.errors import RejectedError


def serve(
    folder: Folder,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 is any free one.")] = 8000,
    trusted: Annotated[
        bool, typer.Option("--trusted", help="Run uploads with no sandbox. For your own bots, on loopback.")
    ] = False,
    cluster: options.Cluster = None,
    jobs: options.Jobs = None,
    memory_mb: options.MemoryMb = None,
) -> None:
    """Ctrl-C stops it, and loses nothing. The other commands keep working on the same folder."""
    chosen = serving.ServeOptions(host, port, trusted, jobs or all_cores(), memory_mb, cluster)
    serving.serve(folder, chosen, _announce)


def _announce(league: League, url: str) -> None:
    say(f"Serving {league.settings.title or league.settings.name} at {url}")
    sys.stdout.flush()
    with league.database.reading() as session:
        if not any(each.is_organiser for each in all_accounts(session)):
            note("It has no organiser yet. In another terminal, run `arena invite NAME --organiser`.")


def invite(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The bot's name, or an id from the roster.")],
    organiser: Annotated[bool, typer.Option("--organiser", help="Let them run the league too.")] = False,
    format_: options.Format = "table",
) -> None:
    with open_league(folder, create=True) as league:
        made = accounts.invite(league, name, organiser)
        name, link = made.account.name, made.link(public_url(league))
    organiser = made.account.is_organiser
    if format_ == "json":
        say_json(InviteDocument.of(made, name=name, organiser=organiser, link=link))
        return
    say(f"Invited {name} as an {'organiser' if organiser else 'entrant'}. Send these to them alone:")
    say(f"  link   {link}\n  token  {made.token}")
    days = accounts.DAYS_VALID["invitation"]
    say(f"The link is good once, for {days} days. The token is for `arena login`.")
    if made.is_reset:
        say("Their earlier password and token no longer work.")


def login(
    url: Annotated[str, typer.Argument(metavar="URL", help="The server's address.")],
    format_: options.Format = "table",
) -> None:
    """It is asked for, or else read from standard input."""
    asked = f"Your token, from your invitation or from {origin(url)}/me: "
    client = Client(url, (getpass(asked) if sys.stdin.isatty() else sys.stdin.readline(1000)).strip())
    me, path = client.me(), client.save_token()
    text = f"You are {me.name} at {client.url}. The token is saved in {path}."
    show_document(format_, LoginDocument(url=client.url, name=me.name, file=str(path)), [text])


def backup(
    folder: Folder,
    into: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    format_: options.Format = "table",
) -> None:
    """To restore it, use the copy as its folder."""
    with open_league(folder) as league:
        back_up(league, into)
    text = f"Copied the league to {into}. The copy holds its secret, so keep it private."
    show_document(format_, BackupDocument(folder=str(into)), [text])


def submit_to(url: str, source: str, message: str, format_: str) -> bool:
    """Upload a bot, print its verdict, and return whether it was entered."""
    client = Client(url)
    try:
        sent = client.upload(Path(source), message)
    except RejectedError as error:
        if format_ == "json":
            say_json(NotSentDocument(entered=False, id=None, status="refused", bot=None, reason=str(error)))
        raise
    note(f"Uploaded. If you stop waiting, the verdict will be at {client.url}/uploads/{sent.id}")
    verdict = client.verdict(sent, lambda now: note(f"{now.status.capitalize()}..."))
    if format_ == "json":
        say_json(SentDocument.of(verdict, entered=verdict.status == "entered"))
    else:
        if verdict.report.strip():
            say(verdict.report.rstrip())
        if verdict.bot:
            say(f"Entered {verdict.bot}. Watch its rank at {client.url}/me")
        else:
            say(f"Not entered: {verdict.reason}. Any earlier version stays in play.")
    return verdict.status == "entered"
