"""Are the voided games those that the history names, and could each one be voided?"""

from collections import Counter
from collections.abc import Iterator

from arena.documents.standings import Discrepancy, PublishedStandings, PublishedVoidedGame
from arena.league.verify.published import claimed_schedule
from arena.league.verify.replayed_games import ReplayedGame, ReplayedGames
from arena.records.line_up import LineUp


def check_voids(replayed: ReplayedGames, claims: PublishedStandings) -> Iterator[Discrepancy]:
    """Voided games that are missing, are not as the history gives them, or are not in the history."""
    listed, waiting = claims.voided_games(), set(claims.games_to_replay)
    for game_id in sorted(replayed.voided_ids().keys() - listed.keys()):
        yield Discrepancy("added", game_id, "it replaces a voided game that the history does not list")
    for game_id, (bot, line_up, claimed) in listed.items():
        voided = replayed.voided.get(line_up, {}).get(claimed.number)
        if game_id in waiting and voided:
            yield Discrepancy("added", game_id, "the standings say that it has not been played again")
        elif seen := replayed.matches.get(line_up, {}).get(claimed.number) if game_id in waiting else voided:
            if difference := _difference(seen, bot, line_up, claimed):
                yield Discrepancy("altered", game_id, f"the voided game {difference}")
        else:
            yield Discrepancy("left-out", game_id, "the history lists a voided game here, and it is missing")


def void_contradictions(claims: PublishedStandings) -> Iterator[str]:
    """Where the standings contradict themselves about voids. Each text follows "the file gives"."""
    listed = claims.voided_games()
    for game_id, count in Counter(game.id for event in claims.history for game in event.games).items():
        if count > 1:
            yield f"game {game_id} more than one void"
        elif game_id not in listed and not claims.round:
            yield f"a void of game {game_id}, which is in none of its matches"
    for game_id in sorted(set(claims.games_to_replay) - listed.keys()):
        yield f"{game_id} in games_to_replay, and its history does not void it"
    kinds = [event.kind for event in claims.history]
    if "reveal" in kinds and "void" in kinds[kinds.index("reveal") :]:
        yield "a void after the reveal in its history"
    if any(bool(event.games) != (event.kind == "void") for event in claims.history):
        yield "a void with no games in its history, or voided games with no void"
    rated = set(claimed_schedule(claims)) if listed else set()
    counts = Counter(bot for bot, line_up, _ in listed.values() if line_up in rated)
    for row in claims.standings:
        if row.voided != counts[row.bot]:
            yield f"{row.bot} voided {row.voided}, but its history gives {counts[row.bot]}"


def _difference(seen: ReplayedGame, bot: str, line_up: LineUp, claimed: PublishedVoidedGame) -> str:
    if seen.hash.hex() != claimed.hash:
        return "is not the one whose hash the history gives"
    seat = seen.result.fault_seat
    if seat is None or line_up.players(claimed.number % 2)[seat] != bot:
        return f"was not forfeited by {bot}"
    if seen.fault_kind != claimed.fault_kind:
        return f"has the fault {seen.fault_kind}, and the history gives {claimed.fault_kind}"
    return "was lost by an illegal move, which is never voided" if seen.fault_kind == "illegal" else ""
