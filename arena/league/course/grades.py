"""Where each entrant stands: their submission, their bot's place, and its place in each round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.bots.entry import Entry
from arena.league.course.entrant_states import State, Status, read_states
from arena.league.course.latest_submission import latest_receipt
from arena.league.opening import League
from arena.league.rounds import ClosedRound, closed_rounds
from arena.league.standings import LeagueTable, read_table
from arena.ratings.standings import Standing
from arena.store.database import Reading
from arena.store.entrants import Entrant, all_entrants
from arena.store.roster import Person, current_roster
from arena.store.rounds import RoundPlace
from arena.store.server.accounts import all_accounts
from arena.store.submissions import Receipt


@dataclass(frozen=True, slots=True)
class Grade:
    person: Person
    status: Status
    state: State
    entry: Entry | None
    """The newest version of their bot."""
    receipts: Sequence[Receipt]
    """All that they sent, in the order in which it was loaded."""
    counted: Receipt | None
    """The submission that is graded: their newest version's, or if they have none their last."""
    standing: Standing | None
    rounds: Mapping[str, RoundPlace | None]

    def win_rate(self, round_name: str | None = None) -> float | None:
        """Their win rate now or in a closed round, or `None` if their bot has no games there."""
        if round_name:
            return place.win_rate if (place := self.rounds[round_name]) and place.games else None
        return self.standing.win_rate if self.standing and self.standing.outcomes.games else None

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
    entrants, states, rounds = all_entrants(session), read_states(session), closed_rounds(session)
    standings, newest = {each.bot: each for each in table.standings}, states.newest_by_name
    accounts = {(each.entrant.key, each.person): each for each in all_accounts(session)}

    def grade(person: Person) -> Grade:
        entrant = entrants[person.entrant]
        entry, dated = states.entry_of(entrant), [each for each in states.receipts_of(entrant) if each.at]
        account = accounts.get((entrant.key, person.id)) or accounts.get((entrant.key, None))
        return Grade(
            person=person,
            status=states.status_of(entrant),
            state=states.state_of(entrant, account),
            entry=entry,
            receipts=dated,
            counted=_counted(entry, dated),
            standing=standings.get(entry.label) if entry else None,
            rounds={each.name: each.places.get(bot_in_round(each, entrant, person)) for each in rounds},
        )

    roster, with_accounts = current_roster(session), {key for key, _ in accounts}
    has_roster = any(each.known_from == "roster" for each in roster)
    listed = {each.entrant for each in roster}
    organisers = {*table.settings.gauntlet, *(name for name in newest if newest[name].kind == "reference")}
    # With a roster, an entrant who never was on it is graded only if they have an account.
    others = [
        Person(each.bot, each.bot, "", each.bot, key)
        for key, each in entrants.items()
        if key not in listed and key not in states.dropped_keys and each.bot not in organisers
        if (key in with_accounts or not has_roster) and (states.receipts_of(each) or states.entry_of(each))
    ]
    people = [*roster, *sorted(others, key=lambda each: each.bot)]
    return Grades(table, [each.name for each in rounds], list(map(grade, people)))


def bot_in_round(closed: ClosedRound, entrant: Entrant, person: Person) -> str:
    """The name of the bot that played a closed round for this person. It is empty if none did."""
    played = (name for name in reversed(entrant.names) if name in closed.places)
    return person.earlier_bots.get(closed.name, next(played, ""))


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
