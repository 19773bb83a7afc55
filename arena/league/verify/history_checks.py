"""Do the standings' entries, history and secret agree with each other, and with the database?"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from arena.documents.standings import PublishedStandings
from arena.league.schedule.pairing import Ladder, pairing_of
from arena.league.verify.void_checks import void_contradictions
from arena.records.label import Label
from arena.records.line_up import LineUp
from arena.rules.deals import secret_hash


def contradictions(claims: PublishedStandings) -> Iterator[str]:
    """What the standings say that other parts of them deny. Each completes "the file gives ..."."""
    if claims.secret and secret_hash(bytes.fromhex(claims.secret)) != claims.secret_hash:
        yield "a secret whose hash is not its secret_hash"
    yield from _contradictions_in_matches(claims)
    yield from _contradictions_in_entries(claims)
    yield from _contradictions_in_history(claims)
    yield from void_contradictions(claims)


def differences_from_stored(
    claims: PublishedStandings, stored: PublishedStandings, where: str = "the database"
) -> Iterator[str]:
    """Where standings differ from `stored` ones, which may have gained entries and events since."""
    if claims.round != stored.round:
        yield f"the round {claims.round}, and not {stored.round}"
    if claims.matches and claims.clock != stored.clock:
        yield f"another clock than {where}"
    entries = {entry.bot: entry for entry in stored.entries}
    for entry in claims.entries:
        for key in ("digest", "deal_digest", "kind"):
            if entry.bot not in entries or getattr(entry, key) != getattr(entries[entry.bot], key):
                yield f"{entry.bot} another {key} than {where}"
    if (claims.waves or []) != (stored.waves or [])[: len(claims.waves or [])] and claims.matches:
        yield f"other waves than {where}"
    if claims.history != stored.history[: len(claims.history)]:
        yield f"another history than {where}"


def _contradictions_in_matches(claims: PublishedStandings) -> Iterator[str]:
    entered = {entry.bot for entry in claims.entries}
    for match in claims.matches:
        line_up = LineUp.parse(match.line_up)
        if match.id != line_up.id:
            yield f"{line_up} the id {match.id}, and its games have {line_up.id}"
        entered.update(unknown := [bot for bot in line_up.bots if bot not in entered])
        yield from (f"{bot} games, and no place in its entries" for bot in unknown)
    for text, count in Counter(match.line_up for match in claims.matches).items():
        if count > 1:
            yield f"{text} more than once in its matches"


def _contradictions_in_entries(claims: PublishedStandings) -> Iterator[str]:
    true = _statuses_by_history(claims)
    for entry in claims.entries:
        if entry.bot != str(Label(entry.name, entry.version)):
            yield f"{entry.bot} the name {entry.name} and the version {entry.version} in its entries"
        if (status := true.pop(entry.bot, None)) is None:
            yield f"{entry.bot} in its entries more often than its history does"
        elif entry.status not in (_statuses_in_a_round(claims) if claims.round else [status]):
            yield f"{entry.bot} the status {entry.status}, which its history does not"
    # A round lists only the versions that played in it.
    if not claims.round:
        yield from (f"{bot} in its history, and not in its entries" for bot in true)


def _statuses_in_a_round(claims: PublishedStandings) -> list[str]:
    return ["playing", "left"] if claims.pairing == "ladder" else ["playing"]


def _statuses_by_history(claims: PublishedStandings) -> dict[str, str]:
    statuses: dict[str, str] = {}
    newest: dict[str, str] = {}
    for event in claims.history:
        if event.kind in ("submit", "retire", "reinstate"):
            name = Label.parse(event.subject).name
            if name in newest:
                statuses[newest[name]] = "replaced"
            newest[name] = event.subject
            statuses[event.subject] = "retired" if event.kind == "retire" else "playing"
    return statuses


def _contradictions_in_history(claims: PublishedStandings) -> Iterator[str]:
    last = {event.kind: event.subject for event in claims.history}
    if last.get("boards", str(claims.boards)) != str(claims.boards):
        yield f"boards {claims.boards}, and its history gives {last['boards']}"
    if claims.matches and (last.get("schedule") == Ladder.description) != (claims.pairing == "ladder"):
        yield f"the pairing {claims.pairing}, which its history does not"
    if claims.round and (last.get("round"), last.get("schedule")) != (
        claims.round,
        pairing_of(claims).description,
    ):
        yield f"the round {claims.round} another name or schedule than its history does"
    counts = [0, *(event.games_before for event in claims.history)]
    if not claims.round:
        counts.append(sum(each.games for each in claims.hashes().values()))
    if any(earlier > later for earlier, later in pairwise(counts)):
        yield "a games_before in its history that falls, or is more than its matches hold"
