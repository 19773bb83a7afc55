"""A league that the release stored migrates whole, and then takes a roster and rounds."""

import sqlite3
from contextlib import closing

import pytest

from arena.league.course.grades import current_grades
from arena.league.course.roster import replace_roster
from arena.league.folder import Folder
from arena.report.json.course import grade_json
from arena.store.roster import Person
from tests.promises.release import copy_of_league, recorded, sha256
from tests.support.reading import export, opened, published, verified


def rows_by_table(path, like=None):
    """Every row of every table, or only the tables and columns that `like` has."""
    with closing(sqlite3.connect(Folder(path).database)) as database:
        database.row_factory = sqlite3.Row
        tables = like or [
            name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        rows = {name: list(map(dict, database.execute(f'SELECT * FROM "{name}"'))) for name in tables}
    rows.pop("alembic_version", None)
    if like:
        return {name: [{key: row[key] for key in like[name][0]} for row in rows[name]] for name in like}
    return rows


@pytest.mark.slow
def test_the_released_league_migrates_whole_and_takes_a_roster_and_rounds(tmp_path):
    arena = copy_of_league(tmp_path)
    before, released = rows_by_table(arena.folder), published(copy_of_league(tmp_path / "twin").folder)
    with opened(arena.folder) as league:
        assert rows_by_table(arena.folder, like=before) == before
        replace_roster(league, [Person("007", "Ada Lovelace", "", "ada"), Person("8", "Bob", "", "bob")])

    arena("run-league", "--round", "one", "--jobs", 1)
    assert sha256(export(arena.folder)) == recorded("reading")["export"]
    assert published(arena.folder)["matches"] == released["matches"]
    first = {row["name"]: row for row in published(arena.folder, "one")["standings"]}
    assert [(row["rank"], row["mu"]) for row in first.values()] == [
        (row["rank"], row["mu"]) for row in released["standings"]
    ]

    arena("run-league", "--round", "two", "--boards", 3, "--jobs", 1)
    with opened(arena.folder) as league:
        ada, bob = (grade_json(row).json_fields() for row in current_grades(league).rows)
    assert (ada["status"], ada["version"], bob["status"]) == ("playing", 2, "missing")
    assert ada["rounds"]["one"] == {key: first["ada"][key] for key in ("bot", "rank", "win_rate")}
    assert ada["rounds"]["two"] == {"bot": "ada@2", "rank": ada["rank"], "win_rate": ada["win_rate"]}
    verdict = verified(arena.folder)
    assert (verdict.problems, len(verdict.checked_against)) == ([], 4)
