"""Checking a league's games and table, from its database or from an export."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from arena.errors import InputError
from arena.league.folder import STANDINGS, Folder
from arena.league.opening import open_league
from arena.league.standings import read_table
from arena.league.verify.game_checks import MAX_PROBLEMS, against_hashes, false_games, gaps
from arena.league.verify.proof import read_proof
from arena.league.verify.published import PublishedStandings, as_published, read_published
from arena.league.verify.replayed_games import Discrepancy, ReplayedGames
from arena.league.verify.standings_checks import check_table, likely_table
from arena.ratings.standings import Standing
from arena.rules.deals import parse_secret, secret_hash
from arena.store.games import unchecked_games_of
from arena.store.league_state import league_state
from arena.store.matches import count_games, stored_matches
from arena.text import counted

Progress: TypeAlias = Callable[[int | None], AbstractContextManager[Callable[[int], None]]]
"""Takes the number of games, if it is known, and gives a function to call as games are replayed."""

_DATABASE = "the database"


@dataclass(frozen=True, slots=True)
class Verification:
    secret_hash: str
    games: int
    hands: int
    checked_against: Sequence[str]
    problems: Sequence[Discrepancy]
    standings: Sequence[Standing]
    """The standings as made again from the games. There are none if any game is at fault."""
    caveats: Sequence[str]
    """What was not checked, or could not be."""


def verify_league(
    folder: Folder, secret: str | None, standings: Path | None, progress: Progress
) -> Verification:
    if not folder.database.exists():
        raise InputError(
            f"there is no league's database in {folder.path.resolve()}; "
            "name its folder with -C DIR, or check an export: `arena verify EXPORT --secret S`"
        )
    given = None if secret is None else parse_secret(secret)
    with open_league(folder) as league:
        # Read first, since a running league may publish games that are newer than our snapshot.
        path = standings or league.published / STANDINGS
        published = {str(path): read_published(path)} if standings or path.exists() else {}
        with league.database.reading() as session:
            replayed = ReplayedGames(given or league_state(session).secret)
            with progress(count_games(session)) as advance:
                for match in stored_matches(session).values():
                    for game in unchecked_games_of(session, match):
                        replayed.examine(game)
                        advance(1)
            stored = as_published(read_table(session, league.settings), read_proof(session, league.settings))
    caveats = [] if published else [f"There is no {path}, so the database was checked only against itself."]
    if published and published[str(path)].matches != stored.matches:
        caveats.append(f"{path} lists other games than the database; `arena run-league` publishes again.")
    return _verdict(replayed, {**published, _DATABASE: stored}, caveats)


def verify_export(
    folder: Folder, export: Path, secret: str | None, standings: Path | None, progress: Progress
) -> Verification:
    given = None if secret is None else parse_secret(secret)
    published = {str(standings): read_published(standings)} if standings else _at_hand(folder, export, given)
    claims = next(iter(published.values()), None)
    replayed = ReplayedGames(given or _known_secret(folder, claims))
    listed = sum(each.games for each in claims.hashes().values()) if claims else None
    with progress(listed) as advance:
        replayed.examine_export(export, advance)
    if not replayed.games and not claims:
        raise InputError(f"{export} holds no games; make it with `arena export > {export}`")
    return _verdict(replayed, published, [] if claims else _caveats_with_no_standings(replayed))


def _verdict(
    replayed: ReplayedGames, claimed: Mapping[str, PublishedStandings], caveats: list[str]
) -> Verification:
    problems = _game_problems(replayed, claimed)
    standings: Sequence[Standing] = []
    if problems:
        caveats.append("The table was not made again, since the games are in doubt.")
    elif not claimed:
        standings = likely_table(replayed)
    else:
        for source, claims in claimed.items():
            standings, differences = check_table(replayed, claims, source)
            problems += differences
        if claims.missing_games:
            caveats.append(f"The league is unfinished: it lacks {counted(claims.missing_games, 'game')}.")
    if len(problems) >= MAX_PROBLEMS:
        caveats.append(f"The search stopped at {MAX_PROBLEMS:,} problems.")
    hashed = secret_hash(replayed.secret)
    return Verification(hashed, replayed.games, replayed.hands, list(claimed), problems, standings, caveats)


def _game_problems(replayed: ReplayedGames, claimed: Mapping[str, PublishedStandings]) -> list[Discrepancy]:
    """Each game's first problem, which explains the rest. A doubled game may have a second."""
    found = chain(
        replayed.problems,
        false_games(replayed, next(iter(claimed.values()), None)),
        *(
            against_hashes(replayed, claims, may_have_grown=_DATABASE in claimed and source != _DATABASE)
            for source, claims in claimed.items()
        ),
        [] if claimed else gaps(replayed),
    )
    problems: dict[object, Discrepancy] = {}
    for problem in islice(found, 3 * MAX_PROBLEMS):
        problems.setdefault((problem.game or problem.message, problem.kind == "doubled"), problem)
    return list(problems.values())[:MAX_PROBLEMS]


def _at_hand(folder: Folder, export: Path, secret: bytes | None) -> dict[str, PublishedStandings]:
    """The standings beside the export or in the folder. Of several, those with this secret's hash."""
    paths = [
        path
        for place in (export.parent, folder.path)
        for path in (*place.glob(STANDINGS), *sorted(place.glob(f"leaderboards/*/{STANDINGS}")))
    ]
    found = {str(path): read_published(path) for path in {path.resolve(): path for path in paths}.values()}
    if len(found) > 1 and secret:
        found = {
            path: each for path, each in found.items() if each.secret_hash == secret_hash(secret)
        } or found
    if not found:
        return {}
    path, claims = next(iter(found.items()))
    if any(other.matches != claims.matches for other in found.values()):
        raise InputError(f"there are several standings here ({', '.join(found)}); choose with --standings")
    return {path: claims}


def _known_secret(folder: Folder, claims: PublishedStandings | None) -> bytes:
    if claims and claims.secret:
        return bytes.fromhex(claims.secret)
    if not folder.database.exists():
        raise InputError("give the league's secret with --secret; its organiser gets it from `arena reveal`")
    with open_league(folder) as league, league.database.reading() as session:
        return league_state(session).secret


def _caveats_with_no_standings(replayed: ReplayedGames) -> list[str]:
    caveats = [
        f"No {STANDINGS} was found; name it with --standings. Without it, a game that was changed into "
        "another legal one cannot be seen, nor can the loss of a match or of its last boards.",
        "Any table here rates each name's newest version: an export does not say who has retired.",
    ]
    boards = {line_up: max(games) // 2 + 1 for line_up, games in replayed.matches.items()}
    most = max(boards.values())
    if short := [line_up for line_up, count in boards.items() if count < most]:
        others = (
            f", and {counted(len(short) - 1, 'other match', 'other matches')} fewer too" if short[1:] else ""
        )
        caveats.append(
            f"{short[0]} has {boards[short[0]]:,} of {most:,} boards{others}: "
            "a bot was replaced or retired, or games were left out."
        )
    return caveats
