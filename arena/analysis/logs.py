"""A bot's faults and output, for its author. A position shows only what the bot itself was shown."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from arena.analysis.league_games import stored_game
from arena.league.course.entrants import find_entry
from arena.league.folder import Folder
from arena.league.opening import League
from arena.records.record import GameRecord
from arena.sdk.self_play import recorded_turns
from arena.sdk.view import View
from arena.store.database import Reading
from arena.store.faults import StoredFault, faults_by_kind, faults_of
from arena.store.matches import find_matches

FAULTS_OF_A_KIND = 3
"""How many forfeits of each kind are shown, unless more are asked for."""


_CARDS_AND_NUMBERS = re.compile(
    r"(?:(?:0x[0-9a-f]+|[2-9TJQKA][CDHS]\b|\d+|clubs|diamonds|hearts|spades)\W*)+"
)


@dataclass(frozen=True, slots=True)
class BotLogs:
    bot: str
    counts: Mapping[str, int]
    forfeits: Sequence[GameRecord]
    """A few forfeited games of each kind of fault. Each cause has one before any has a second."""
    causes: Sequence[Sequence[StoredFault]]
    """Every fault, with the others of the same cause. The commonest cause is first."""
    output: str


def read_logs(league: League, typed: str, limit: int) -> BotLogs:
    with league.database.reading() as session:
        bot = find_entry(session, typed).label
        return logs_of(session, league.folder, bot, limit)


def logs_of(session: Reading, folder: Folder, bot: str, limit: int = FAULTS_OF_A_KIND) -> BotLogs:
    counts = faults_by_kind(session, bot, find_matches(session, bot))
    causes = _by_cause(faults_of(session, bot))
    in_turns = list(filter(None, chain.from_iterable(zip_longest(*causes))))
    shown = [each for kind in counts for each in islice((it for it in in_turns if it.kind == kind), limit)]
    forfeits = [forfeited_game(session, each) for each in shown]
    log = folder.log_file(bot)
    return BotLogs(bot, counts, forfeits, causes, log.read_text("utf-8", "replace") if log.exists() else "")


def _by_cause(faults: Sequence[StoredFault]) -> list[list[StoredFault]]:
    """Faults have one cause if their reasons differ only in cards and numbers."""
    causes = defaultdict(list)
    for fault in faults:
        # When a process dies, the reason is only its exit status, and its last line tells more.
        last_line = fault.end_of_output.strip().rpartition("\n")[2] if fault.kind == "crash" else ""
        causes[fault.kind, _CARDS_AND_NUMBERS.sub("", f"{fault.reason} {last_line}")].append(fault)
    return sorted(causes.values(), key=len, reverse=True)


def forfeited_game(session: Reading, fault: StoredFault) -> GameRecord:
    game = stored_game(session, fault.game_id)
    assert game
    return game


def view_at_forfeit(game: GameRecord) -> View:
    return next(view for view, move in recorded_turns(game) if move is None)
