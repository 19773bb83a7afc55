"""The proof in the published standings, and what `verify` found."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arena.cli.progress import games_progress
from arena.cli.terminal import note, say, say_json, say_table
from arena.league.folder import STANDINGS
from arena.league.opening import League
from arena.league.standings import LeagueTable
from arena.league.verify.proof import Proof
from arena.league.verify.published import Row
from arena.league.verify.verification import Verification
from arena.report.figures import percent
from arena.report.text.entries import entries_json
from arena.text import counted, one_line


def proof_json(proof: Proof) -> dict[str, object]:
    """It holds no times, so that equal leagues publish equal bytes."""
    return {
        "secret": proof.secret,
        "clock": proof.clock,
        "teams": proof.teams,
        "entries": entries_json(proof.entries),
        "history": [
            {"kind": event.kind, "subject": event.subject, "games_before": event.games_before}
            for event in proof.history
        ],
        "matches": [
            {
                "id": line_up.id,
                "line_up": str(line_up),
                "board_runs": each.boards,
                "hash": each.hash,
                "locators": each.locators,
            }
            for line_up, each in proof.matches.items()
        ],
    }


def say_revealed(league: League, table: LeagueTable, secret: str, as_json: bool) -> None:
    """Standard output has the secret alone, for scripts."""
    if as_json:
        say_json({"league": league.settings.name, "secret": secret, "secret_hash": table.secret_hash})
    else:
        say(secret)
    if table.missing_games:
        note(
            f"warning: the league ends {counted(table.missing_games, 'game')} short, and its standings say so"
        )
    note(
        f"The league is closed, and its secret is in {league.published / STANDINGS}. "
        "Publish `arena export > games.jsonl` beside it, and anyone can run `arena verify games.jsonl`."
    )


@contextmanager
def replay_progress(games: int | None) -> Iterator[Callable[[int], None]]:
    if games:
        with games_progress(games) as progress:
            yield progress.add_games
    else:
        yield lambda _: None


def verdict_json(verdict: Verification) -> dict[str, object]:
    return {
        "verified": not verdict.problems,
        "secret_hash": verdict.secret_hash,
        "games": verdict.games,
        "hands_played": verdict.hands,
        "checked_against": verdict.checked_against,
        "problems": [problem._asdict() for problem in verdict.problems],
        "caveats": verdict.caveats,
        "standings": [Row.of_standing(each).model_dump() for each in verdict.standings],
    }


def say_verdict(verdict: Verification) -> None:
    for problem in verdict.problems:
        say(one_line(f"{problem.kind}{f' {problem.game}' if problem.game else ''}: {problem.message}"))
    if verdict.standings and not verdict.checked_against:
        rows = (
            [str(row.rank), row.bot, f"{row.rating:.1f}", f"{row.games:,}", percent(row.win_rate)]
            for row in map(Row.of_standing, verdict.standings)
        )
        say_table(("#", "Bot", "Rating", "Games", "Won"), rows, left=[1])
    if verdict.problems or not verdict.checked_against:
        say("")
    for caveat in verdict.caveats:
        say(caveat)
    say(_conclusion(verdict))


def _conclusion(verdict: Verification) -> str:
    games = f"{counted(verdict.games, 'game')} ({counted(verdict.hands, 'hand')})"
    if verdict.problems:
        kinds = Counter(problem.kind for problem in verdict.problems)
        listed = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
        return f"Not verified: {counted(kinds.total(), 'problem')} ({listed}) in {games}."
    if not verdict.checked_against:
        return f"Verified in part: in {games}, every deal comes from the secret and every move is legal."
    return (
        f"Verified {games}: every deal comes from the secret, every move is legal, "
        f"and the hashes and the table agree with {' and '.join(verdict.checked_against)}."
    )
