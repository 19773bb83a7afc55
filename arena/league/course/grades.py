"""Where each entrant stands: their submission, their bot's place, and its place in each round."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from arena.bots.entry import Entry
from arena.league.course.entrants import newest_entry_of
from arena.league.course.latest_submission import latest_receipt
from arena.league.opening import League
from arena.league.rounds import round_results
from arena.league.standings import LeagueTable, read_table
from arena.ratings.standings import Standing
from arena.store.database import Reading
from arena.store.entrants import Entrant, all_entrants
from arena.store.entries import newest_entries
from arena.store.roster import Person, current_roster
from arena.store.rounds import RoundPlace
from arena.store.server.accounts import all_accounts
from arena.store.submissions import Receipt, all_receipts

Status: TypeAlias = Literal["playing", "refused", "missing", "retired", "disqualified"]


@dataclass(frozen=True, slots=True)
class Grade:
    person: Person
    status: Status
    entry: Entry | None
    """The newest version of their bot."""
    receipts: Sequence[Receipt]
    """All that they sent, in the order in which it was loaded."""
    counted: Receipt | None
    """The submission that is graded: their newest version's, or if they have none their last."""
    standing: Standing | None
    rounds: Mapping[str, RoundPlace | None]

    @property
    def turned_away(self) -> Receipt | None:
        """Their latest submission, if it was refused or is waiting because it was late."""
        latest = latest_receipt(self.receipts)
        return latest if latest and not latest.version else None


@dataclass(frozen=True, slots=True)
class Grades:
    table: LeagueTable
    rounds: Sequence[str]
    rows: Sequence[Grade]


def current_grades(league: League) -> Grades:
    with league.database.reading() as session:
        return read_grades(session, read_table(session, league.settings))


def read_grades(session: Reading, table: LeagueTable) -> Grades:
    """A grade for each person on the roster, and then for each other entrant that is graded."""
    entrants, newest, rounds = all_entrants(session), newest_entries(session), round_results(session)
    standings = {each.bot: each for each in table.standings}
    receipts = defaultdict(list)
    for receipt in all_receipts(session):
        receipts[receipt.entrant].append(receipt)

    def grade(person: Person) -> Grade:
        entrant, sent = entrants[person.entrant], receipts.get(person.entrant, [])
        entry, dated = newest_entry_of(entrant, newest), [each for each in sent if each.at]
        return Grade(
            person=person,
            status=_status(entrant, entry, sent),
            entry=entry,
            receipts=dated,
            counted=_counted(entry, dated),
            standing=standings.get(entry.label) if entry else None,
            rounds={each.name: _place_of(entrant, each.places) for each in rounds},
        )

    roster, with_accounts = current_roster(session), {each.entrant.key for each in all_accounts(session)}
    has_roster = any(each.known_from == "roster" for each in roster)
    listed = {each.entrant for each in roster}
    organisers = {*table.settings.gauntlet, *(name for name in newest if newest[name].kind == "reference")}
    # With a roster, an entrant who is not on it is graded only if they have an account.
    others = [
        Person(each.bot, each.bot, "", each.bot, key)
        for key, each in entrants.items()
        if key not in listed and each.bot not in organisers and (key in with_accounts or not has_roster)
        if key in receipts or newest_entry_of(each, newest)
    ]
    people = [*roster, *sorted(others, key=lambda each: each.bot)]
    return Grades(table, [each.name for each in rounds], list(map(grade, people)))


def _status(entrant: Entrant, entry: Entry | None, receipts: Sequence[Receipt]) -> Status:
    if entrant.is_disqualified:
        return "disqualified"
    if entry and not entry.retired:
        return "playing"
    # A final has the receipts of those who did not reach it, and not their entries.
    if entry or any(each.version for each in receipts):
        return "retired"
    return "refused" if receipts else "missing"


def _place_of(entrant: Entrant, places_by_name: Mapping[str, RoundPlace]) -> RoundPlace | None:
    return next((places_by_name[name] for name in reversed(entrant.names) if name in places_by_name), None)


def _counted(entry: Entry | None, receipts: Sequence[Receipt]) -> Receipt | None:
    """The submission that is graded. Sending the same bot again does not make it later."""
    if graded := entry or next((each for each in reversed(receipts) if each.version), None):
        same = [each for each in receipts if (each.name, each.version) == (graded.name, graded.version)]
    else:
        last = latest_receipt(receipts)
        same = [
            each
            for each in receipts
            if last and (each.source, each.late_entry) == (last.source, last.late_entry)
        ]
    return min(same, key=lambda each: (each.late, each.time), default=None)
