"""Deadlines and disqualification, with real bots."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

from arena.actions.extensions import extend_deadline
from arena.league.course.grades import current_grades
from arena.league.course.lateness import is_late
from arena.league.course.retiring import reinstate, retire
from arena.league.course.roster import replace_roster
from arena.league.entries.bulk import submissions_in, submit_each
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit_or_refuse, submit_typed
from arena.league.folder import Folder
from arena.league.opening import init_league
from arena.league.times import read_time
from arena.report.json.course import grade_json
from arena.store.roster import Person
from arena.user_messages.errors import InputError, RejectedError
from tests.support.reading import opened
from tests.support.small_bots import stdio_bot

EASTERN = timezone(timedelta(hours=-5))
DEADLINE = datetime(2021, 3, 1, 23, 59, tzinfo=EASTERN)
AFTER = DEADLINE + timedelta(seconds=1)


@pytest.fixture
def folder(tmp_path):
    init_league(
        Folder(tmp_path / "league"), {"deadline": DEADLINE, "reference_bots": False, "rules.max_hands": 1}
    )
    with opened(tmp_path / "league") as league:
        replace_roster(league, [Person("007", "Ada Lovelace", "", "engine")])
    return league.folder


def send(folder, source, **how):
    return submit_typed(folder, Submission(str(source), trusted=True, **how))


def grade(folder, *keys):
    with opened(folder.path) as league:
        [row] = (grade_json(each).json_fields() for each in current_grades(league).rows)
    return tuple(row[key] for key in keys or ("status", "version", "submitted_at", "late"))


def extend(folder, who, until):
    with opened(folder.path) as league:
        return extend_deadline(league, who, not who, until).entered


@pytest.mark.parametrize("who", [["007"], []], ids=["one", "all"])
def test_an_extension_makes_on_time_the_work_that_came_before_it_and_no_other(folder, tmp_path, who):
    send(folder, stdio_bot(tmp_path / "one/007"), received=AFTER)
    send(folder, stdio_bot(tmp_path / "two/007", bid=2), received=AFTER + timedelta(days=2))
    assert grade(folder, "status", "state") == ("refused", "late")

    assert extend(folder, who, "2021-03-02T12:00") == ["engine@1"]
    assert extend(folder, who, "2021-03-02T12:00") == []
    assert grade(folder) == ("playing", 1, AFTER.isoformat(), False)
    assert (folder.read_settings()[1].deadline == DEADLINE) == bool(who)

    assert extend(folder, who, "2021-03-09T12:00") == ["engine@2"]
    assert grade(folder, "version", "late", "reason") == (2, False, None)


def test_an_extension_outweighs_the_mark_of_canvas_until_the_leagues_deadline_passes_it(folder):
    settings, until = folder.read_settings()[1], DEADLINE + timedelta(days=2)
    marked = Submission("bot.zip", received=AFTER, is_marked_late=True, extension=until)
    assert not is_late(settings, marked)
    assert is_late(settings, replace(marked, received=until + timedelta(seconds=1)))
    assert is_late(settings.model_copy(update={"deadline": DEADLINE + timedelta(days=7)}), marked)


def test_an_extension_for_nobody_or_to_an_earlier_time_is_refused(folder):
    with pytest.raises(InputError, match="did you mean '007'"):
        extend(folder, ["07"], "2021-03-02T12:00")
    with pytest.raises(InputError, match="is before the deadline"):
        extend(folder, [], "2021-03-01T12:00")


def test_a_late_version_is_kept_and_plays_only_once_it_is_accepted(folder, tmp_path):
    first, second = stdio_bot(tmp_path / "one/007"), stdio_bot(tmp_path / "two/007", bid=2)
    on_time = "playing", 1, "2021-03-01T23:59:00-05:00", False
    assert send(folder, first, received=DEADLINE).entry.label == "engine@1"

    held = send(folder, second, received=AFTER)
    assert (held.entry, held.is_waiting, held.check.problem) == (None, True, None)
    assert "after the deadline of 2021-03-01T23:59:00-05:00" in held.reason
    assert not send(folder, first).is_late, "the same work, sent again, is no later than it was"
    assert grade(folder) == on_time

    (second / "bot.py").unlink()
    assert send(folder, "engine", accept_late=True).entry.label == "engine@2"
    assert grade(folder) == ("playing", 2, AFTER.isoformat(), True)


@pytest.mark.slow
def test_a_late_bot_that_is_sent_again_is_kept_once_and_its_time_can_be_corrected(folder, tmp_path):
    bot = stdio_bot(tmp_path / "007")
    send(folder, bot, received=AFTER)
    send(folder, bot)
    assert grade(folder) == ("refused", None, AFTER.isoformat(), True)
    send(folder, bot, received=DEADLINE)
    assert grade(folder) == ("playing", 1, DEADLINE.isoformat(), False)
    assert len(list(folder.bots_folder.iterdir())) == 1


def test_a_late_upload_is_refused_unread(folder):
    refused = submit_or_refuse(folder, Submission("nowhere.zip", "engine", route="upload"))
    assert (refused.is_late, refused.is_waiting, "after the deadline" in refused.reason) == (
        True,
        False,
        True,
    )


def test_an_entrants_failed_check_is_a_refusal_in_the_grades(folder, tmp_path):
    assert grade(folder) == ("missing", None, None, False)
    send(folder, stdio_bot(tmp_path / "anything", bid=14), name="007", received=DEADLINE)
    assert grade(folder) == ("refused", None, DEADLINE.isoformat(), False)
    assert "bid 14" in grade(folder, "reason")[0]


def test_a_disqualified_name_cannot_submit_until_it_is_reinstated(folder, tmp_path):
    bot = stdio_bot(tmp_path / "engine")
    with opened(folder.path) as league:
        with pytest.raises(InputError, match="has no bot to retire"):
            retire(league, "007")
        retire(league, "007", disqualify=True)
        with pytest.raises(RejectedError, match="engine is disqualified"):
            send(folder, bot, received=DEADLINE)
        assert grade(folder, "status") == ("disqualified",)
        reinstate(league, "engine")
        send(folder, bot, received=DEADLINE)
        retire(league, "engine", disqualify=True)
        with pytest.raises(RejectedError, match="until `arena reinstate engine`"):
            send(folder, "engine")
        reinstate(league, "007")
    assert grade(folder, "status") == ("playing",)


def test_loose_downloads_are_one_submission_and_no_real_name_reaches_the_bot(folder, tmp_path):
    (sent := tmp_path / "canvas").mkdir()
    for number, file in enumerate(stdio_bot(tmp_path / "bot").iterdir()):
        file.rename(sent / f"lovelaceada_LATE_5531_{number}_{file.stem}-2{file.suffix}")
    (sent / "lovelaceada_LATE_5531_text.html").write_text("Sorry!")
    (sent / "strangersid_9_9_bot.py").touch()

    hers, strangers = submit_each(folder, submissions_in(folder, Submission(str(sent), trusted=True)))
    assert (hers.name, hers.is_waiting) == ("engine", True)
    assert (strangers.name, "nobody on the roster" in strangers.reason) == ("", True)
    assert sorted(path.name for path in folder.bots_folder.rglob("bot.*")) == ["bot.py", "bot.toml"]
    assert not list(folder.bots_folder.rglob("*lovelace*"))


@pytest.mark.parametrize("typed", ["2021-03-01T23:59", " 2021-03-01 23:59:00 ", "2021-03-02T04:59Z"])
def test_a_time_with_no_offset_is_in_the_deadlines_zone(typed):
    assert read_time(typed, "--submitted-at", EASTERN) == datetime(2021, 3, 2, 4, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "words"), [("2021-03-01", "start of that day or its end"), ("01/03/2021 9:00", "is not a time")]
)
def test_an_unclear_time_is_refused(typed, words):
    with pytest.raises(InputError, match=words):
        read_time(typed, "--submitted-at")


@pytest.mark.parametrize("written", ["2027-03-01", "2027-03-01T23:59:00", '"2027-03-01T23:59:00Z"'])
def test_a_deadline_in_the_settings_needs_a_time_and_an_offset(tmp_path, written):
    (tmp_path / "league.toml").write_text(f"deadline = {written}")
    with pytest.raises(InputError, match="'deadline': write a date, a time and its offset from UTC"):
        Folder(tmp_path).read_settings()


def test_no_entrant_can_replace_a_bot_of_the_gauntlet(tmp_path):
    init_league(folder := Folder(tmp_path / "league"), {"gauntlet": ["boss"], "reference_bots": False})
    stdio_bot(tmp_path / "sent/boss")
    [refused] = submit_each(folder, submissions_in(folder, Submission(str(tmp_path / "sent"), trusted=True)))
    assert "the name 'boss' is the gauntlet's own" in refused.reason
