"""A class's grades."""

from arena.documents.course import GradesDocument, ListedGrade, RoundMark
from arena.league.course.grades import Grade, Grades


def grades_json(grades: Grades) -> GradesDocument:
    rows, settings = list(map(grade_json, grades.rows)), grades.table.settings
    return GradesDocument.of(
        grades, grades.table, league=settings.name, pairing=settings.pairing, grades=rows
    )


def grade_json(grade: Grade) -> ListedGrade:
    standing = grade.standing
    return ListedGrade.of(
        grade.person,
        status=grade.status,
        state=grade.state,
        submitted_at=grade.counted and grade.counted.at,
        late=bool(grade.counted and grade.counted.late),
        rank=standing and standing.rank,
        win_rate=grade.win_rate(),
        version=grade.entry and grade.entry.version,
        reason=grade.turned_away and grade.turned_away.reason,
        rounds={
            name: RoundMark.of(
                bot=place and place.bot,
                rank=place and place.rank,
                win_rate=grade.win_rate(name),
            )
            for name, place in grade.rounds.items()
        },
    )
