"""Reading the grades, with whatever could still change them."""

from arena.actions.upload_queue import failed_upload_warnings, settle_uploads
from arena.league.course.grades import Grades, current_grades
from arena.league.opening import League
from arena.report.text.league.course import grade_warnings


def settled_grades(league: League, seconds: float | None = None) -> tuple[Grades, list[str]]:
    """Settle the queue, and return the grades and their warnings. `seconds` is as for `settle_uploads`."""
    settle_uploads(league, seconds)
    grades = current_grades(league)
    return grades, [*grade_warnings(grades), *failed_upload_warnings(league)]
