"""Where each entrant stands: their submission, their bot's place, and its place in each round."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from arena.bots.entry import Entry
from arena.league.opening import League
from arena.league.rounds import round_results
from arena.league.standings import LeagueTable, read_table
from arena.ratings.standings import Standing
from arena.store.database import Reading
from arena.store.entries import newest_entries
from arena.store.roster import Entrant, disqualified_names, entrants
from arena.store.rounds import RoundPlace
from arena.store.server.accounts import all_accounts
from arena.store.submissions import Receipt, all_receipts

Status: TypeAlias = Literal["playing", "refused", "missing", "retired", "disqualified"]


@dataclass(frozen=True, slots=True)
class Grade:
    entrant: Entrant
    status: Status
    entry: Entry | None
    """The newest version of their bot."""
    receipts: Sequence[Receipt]
    """All that they sent, oldest first."""
    counted: Receipt | None
    """The submission that is graded: their newest version's, or if they have none their last."""
    standing: Standing | None
    rounds: Mapping[str, RoundPlace | None]

    @property
    def turned_away(self) -> Receipt | None:
        """Their last submission, if it was refused or is waiting because it was late."""
        return self.receipts[-1] if self.receipts and not self.receipts[-1].version else None


@dataclass(frozen=True, slots=True)
class Grades:
    table: LeagueTable
    rounds: Sequence[str]
    rows: Sequence[Grade]


def current_grades(league: League) -> Grades:
    with league.database.reading() as session:
        return read_grades(session, read_table(session, league.settings))


def read_grades(session: Reading, table: LeagueTable) -> Grades:
    """A grade for everyone on the roster, and for any other account that has sent a bot.

    With no roster, each name that was submitted is an entrant.
    """
    newest, disqualified, rounds = (
        newest_entries(session),
        disqualified_names(session),
        round_results(session),
    )
    standings = {each.bot: each for each in table.standings}
    receipts = defaultdict(list)
    for receipt in all_receipts(session):
        receipts[receipt.name].append(receipt)

    def grade(entrant: Entrant) -> Grade:
        entry, sent = newest.get(entrant.bot), receipts.get(entrant.bot, [])
        dated = [each for each in sent if each.at]
        return Grade(
            entrant=entrant,
            status="disqualified" if entrant.bot in disqualified else _status(entry, sent),
            entry=entry,
            receipts=dated,
            counted=_counted(entry, dated),
            standing=standings.get(entry.label) if entry else None,
            rounds={each.name: each.places.get(entrant.bot) for each in rounds},
        )

    organisers = {
        "",
        *table.settings.gauntlet,
        *(name for name in newest if newest[name].kind == "reference"),
    }
    roster = entrants(session) or [
        Entrant(name, name, "", name) for name in sorted({*newest, *receipts} - organisers)
    ]
    on_roster = {each.bot for each in roster}
    senders = (each.name for each in all_accounts(session) if each.name in receipts)
    roster += [Entrant(name, name, "", name) for name in senders if name not in on_roster]
    return Grades(table, [each.name for each in rounds], list(map(grade, roster)))


def _status(entry: Entry | None, receipts: Sequence[Receipt]) -> Status:
    if entry and not entry.retired:
        return "playing"
    # A final has the receipts of those who did not reach it, and not their entries.
    if entry or any(each.version for each in receipts):
        return "retired"
    return "refused" if receipts else "missing"


def _counted(entry: Entry | None, receipts: Sequence[Receipt]) -> Receipt | None:
    """Sending the same thing again does not make it later, so of equal submissions the earliest counts."""
    entered = [each for each in receipts if each.version]
    if entry or entered:
        same = [each for each in entered if each.version == (entry or entered[-1]).version]
    else:
        same = [
            each for each in receipts if (each.source, each.held) == (receipts[-1].source, receipts[-1].held)
        ]
    return min(same, key=lambda each: (each.late, datetime.fromisoformat(each.at)), default=None)
