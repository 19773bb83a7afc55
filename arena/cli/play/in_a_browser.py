"""`arena play --web`: serve a table on this machine, and open it."""

import os
import sys
import threading
import webbrowser
from collections.abc import Mapping
from pathlib import Path

from arena.bots.program import Program
from arena.cli.terminal import note, say
from arena.execution.units import Terms
from arena.records.recording import recording
from arena.server.play.lobby import Choice
from arena.server.play.own_lobby import OwnLobby
from arena.server.serving import require_web_packages, serve_own_table


def play_in_a_browser(
    choice: Choice,
    programs: Mapping[str, Program],
    terms: Terms,
    seed: str | None,
    record: Path | None,
    port: int | None,
) -> None:
    require_web_packages("play --web")
    with recording(record) as write:
        serve_own_table(OwnLobby(choice, programs, terms, seed, write), port, _announce)


def _announce(url: str) -> None:
    say(f"Your table is at {url}")
    sys.stdout.flush()
    note("Ctrl-C stops it. Your games are kept, and you can go on with them later.")
    # With no desktop, Python would start a text browser in this terminal.
    has_desktop = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    if sys.stdout.isatty() and has_desktop:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
