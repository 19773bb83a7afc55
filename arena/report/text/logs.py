"""A bot's faults and output, for its author. A position shows only what the bot itself was shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.cli.terminal import indented, say
from arena.league.entries.versions import entry_named
from arena.league.opening import League
from arena.protocol.turns import TurnWriter
from arena.records.record import GameRecord
from arena.records.replay import replay
from arena.report.text.check import describe_position
from arena.rules.seats import SEATS
from arena.sdk.view import read_view
from arena.store.entries import all_entries
from arena.store.fault_counts import faults_by_kind
from arena.store.faults import forfeits_of
from arena.store.matches import stored_matches
from arena.text import counted, one_line


@dataclass(frozen=True, slots=True)
class Logs:
    bot: str
    counts: Mapping[str, int]
    forfeits: Sequence[GameRecord]
    """The first few of each kind."""
    output: str


def read_logs(league: League, typed: str, limit: int) -> Logs:
    with league.database.reading() as session:
        bot = entry_named(all_entries(session), typed).label
        counts = faults_by_kind(session, bot, stored_matches(session).values())
        forfeits = [game for kind in counts for game in forfeits_of(session, bot, kind, limit)]
    log = league.folder.log_file(bot)
    return Logs(bot, counts, forfeits, log.read_text("utf-8", "replace") if log.exists() else "")


def logs_json(logs: Logs) -> dict[str, object]:
    return {
        "bot": logs.bot,
        "faults": sum(logs.counts.values()),
        "faults_by_kind": dict(logs.counts),
        "forfeits": [
            {
                "game": game.id,
                "bot": logs.bot,
                "seat": game.fault.seat,
                "kind": game.fault.kind,
                "reason": game.fault.reason,
                "position": _position(game),
                "output": game.fault.output,
            }
            for game in logs.forfeits
            if game.fault
        ],
        "output": logs.output,
    }


def say_logs(logs: Logs) -> None:
    total = sum(logs.counts.values())
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in logs.counts.items())
    say(f"{logs.bot} has {counted(total, 'fault')}: {kinds}." if total else f"{logs.bot} has no faults.")
    for game in logs.forfeits:
        assert game.fault
        say(f"\n{logs.bot} forfeits game {game.id} ({game.fault.kind}): it {one_line(game.fault.reason)}.")
        say(_position(game))
        if game.fault.output.strip():
            say(f"Its output until then:\n{indented(game.fault.output)}")
    if more := total - len(logs.forfeits):
        say(f"\n{counted(more, 'more fault')} not shown. A larger --limit shows more of each kind.")
    if logs.output.strip():
        say(f"\nThe end of its latest output:\n{indented(logs.output)}")
    elif not total:
        say("It has printed nothing.")


def _position(game: GameRecord) -> str:
    # A record holds no turn seeds, and the position needs none.
    turn = next(
        TurnWriter(position, lambda _: bytes(64), SEATS).turn()
        for position, move in replay(game)
        if move is None
    )
    return describe_position(read_view(turn, game.rules))
