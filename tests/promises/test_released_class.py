"""A class that release d93c7e3 served opens whole, and goes on as it would have."""

import pytest

from arena.league.course.grades import current_grades
from arena.league.course.roster import Person, replace_roster
from arena.report.json.course import grade_json
from tests.promises.class_release import (
    PASSWORD,
    WAITING,
    copy_of_class,
    play_on,
    read_class,
    recorded_of_class,
)
from tests.promises.test_released_league import losses
from tests.support.reading import opened, verified
from tests.support.server import served
from tests.support.waiting import eventually


def test_the_released_class_opens_whole_and_verifies(tmp_path):
    arena = copy_of_class(tmp_path)
    assert list(losses(recorded_of_class("reading"), read_class(arena), "reading")) == []
    with opened(arena.folder) as league:
        grades = [grade_json(each).json_fields() for each in current_grades(league).rows]
    assert list(losses(recorded_of_class("grades"), grades, "grades")) == []


@pytest.mark.slow
def test_the_released_class_goes_on_with_the_deals_that_it_would_have_had(tmp_path):
    arena = copy_of_class(tmp_path)
    assert play_on(arena) == recorded_of_class("playing-on")
    assert verified(arena.folder).problems == []


@pytest.mark.slow
def test_the_released_accounts_work_even_after_a_renaming_and_the_waiting_upload_is_entered(tmp_path):
    tokens = recorded_of_class("tokens")
    with served(copy_of_class(tmp_path), "--trusted", "--jobs", 1) as server:

        def get(name, path):
            return server.stranger().get(path, headers={"Authorization": f"Bearer {tokens[name]}"})

        assert server.stranger().fill("/sign-in", name="eve", password=PASSWORD).status_code == 303
        assert get("prof", "/api/v1/me").json()["organiser"]
        assert get("ada", "/api/v1/me").json()["bot"] == "ada@2"
        assert get("ada", "/api/v1/submissions/3").status_code == 403
        assert eventually(lambda: get(WAITING, "/api/v1/submissions/3").json()["bot"]) == "cy@1"

        with server.league() as league:
            replace_roster(league, [Person("007", "Ada Lovelace", "", "engine")])
        assert get("ada", "/api/v1/me").json()["bot"] == "ada@2"
        assert get("ada", "/api/v1/bots/ada/logs").status_code == 200
        assert get("ada", "/api/v1/bots/007").status_code == 404, "an id means nothing to a visitor"
        organiser = server.stranger()
        organiser.fill("/sign-in", name="prof", password=PASSWORD)
        assert "Ada Lovelace" in organiser.get("/organiser/entrants").text
        assert "ada@2" in organiser.get("/entrants/engine").text
