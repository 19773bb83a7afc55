"""What the organiser of a class is told."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.documents.course import ListedGrade, RoundMark
from arena.league.course.grades import Grades
from arena.league.course.latest_submission import waiting_receipts
from arena.league.course.retiring import Change
from arena.league.course.roster import Person, RosterChange
from arena.league.course.writing_marks import Gradebook
from arena.league.settings import Settings
from arena.report.figures import percent
from arena.report.json.course import grade_json
from arena.report.table_notes import FIELD_RATE_NOTE, uneven_note
from arena.report.text.blocks import Blocks, Note, TextTable
from arena.user_messages.text import counted


def roster_text(roster: Sequence[Person]) -> Blocks:
    if not roster:
        yield "There is no roster yet. Read one in with `arena roster FILE`."
        return
    width = 5 if any(each.team for each in roster) else 4
    rows = [[each.id, each.name, each.email, each.bot, each.team][:width] for each in roster]
    yield TextTable(("Id", "Name", "Email", "Bot", "Team")[:width], rows, left=range(width))


def roster_change_text(change: RosterChange) -> Blocks:
    yield Note(f"The roster has {counted(len(change.roster), 'entrant')}, {len(change.added):,} of them new.")
    if teams := Counter(each.entrant for each in change.roster if each.team):
        yield Note(f"{teams.total():,} of them are in {counted(len(teams), 'team')}. A team shares one bot.")
    if change.removed:
        yield Note(f"No longer on it: {', '.join(each.id for each in change.removed)}.")
    if change.ownerless:
        names = " ".join(change.ownerless)
        yield Note(f"warning: some bots in play are now nobody's; to take them out: arena retire {names}")


def grades_text(grades: Grades) -> Blocks:
    def place(mark: ListedGrade | RoundMark) -> str:
        return f"{mark.rank} ({percent(mark.win_rate or 0)})" if mark.rank else "-"

    rows = [
        [
            *(row.id, row.name, row.bot, row.state),
            (row.submitted_at or "-") + (" late" if row.late else ""),
            place(row),
            *map(place, row.rounds.values()),
        ]
        for row in map(grade_json, grades.rows)
    ]
    yield TextTable(
        ("Id", "Name", "Bot", "Status", "Submitted", "Rank (won)", *grades.rounds), rows, left=range(5)
    )


def gradebook_notes(gradebook: Gradebook) -> Iterator[str]:
    yield f"The win rates are in the column '{gradebook.title}'."
    if unmarked := [f"{each.person.name} ({each.state})" for each in gradebook.unmarked]:
        yield f"These have no win rate, so no mark: {'; '.join(unmarked)}."
    if strangers := [each.person.name for each in gradebook.strangers if each.person]:
        yield f"warning: these match nobody on the roster, so they have no mark: {'; '.join(strangers)}"
    if left_out := [each.person.name for each in gradebook.left_out]:
        yield f"warning: these have a win rate, and no row of that file matches them: {'; '.join(left_out)}"


def grade_warnings(grades: Grades) -> Iterator[str]:
    """A sentence for each thing that could still change a grade, or be misread."""
    if grades.table.is_ladder:
        yield FIELD_RATE_NOTE
    if missing := grades.table.missing_games:
        yield f"warning: these grades may change: `arena run-league` has {counted(missing, 'game')} to play"
    if grades.table.is_uneven:
        yield f"warning: {uneven_note(grades.table)}"
    for grade in {each.person.entrant: each for each in grades.rows}.values():
        if waiting_receipts(grade.receipts) and grade.status != "disqualified":
            bot = grade.person.bot
            yield f"{bot} has a late submission that is not in play: arena submit {bot} --accept-late"


def retired_text(change: Change, settings: Settings, disqualified: bool) -> Blocks:
    for name, entry in change.entries.items():
        if disqualified:
            yield f"{name} is disqualified, and cannot submit. `arena reinstate {name}` undoes that."
        elif entry:
            yield f"{entry.label} is retired. Its games are kept; `arena reinstate {name}` brings it back."
    yield from _rated_games_text(change, settings)


def reinstated_text(change: Change, settings: Settings) -> Blocks:
    for name, entry in change.entries.items():
        yield f"{entry.label} is in play." if entry else f"{name} may submit."
    yield from _rated_games_text(change, settings)


def _rated_games_text(change: Change, settings: Settings) -> Blocks:
    if change.rated_after == change.rated_before:
        return
    counts = f"{counted(change.rated_after, 'game')}, where they had {change.rated_before:,}"
    if settings.partnerships == "mixed" and change.rated_after < change.rated_before:
        yield Note(
            f"warning: the ratings now rest on {counts}, since the line-ups of a mixed league change "
            "with its bots. `arena run-league` plays the new ones."
        )
    else:
        yield Note(f"The ratings now rest on {counts}.")
