"""`learner` was a free name before it was a reference bot's, so some leagues have an entrant with it."""

from functools import partial

import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.reference import REFERENCE_BOTS
from arena.bots.sources.resolver import BotResolver
from arena.league.course.entrants import find_entry_in
from arena.league.course.roster import replace_roster
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit, submit_or_refuse
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.server.accounts import invite, sign_up
from arena.store.roster import Person
from arena.user_messages.errors import InputError
from tests.support.packed import written
from tests.support.small_bots import stdio_bot

ROSTER = [Person("007", "Ada", bot="learner")]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    settings = "[rules]\nmax_hands = 1\n[clock]\nreserve_ms = 60000\nstart_ms = 60000\n"
    monkeypatch.chdir(written(tmp_path / "league", {"league.toml": settings}))
    return Folder(tmp_path / "league")


def before_the_upgrade(action):
    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(REFERENCE_BOTS, "learner")
        return action()


def resolved(folder, typed):
    return BotResolver(Sandbox(), partial(find_entry_in, folder), folder.bots_folder).resolve(typed)


def with_league(folder, action, *arguments):
    with open_league(folder, create=True) as league:
        return action(league, *arguments)


@pytest.mark.slow
def test_an_entry_with_that_name_is_still_meant_by_it_and_gets_new_versions(folder, tmp_path):
    source = stdio_bot(tmp_path / "learner", bid=2)
    before_the_upgrade(lambda: submit(folder, Submission(str(source), trusted=True)))
    for typed in "learner", "learner@1":
        label, program = resolved(folder, typed)
        assert (label, program.is_reference) == ("learner@1", False)

    upload = Submission(str(stdio_bot(source, bid=3)), "learner", trusted=True, route="upload")
    assert submit(folder, upload).entry.label == "learner@2"
    assert submit(folder, Submission("learner")).entry.kind == "trusted"
    stdio_bot(folder.path / "learner", bid=4)
    assert submit(folder, Submission("learner", trusted=True)).entry.label == "learner@3"

    (folder.path / "learner").rename(tmp_path / "elsewhere")
    reference = submit(folder, Submission("learner", "net")).entry
    assert (reference.label, reference.kind, reference.location) == ("net@1", "reference", "learner")


def test_a_person_with_that_name_keeps_it_before_they_have_sent_a_bot(folder):
    before_the_upgrade(lambda: with_league(folder, replace_roster, ROSTER))
    assert with_league(folder, replace_roster, ROSTER).roster == ROSTER
    assert with_league(folder, invite, "007").account.name == "learner"
    with pytest.raises(InputError, match="is an entrant's in this league; give another with --name"):
        submit(folder, Submission("learner"))


def test_in_any_other_league_the_name_is_the_reference_bots(folder):
    for action, *arguments in (replace_roster, ROSTER), (invite, "learner"), (sign_up, "Learner", "hash"):
        with pytest.raises(InputError, match=r"the arena's|is taken"):
            with_league(folder, action, *arguments)
    assert resolved(folder, "learner")[1].is_reference

    source = stdio_bot(folder.path / "learner")
    with pytest.raises(InputError, match="'learner' is the arena's own; give another with --name"):
        submit(folder, Submission("learner", trusted=True))
    for _ in range(2):  # A stored refusal gives no claim to the name.
        refused = submit_or_refuse(folder, Submission(str(source), "learner", trusted=True, route="bulk"))
        assert "the arena's own" in refused.reason
