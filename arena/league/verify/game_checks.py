"""Are these the games that the league played: all of them, and no others?"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import islice

from arena.documents.standings import Discrepancy, DiscrepancyKind, PublishedStandings
from arena.league.verify.replayed_games import ReplayedGame, ReplayedGames
from arena.records.hashes import MatchHash, game_number, match_hash, suspects
from arena.records.line_up import LineUp
from arena.records.record import game_id
from arena.rules.deals import secret_hash
from arena.rules.ruleset import Rules

MAX_PROBLEMS = 100_000


def impossible_games(replayed: ReplayedGames, claims: PublishedStandings | None) -> Iterator[Discrepancy]:
    """Games that the rules or the secret cannot have given. A wrong secret is one problem, not one a game."""
    everything = [seen for games in replayed.matches.values() for seen in games.values()]
    wrong_secret = True
    if claims and secret_hash(replayed.secret) != claims.secret_hash:
        yield Discrepancy(
            "secret", None, "its hash is not the standings' secret_hash, so no deal was checked"
        )
    elif everything and all(seen.misdealt_hand == 1 for seen in everything):
        yield Discrepancy("secret", None, "it deals none of these games: they are another league's")
    else:
        wrong_secret = False
    if not everything:
        return
    rules = claims.rules if claims else Counter(seen.rules for seen in everything).most_common(1)[0][0]
    published = {entry.bot: entry.deal_digest for entry in claims.entries} if claims else {}
    digests = {bot: digest for bot, digest in published.items() if digest}
    for which, matches in (("", replayed.matches), ("in the voided game, ", replayed.voided)):
        for line_up, games in matches.items():
            label = line_up.deal_label(digests) if published.keys() >= set(line_up.bots) else None
            for number, seen in games.items():
                if label not in (None, seen.deal_label):
                    reason = "its deal_digests are not those of the standings' entries"
                elif seen.misdealt_hand and not wrong_secret:
                    reason = f"hand {seen.misdealt_hand} is not the deal that the secret gives"
                else:
                    reason = _rules_difference(seen.rules, rules) or seen.replay_error
                if reason:
                    yield game_problem("altered", line_up, number, which + reason)


def check_hashes(
    replayed: ReplayedGames, claims: PublishedStandings, may_have_grown: bool
) -> Iterator[Discrepancy]:
    """Games that differ from the published hashes. Only a database may have gained games since."""
    published = claims.hashes()
    for line_up in dict.fromkeys([*published, *replayed.matches]):
        games = replayed.matches.get(line_up, {})
        listed = {}
        if hashes := published.get(line_up):
            listed = {number: seen for number, seen in games.items() if hashes.holds(number)}
            yield from _check_hash(line_up, listed, hashes)
        if not may_have_grown:
            for number in sorted(games.keys() - listed.keys()):
                yield game_problem(
                    "added", line_up, number, "the standings do not list it; are they the latest?"
                )


def missing_games(replayed: ReplayedGames) -> Iterator[Discrepancy]:
    """The missing games that show with no standings: each board has two, and boards count from 0."""
    for line_up, games in replayed.matches.items():
        for number in range(game_number(max(games) // 2, 1) + 1):
            if number not in games:
                reason = (
                    "the other game of its board is here"
                    if number ^ 1 in games
                    else "later boards are here, so only an interrupted league could lack it"
                )
                yield game_problem("left-out", line_up, number, reason)


def _check_hash(
    line_up: LineUp, games: Mapping[int, ReplayedGame], published: MatchHash
) -> Iterator[Discrepancy]:
    missing = list(
        islice((number for number in published.game_numbers() if number not in games), MAX_PROBLEMS)
    )
    for number in missing:
        yield game_problem("left-out", line_up, number, "the standings list it")
    hashes = {number: seen.hash for number, seen in games.items()}
    if not missing and (true := match_hash(hashes)).hash == published.hash:
        if true.locators != published.locators:
            yield Discrepancy("match", None, f"the games of {line_up} do not have the published locators")
        return
    found = suspects(published, hashes, missing)
    for number, certain in sorted(found.items()):
        if certain:
            yield game_problem("altered", line_up, number, "it is not the game whose hash was published")
        else:
            yield game_problem(
                "suspect", line_up, number, "it is in a group of games of which some were altered"
            )
    if not missing and not found:
        yield Discrepancy("match", None, f"the games of {line_up} do not have the published hash")


def _rules_difference(own: Rules, leagues: Rules) -> str:
    if own == leagues:
        return ""
    key, value = next(item for item in asdict(own).items() if item[1] != getattr(leagues, item[0]))
    return f"its {key} is {value}, and the league's is {getattr(leagues, key)}"


def game_problem(kind: DiscrepancyKind, line_up: LineUp, number: int, reason: str) -> Discrepancy:
    board, leg = divmod(number, 2)
    return Discrepancy(kind, game_id(line_up, board, leg), f"{line_up}, board {board}, leg {leg}: {reason}")
