"""Named rounds: fixing the versions that play one, closing it, and reading it back as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.bots.entry import Entry
from arena.league.course.entrants import find_entry
from arena.league.names import checked_name
from arena.league.opening import League
from arena.league.schedule.pairing import pairing_of
from arena.league.settings import Settings
from arena.league.standings import LeagueTable, current_table, rated, read_table
from arena.ratings.ladder_standings import rank_ladder
from arena.ratings.standings import rank
from arena.records.label import Label
from arena.records.record import GameRecord
from arena.rules.deals import secret_hash
from arena.rules.ruleset import Rules
from arena.store.database import Reading
from arena.store.entrants import entrant_with_name
from arena.store.entries import all_entries, playing_entries
from arena.store.games import undamaged
from arena.store.history import history, note_event, voided_games
from arena.store.league_state import league_state
from arena.store.matches import store_hashes
from arena.store.rounds import ClosedRound as ClosedRound
from arena.store.rounds import (
    RoundPlace,
    StoredRound,
    round_totals,
    store_closing,
    stored_rounds,
    unchecked_round_games,
)
from arena.store.waves import stored_waves
from arena.user_messages.errors import InputError, suggestion

_SCHEDULE_KEYS = {"partnerships", "teams", "gauntlet"}


def is_new_round(session: Reading, name: str) -> bool:
    """Whether this round has yet to begin. It refuses a round that can neither begin nor go on."""
    unfinished = unfinished_round(session)
    if unfinished and unfinished.name == name:
        return False
    _require_free_name(session, name)
    require_no_unfinished_round(session)
    return True


def require_no_unfinished_round(session: Reading) -> None:
    if unfinished := unfinished_round(session):
        raise InputError(f"round {unfinished.name} is still being played; {_ways_out(unfinished)}")


def entries_to_play(session: Reading, name: str | None) -> tuple[dict[str, Entry], list[str]]:
    """The versions that a run of this round, or of no round, plays, by name; and any warnings."""
    playing, unfinished = playing_entries(session), unfinished_round(session)
    if not unfinished:
        return playing, []
    if unfinished.name != name:
        return playing, [f"round {unfinished.name} is unfinished; {_ways_out(unfinished)}"]
    return fixed_entries(session, unfinished), [
        f"{entry.label} was entered after round {name} began, so it plays from the next run on"
        for entry in playing.values()
        if entry.label not in unfinished.bots
    ]


def _ways_out(unfinished: StoredRound) -> str:
    name = unfinished.name
    return f"`arena run-league --round {name}` closes it, and `arena cancel-round {name}` cancels it"


def close_round(league: League, name: str) -> LeagueTable:
    """Store the final standings of a round whose games are all played. Hold `league.running()`."""
    with league.database.reading() as session:
        playing = fixed_entries(session, _round_being_played(session, name))
    with rated(league, playing):
        pass  # Rating a large league takes many seconds, so it is done before the database is locked.
    with league.database.writing() as session:
        unfinished = _round_being_played(session, name)
        table = read_table(session, league.settings, fixed_entries(session, unfinished))
        if table.missing_games or not table.games:
            raise InputError(f"round {name} has games to play; {_ways_out(unfinished)}")
        note_event(session, "round", name)
        store_hashes(session)
        places = (
            RoundPlace(each.bot, each.rank, each.outcomes.games, each.win_rate, *each.skill)
            for each in table.standings
        )
        closed = ClosedRound(
            unfinished.id,
            name,
            bots=sorted(table.entries),
            schedule=league.settings.model_dump(include=_SCHEDULE_KEYS),
            boards=table.boards,
            events=len(history(session)),
            places={table.entries[each.bot].name: each for each in places},
            waves=len(table.waves),
        )
        store_closing(session, closed, table.totals)
    return replace(table, round=name)


def _round_being_played(session: Reading, name: str) -> StoredRound:
    unfinished = unfinished_round(session)
    if not unfinished or unfinished.name != name:
        raise InputError(f"round {name} is not being played; start it with `arena run-league --round {name}`")
    return unfinished


def unfinished_round(session: Reading) -> StoredRound | None:
    return next((each for each in stored_rounds(session) if not isinstance(each, ClosedRound)), None)


def closed_rounds(session: Reading) -> list[ClosedRound]:
    """Every closed round, oldest first. No match is read."""
    return [each for each in stored_rounds(session) if isinstance(each, ClosedRound)]


def closed_round(session: Reading, name: str) -> ClosedRound:
    rounds = {each.name: each for each in stored_rounds(session)}
    if name not in rounds:
        raise InputError(f"there is no round named '{name}'; {suggestion(name, rounds)}")
    if not isinstance(closed := rounds[name], ClosedRound):
        raise InputError(f"round {name} is unfinished; close it with `arena run-league --round {name}`")
    return closed


def round_table(session: Reading, settings: Settings, closed: ClosedRound) -> LeagueTable:
    """The standings as they were when the round closed."""
    league, settings = league_state(session), settings.model_copy(update=closed.schedule)
    skills = {place.bot: place.skill for place in closed.places.values()}
    totals = round_totals(session, closed)
    if settings.is_ladder:
        standings = rank_ladder(skills, totals)
    else:
        standings = rank(skills, totals, pairing_of(settings).unranked(skills))
    return LeagueTable(
        settings=settings,
        rules=Rules(**league.rules),
        secret_hash=secret_hash(league.secret),
        boards=closed.boards,
        standings=standings,
        entries={entry.label: replace(entry, retired=False) for entry in _versions(session, closed)},
        totals=totals,
        rated_games="",
        voided=[each for each in voided_games(session, closed.events) if each.line_up in totals],
        round=closed.name,
        waves=stored_waves(session)[: closed.waves],
    )


def table_of(league: League, round_name: str | None) -> LeagueTable:
    """A closed round's standings, or the league's current standings if `round_name` is `None`."""
    if round_name is None:
        return current_table(league)
    with league.database.reading() as session:
        return round_table(session, league.settings, closed_round(session, round_name))


def round_games(session: Reading, name: str, typed: str | None = None) -> Iterator[GameRecord]:
    """A closed round's games, in the export's order. `typed` keeps only one bot's games."""
    closed, bot = closed_round(session, name), None
    if typed is not None:
        entry, versions = find_entry(session, typed), _versions(session, closed)
        entrant = entrant_with_name(session, entry.name)
        names = () if Label.parse(typed).version else entrant.names if entrant else (entry.name,)
        bot = next((each.label for each in versions if each == entry or each.name in names), None)
        if bot is None:
            raise InputError(
                f"{typed} did not play in round {name}; leave out --round for the games of {entry.label}"
            )
    return undamaged(unchecked_round_games(session, closed, bot))


def _versions(session: Reading, stored: StoredRound) -> Sequence[Entry]:
    labels = set(stored.bots)
    return [entry for entry in all_entries(session) if entry.label in labels]


def fixed_entries(session: Reading, unfinished: StoredRound) -> dict[str, Entry]:
    """A round's versions, by name. A newer version changes nothing, but a retired name leaves the round."""
    playing = playing_entries(session)
    return {entry.name: entry for entry in _versions(session, unfinished) if entry.name in playing}


def _require_free_name(session: Reading, name: str) -> None:
    checked_name(name)
    # A round's name is a folder's too, and some file systems ignore case.
    for each in closed_rounds(session):
        if each.name.lower() == name.lower():
            raise InputError(
                f"round {each.name} is closed, and cannot change; "
                f"see it with `arena leaderboard --round {each.name}`, or give the next round another name"
            )
