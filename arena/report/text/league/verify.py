"""What `reveal` warns of, and what `verify` found."""

from collections import Counter
from pathlib import Path

from arena.league.folder import STANDINGS
from arena.league.standings import LeagueTable
from arena.league.standings_documents import recounted_row
from arena.league.verify.verification import Verification
from arena.report.figures import by_kind, percent
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.user_messages.text import counted, one_line


def reveal_text(table: LeagueTable, published: Path) -> Blocks:
    if table.missing_games:
        yield Note(
            f"warning: the league ends {counted(table.missing_games, 'game')} short, and its standings say so"
        )
    yield Note(
        f"The league is closed, and its secret is in {published / STANDINGS}. "
        "Publish `arena export > games.jsonl` beside it, and anyone can run `arena verify games.jsonl`."
    )


def verification_text(verification: Verification) -> Blocks:
    for problem in verification.problems:
        yield one_line(f"{problem.kind}{f' {problem.game}' if problem.game else ''}: {problem.message}")
    if verification.standings and not verification.checked_against:
        rows = [
            [str(row.rank), row.bot, f"{row.rating:.1f}", f"{row.games:,}", percent(row.win_rate)]
            for row in map(recounted_row, verification.standings)
        ]
        yield TextTable(("#", "Bot", "Rating", "Games", "Won"), rows, left=[1])
    if verification.problems or not verification.checked_against:
        yield ""
    yield from verification.caveats
    yield _conclusion(verification)


def _conclusion(verification: Verification) -> str:
    games = f"{counted(verification.games, 'game')} ({counted(verification.hands, 'hand')})"
    if verification.problems:
        kinds: Counter[str] = Counter(problem.kind for problem in verification.problems)
        return f"Not verified: {counted(kinds.total(), 'problem')} ({by_kind(kinds)}) in {games}."
    if not verification.checked_against:
        return f"Verified in part: in {games}, every deal comes from the secret and every move is legal."
    *others, last = verification.checked_against
    sources = f"{', '.join(others)} and {last}" if others else last
    return (
        f"Verified {games}: every deal comes from the secret, every move is legal, "
        f"and the hashes and the table agree with {sources}."
    )
