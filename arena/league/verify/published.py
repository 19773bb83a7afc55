"""Reading published standings, which anyone may have written."""

from pathlib import Path

from pydantic import ValidationError

from arena.documents.standings import PublishedStandings
from arena.files.config_file import read_text
from arena.league.schedule.pairing import Pairing, Schedule, pairing_of
from arena.records.line_up import LineUp
from arena.store.waves import Meeting, Wave
from arena.user_messages.errors import InputError

MAX_STANDINGS_BYTES = 256 * 2**20
MAX_BOTS = 2000


def read_published(path: Path) -> PublishedStandings:
    try:
        claims = PublishedStandings.model_validate_json(read_text(path, MAX_STANDINGS_BYTES))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        if key == "format_version":
            raise InputError(f"{path} has another format_version; upgrade spades-arena") from None
        where = f"'{key}': " if key else ""
        raise InputError(
            f"{path} is not a league's published standings ({where}{problem['msg']}); "
            "name its leaderboards/NAME/leaderboard.json with --standings"
        ) from None
    for key in ("standings", "teams", "gauntlet"):
        if len(getattr(claims, key)) > MAX_BOTS:
            raise InputError(f"{path} has too many items in '{key}'; verify takes at most {MAX_BOTS:,}")
    return claims


def claimed_pairing(claims: PublishedStandings) -> Pairing:
    waves = []
    for wave in claims.waves or ():
        sides = ((LineUp.parse(each.line_up), each.boards) for each in wave.matches)
        meetings = [Meeting(a[0], b[0], boards) for (a, b), boards in sides]
        waves.append(Wave(wave.number, wave.boards_each, [meetings], {}))
    return pairing_of(claims, waves)


def claimed_schedule(claims: PublishedStandings) -> Schedule:
    return claimed_pairing(claims).schedule([row.bot for row in claims.standings], claims.boards)
