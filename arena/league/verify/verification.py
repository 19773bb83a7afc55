"""Checking a league's games and table, from its database or from an export."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from arena.documents.standings import Discrepancy, PublishedStandings
from arena.league.folder import ROUNDS, STANDINGS, Folder
from arena.league.opening import League, open_league
from arena.league.rounds import closed_round, closed_rounds, round_table
from arena.league.standings import read_table
from arena.league.standings_documents import published_standings
from arena.league.verify.game_checks import MAX_PROBLEMS, check_hashes, impossible_games, missing_games
from arena.league.verify.history_checks import contradictions, differences_from_stored
from arena.league.verify.published import read_published
from arena.league.verify.replayed_games import ReplayedGames
from arena.league.verify.standings_checks import check_table, standings_of_newest_versions, table_problems
from arena.league.verify.void_checks import check_voids
from arena.league.verify.wave_checks import check_waves
from arena.ratings.standings import Standing
from arena.records.record import GameRecord
from arena.rules.deals import parse_secret, secret_hash
from arena.store.database import Reading
from arena.store.entries import with_deal_digests
from arena.store.league_state import league_state
from arena.store.matches import count_games
from arena.store.rounds import ClosedRound, copied_games, unchecked_round_games
from arena.store.voids import unchecked_league_games
from arena.user_messages.errors import InputError, suggestion
from arena.user_messages.text import counted

Progress: TypeAlias = Callable[[int | None], AbstractContextManager[Callable[[int], None]]]
"""Takes the number of games, if it is known, and gives a function to call as games are replayed."""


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
    folder: Folder,
    secret: str | None,
    standings: Path | None,
    progress: Progress,
    round_name: str | None = None,
) -> Verification:
    """Check the database and what it published: the league and its closed rounds, or else one round."""
    if not folder.database.exists():
        raise InputError(
            f"there is no league's database in {folder.path.resolve()}; "
            "name its folder with -C DIR, or check an export: `arena verify EXPORT --secret S`"
        )
    given = None if secret is None else parse_secret(secret)
    with open_league(folder) as league:
        # Read first, since a running league may publish games that are newer than our snapshot.
        path = (
            standings or (league.published_round(round_name) if round_name else league.published) / STANDINGS
        )
        claims = read_published(path) if standings or path.exists() else None
        round_name = round_name or (claims.round if claims else None)
        with league.database.reading() as session:
            replayed = ReplayedGames(given or league_state(session).secret)
            if round_name:
                closed = closed_round(session, round_name)
                stored = _stored_round(session, league, closed)
                _replay(replayed, unchecked_round_games(session, closed), stored.games, progress)
                return _check_with_database(replayed, stored, path, claims)
            _replay(replayed, unchecked_league_games(session), count_games(session), progress)
            stored = published_standings(session, read_table(session, league.settings))
            verdict = _check_with_database(replayed, stored, path, claims)
            return _with_rounds(verdict, _stored_rounds(session, league, replayed))


def verify_export(
    folder: Folder,
    export: Path,
    secret: str | None,
    standings: Path | None,
    progress: Progress,
    round_name: str | None = None,
) -> Verification:
    """Check an export against the league's standings and those of its rounds, or else against one round's."""
    given = None if secret is None else parse_secret(secret)
    published = (
        {str(standings): read_published(standings)} if standings else _find_standings(folder, export, given)
    )
    if round_name:
        published = _standings_of_round(published, round_name)
    source, claims = next(iter(published.items()), ("", None))
    replayed = ReplayedGames(given or _known_secret(folder, claims))
    listed = sum(each.games for each in claims.hashes().values()) if claims else None
    with progress(listed) as advance:
        replayed.examine_export(export, advance)
    if not claims:
        if not replayed.games:
            raise InputError(f"{export} holds no games; make it with `arena export > {export}`")
        return _verdict(replayed, {}, _caveats_with_no_standings(replayed))
    if claims.round:
        return _verdict(replayed, published, [], may_have_grown=published)
    verdict = _verdict(replayed, published, [])
    if claims.rounds and any(problem.kind == "left-out" for problem in verdict.problems):
        hint = f"If this is the export of one round, add --round and its name: {', '.join(claims.rounds)}."
        return replace(verdict, caveats=[*verdict.caveats, hint])
    return _with_rounds(verdict, _published_rounds(Path(source).parent, claims, replayed))


def _replay(replayed: ReplayedGames, games: Iterable[GameRecord], count: int, progress: Progress) -> None:
    with progress(count) as advance:
        for game in games:
            replayed.examine(game)
            advance(1)


def _check_with_database(
    replayed: ReplayedGames, stored: PublishedStandings, path: Path, claims: PublishedStandings | None
) -> Verification:
    database = f"round {stored.round} in the database" if stored.round else "the database"
    if claims is None:
        caveat = f"There is no {path}, so {database} was checked only against itself."
        return _verdict(replayed, {database: stored}, [caveat])
    caveats = []
    if claims.matches != stored.matches and not stored.round:
        caveats.append(f"{path} lists other games than the database; `arena run-league` publishes again.")
    claimed = {str(path): claims, database: stored}
    verdict = _verdict(replayed, claimed, caveats, may_have_grown=[] if stored.round else [str(path)])
    return replace(
        verdict, problems=verdict.problems or table_problems(path, differences_from_stored(claims, stored))
    )


def _stored_round(session: Reading, league: League, closed: ClosedRound) -> PublishedStandings:
    return published_standings(session, round_table(session, league.settings, closed), closed)


def _stored_rounds(session: Reading, league: League, replayed: ReplayedGames) -> Iterator[Verification]:
    for closed in closed_rounds(session):
        stored, path = _stored_round(session, league, closed), league.published_round(closed.name) / STANDINGS
        games = replayed.before_replays(stored.replaced_games()).only_listed(
            stored.hashes(), with_deal_digests(session, copied_games(session, closed))
        )
        yield _check_with_database(games, stored, path, read_published(path) if path.exists() else None)


def _published_rounds(
    site: Path, league: PublishedStandings, replayed: ReplayedGames
) -> Iterator[Verification]:
    for name in league.rounds:
        if not (path := site / ROUNDS / name / STANDINGS).exists():
            yield Verification(
                "", 0, 0, [], [], [], [f"There is no {path}, so round {name} was not checked."]
            )
            continue
        claims = read_published(path)
        games = replayed.before_replays(claims.replaced_games()).only_listed(claims.hashes())
        verdict = _verdict(games, {str(path): claims}, [])
        differences = differences_from_stored(
            claims, league.model_copy(update={"round": name}), "the league's standings"
        )
        yield replace(verdict, problems=verdict.problems or table_problems(path, differences))


def _with_rounds(verdict: Verification, rounds: Iterable[Verification]) -> Verification:
    """Add the rounds' results to the league's. They are not checked if the league has a problem."""
    for each in () if verdict.problems else rounds:
        verdict = replace(
            verdict,
            checked_against=[*verdict.checked_against, *each.checked_against[:1]],
            problems=[*verdict.problems, *each.problems],
            caveats=[*verdict.caveats, *each.caveats],
        )
    return verdict


def _standings_of_round(found: Mapping[str, PublishedStandings], name: str) -> dict[str, PublishedStandings]:
    """A round's standings: those in `found` if they are the round's, or else its file in their site."""
    for source, claims in found.items():
        if claims.round == name:
            return {source: claims}
        if name not in claims.rounds:
            raise InputError(f"{source} has no round named '{name}'; {suggestion(name, claims.rounds)}")
        if (path := Path(source).parent / ROUNDS / name / STANDINGS).exists():
            return {str(path): read_published(path)}
    raise InputError(
        f"the standings of round {name} are not here; name its {ROUNDS}/{name}/{STANDINGS} with --standings"
    )


def _verdict(
    replayed: ReplayedGames,
    claimed: Mapping[str, PublishedStandings],
    caveats: list[str],
    may_have_grown: Collection[str] = (),
) -> Verification:
    """Check the games against each source's claims. Those in `may_have_grown` need not list every game."""
    games_of = {
        source: replayed.before_replays(claims.replaced_games()) if source in may_have_grown else replayed
        for source, claims in claimed.items()
    }
    problems = _game_problems(replayed, games_of, claimed, may_have_grown)
    standings: Sequence[Standing] = []
    if problems:
        caveats.append("The table was not made again, since the games are in doubt.")
    elif not claimed:
        standings = standings_of_newest_versions(replayed)
    else:
        for source, claims in claimed.items():
            beside = Path(source).parent if Path(source).name == STANDINGS else None
            standings, differences = check_table(games_of[source], claims, source, beside)
            problems += differences or table_problems(source, contradictions(claims))
        if claims.missing_games:
            caveats.append(f"The league is unfinished: it lacks {counted(claims.missing_games, 'game')}.")
    if len(problems) >= MAX_PROBLEMS:
        caveats.append(f"The search stopped at {MAX_PROBLEMS:,} problems.")
    hashed = secret_hash(replayed.secret)
    return Verification(hashed, replayed.games, replayed.hands, list(claimed), problems, standings, caveats)


