"""A bot's faults and output, for its author. A position shows only what the bot itself was shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.league.course.entrants import find_entry
from arena.league.folder import Folder
from arena.league.opening import League
from arena.protocol.turns import TurnWriter
from arena.records.record import GameRecord
from arena.records.replay import replay
from arena.rules.seats import SEATS
from arena.sdk.view import View, read_view
from arena.store.database import Reading
from arena.store.faults import faults_by_kind, forfeits_of
from arena.store.matches import find_matches

FAULTS_OF_A_KIND = 3
"""How many forfeits of each kind are shown, unless more are asked for."""


@dataclass(frozen=True, slots=True)
class BotLogs:
    bot: str
    counts: Mapping[str, int]
    forfeits: Sequence[GameRecord]
    """The first few forfeited games of each kind of fault."""
    output: str


def read_logs(league: League, typed: str, limit: int) -> BotLogs:
    with league.database.reading() as session:
        bot = find_entry(session, typed).label
        return logs_of(session, league.folder, bot, limit)


def logs_of(session: Reading, folder: Folder, bot: str, limit: int = FAULTS_OF_A_KIND) -> BotLogs:
    matches = {match.line_up: match for match in find_matches(session, bot)}
    counts = faults_by_kind(session, bot, matches.values())
    forfeits = [game for kind in counts for game in forfeits_of(session, matches, bot, kind, limit)]
    log = folder.log_file(bot)
    return BotLogs(bot, counts, forfeits, log.read_text("utf-8", "replace") if log.exists() else "")


def view_at_forfeit(game: GameRecord) -> View:
    # A record holds no turn seeds, and the position needs none.
    turn = next(
        TurnWriter(position, lambda _: bytes(64), SEATS).turn()
        for position, move in replay(game)
        if move is None
    )
    return read_view(turn, game.rules)
