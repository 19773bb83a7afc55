"""The standings, the roster and the grades as CSV. No text that people typed may act as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from operator import attrgetter, itemgetter

from arena.documents.document import Score
from arena.league.course.grades import Grades
from arena.league.course.roster import Person
from arena.league.course.writing_marks import Gradebook
from arena.league.standings import LeagueTable
from arena.league.standings_documents import crosstable_cells, leaderboard_json
from arena.report.json.course import grade_json

_OF_A_SCORE = "games", "wins", "draws", "losses", "win_rate", "interval_low", "interval_high"
_OF_A_VERSION = "bot", "name", "version", "digest"
_OF_A_STANDING = "rank", *_OF_A_VERSION, "rating", "mu", "sigma", *_OF_A_SCORE, "too_close_to_next", "faults"
_OF_A_PAIR = "bot", "opponent", *_OF_A_SCORE, "too_close"
_OF_A_PERSON = "id", "name", "email", "bot"
_OF_A_GRADE = "id", "name", "bot", "status", "submitted_at", "late", "rank", "win_rate"
_OF_A_ROUND = "rank", "win_rate"
_WIN_RATE_AGAINST, _THE_FIELD = "win_rate_against", "whole field (fitted)"
# The list is OWASP's, from its page "CSV Injection".
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")  # noqa: RUF001
_NUMBER_OR_DATE = re.compile(r"[\w .:/+-]*\d[\w .:/+-]*", re.ASCII)


def leaderboard_csv(table: LeagueTable, crosstable: bool = False) -> str:
    documents: Iterable[Score] = (
        crosstable_cells(table.standings) if crosstable else leaderboard_json(table).standings
    )
    header: Sequence[str] = _OF_A_PAIR if crosstable else _OF_A_STANDING
    if table.is_ladder and not crosstable:
        header = (*header, "rank_best", "rank_worst", _WIN_RATE_AGAINST)
    return _csv(header, map(itemgetter(*header), map(_columns, documents)), for_excel=False)


def _columns(score: Score) -> dict[str, object]:
    row = score.json_fields()
    row["interval_low"], row["interval_high"] = row["interval"]
    row["rank_best"], row["rank_worst"] = row.get("rank_interval", (None, None))
    return row | {_WIN_RATE_AGAINST: _THE_FIELD}


def roster_csv(roster: Sequence[Person], for_excel: bool = False) -> str:
    header = (*_OF_A_PERSON, "team") if any(each.team for each in roster) else _OF_A_PERSON
    return _csv(header, map(attrgetter(*header), roster), for_excel)


def invitations_csv(links: Mapping[Person, str]) -> str:
    rows = ((*attrgetter(*_OF_A_PERSON)(person), link) for person, link in links.items())
    return _csv((*_OF_A_PERSON, "link"), rows, for_excel=False)


def grades_csv(grades: Grades, for_excel: bool = False) -> str:
    header = [*_OF_A_GRADE, *(f"{name}_{key}" for name in grades.rounds for key in _OF_A_ROUND)]
    rows = (
        [
            *(row[key] for key in _OF_A_GRADE),
            *(each[key] for each in row["rounds"].values() for key in _OF_A_ROUND),
        ]
        for row in (grade_json(grade).json_fields() for grade in grades.rows)
    )
    if grades.table.is_ladder:
        return _csv([*header, _WIN_RATE_AGAINST], ([*row, _THE_FIELD] for row in rows), for_excel)
    return _csv(header, rows, for_excel)


def gradebook_csv(gradebook: Gradebook) -> str:
    """Only the names are guarded, since an import would store a change to any other cell."""
    return _written(
        [_cell(cell, False) if at in gradebook.name_columns else cell for at, cell in enumerate(row)]
        for row in gradebook.rows
    )


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]], for_excel: bool) -> str:
    """Excel needs a byte order mark to read UTF-8, and turns 007 into 7 unless it is written ="007"."""
    cells = ([_cell(value, for_excel) for value in row] for row in rows)
    return "\ufeff" * for_excel + _written(chain([header], cells))


def _written(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _cell(value: object, for_excel: bool) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    if isinstance(value, str) and for_excel and _NUMBER_OR_DATE.fullmatch(value):
        return f'="{value}"'
    return value