def _game_problems(
    replayed: ReplayedGames,
    games_of: Mapping[str, ReplayedGames],
    claimed: Mapping[str, PublishedStandings],
    may_have_grown: Collection[str],
) -> list[Discrepancy]:
    """The first problem of each game, since it causes the others. Being doubled is counted apart."""
    found = chain(
        replayed.problems,
        impossible_games(replayed, next(iter(claimed.values()), None)),
        *(check_hashes(games_of[each], claims, each in may_have_grown) for each, claims in claimed.items()),
        *(check_voids(games_of[each], claims) for each, claims in claimed.items()),
        *map(check_waves, claimed.values()),
        [] if claimed else missing_games(replayed),
    )
    problems: dict[object, Discrepancy] = {}
    for problem in islice(found, 3 * MAX_PROBLEMS):
        problems.setdefault((problem.game or problem.message, problem.kind == "doubled"), problem)
    return list(problems.values())[:MAX_PROBLEMS]


def _find_standings(folder: Folder, export: Path, secret: bytes | None) -> dict[str, PublishedStandings]:
    """Find standings beside the export or in the folder. The secret's hash chooses among several."""
    paths = [
        path
        for place in (export.parent, folder.path)
        for path in (*place.glob(STANDINGS), *sorted(place.glob(f"leaderboards/*/{STANDINGS}")))
    ]
    found = {str(path): read_published(path) for path in {path.resolve(): path for path in paths}.values()}
    if len(found) > 1 and not secret and folder.database.exists():
        secret = _known_secret(folder, None)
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
