"""The files of an entrant's feedback folder."""

from collections.abc import Iterator

from arena.analysis.feedback import BotFeedback, Feedback
from arena.analysis.game_filter import GameFilter
from arena.league.course.grades import Grade
from arena.records.json_lines import game_line
from arena.records.label import Label
from arena.report.figures import duration, percent
from arena.report.table_notes import FIELD_RATE_NOTE, league_title
from arena.report.text.blocks import Blocks, TextTable, indented, plain_text
from arena.report.text.bot_report import report_text
from arena.report.text.games import game_list_text, game_row
from arena.report.text.logs import logs_text
from arena.user_messages.text import counted

SUMMARY = "summary.txt"
CONTENTS = {
    "check.txt": "what came of each thing that you sent",
    "report.txt": "how your bot bids, plays and fares, beside the league's average",
    "logs.txt": "why it forfeited any games, and what it printed",
    "games.txt": "a list of some games to look at",
    "games.jsonl": "those games",
}
_STATUSES = {
    "playing": "is in play",
    "refused": "is not in play: see check.txt",
    "missing": "was not received",
    "retired": "is out of play",
    "disqualified": "is disqualified",
}


def feedback_files(feedback: Feedback) -> dict[str, str]:
    """Each file's name and text."""
    files = {"check.txt": plain_text(_check(feedback.grade))}
    if played := feedback.played:
        files["report.txt"] = plain_text(report_text(feedback.table, played.report, played.times, "logs.txt"))
        files["logs.txt"] = plain_text(logs_text(played.logs, can_show_more=False))
        if played.games:
            rows = [game_row(game, GameFilter()) for game in played.games]
            files["games.txt"] = plain_text(game_list_text(rows, False, GameFilter()))
            files["games.jsonl"] = "".join(map(game_line, played.games))
    return {SUMMARY: plain_text(_summary(feedback, list(files)))} | files


def _summary(feedback: Feedback, files: list[str]) -> Blocks:
    table, grade = feedback.table, feedback.grade
    yield league_title(table.settings)
    yield f"Feedback for {grade.person.name} ({grade.person.id})\n"
    yield f"Your bot, {grade.entry.label if grade.entry else grade.person.bot}, {_STATUSES[grade.status]}."
    if grade.counted:
        yield f"It was submitted at {grade.counted.at}{', which was late' if grade.counted.late else ''}."
    if grade.entry and grade.turned_away:
        yield "Your last submission did not take its place: see check.txt."
    if (standing := grade.standing) and standing.rank:
        rate, games = percent(standing.win_rate), counted(standing.outcomes.games, "game")
        won = f"after {games} its win rate is {rate}" if table.is_ladder else f"won {rate} of {games}"
        yield f"It is ranked {standing.rank} of {len(table.ranked)}, and {won}."
    if table.is_ladder:
        yield FIELD_RATE_NOTE
    rounds = [
        [name, place.bot, str(place.rank), percent(place.win_rate)]
        if place and place.rank
        else [name, *"---"]
        for name, place in grade.rounds.items()
    ]
    if rounds:
        yield ""
        yield TextTable(("Round", "Version", "Rank", "Won"), rounds, left=(0, 1))
    yield ""
    yield TextTable(("File", "Holds"), [[name, CONTENTS[name]] for name in files], left=(0, 1))
    if feedback.played and feedback.played.games:
        yield from _how_to_watch(feedback.played)


def _how_to_watch(played: BotFeedback) -> Iterator[str]:
    yield "\nTo watch a game, open games.jsonl on the Replays page of the league's site, or run this here:"
    yield f"  arena replay {played.games[0].id} --record games.jsonl"


def _check(grade: Grade) -> Blocks:
    if not grade.receipts:
        yield (
            f"No check of {grade.entry.label} is stored." if grade.entry else "Nothing was received from you."
        )
    said = set()
    for receipt in reversed(grade.receipts):
        if (outcome := (receipt.version, receipt.reason, receipt.check is None)) in said:
            continue
        said.add(outcome)
        heading = f"Submitted at {receipt.at}{' (late)' if receipt.late else ''}:"
        if receipt.version:
            verb = "entered as" if receipt.check else "the same as"
            yield f"{heading} {verb} {Label(receipt.name, receipt.version)}."
        else:
            yield f"{heading} not entered, since {receipt.reason}."
        if check := receipt.check:
            yield f"  It passed its check, of {counted(check.turns, 'turn')}."
            yield f"  start-up    {duration(check.start_seconds)}"
            yield f"  a move      {duration(check.move_seconds)}, {duration(check.slowest_seconds)} at worst"
            yield f"  repeatable  {'yes' if check.repeatable else 'no'}"
        if receipt.details.strip():
            yield indented(receipt.details)
        yield ""
