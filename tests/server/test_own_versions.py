"""Entrants putting a version back in play, and withdrawing one."""

import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from arena.league.course.grades import current_grades
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.rounds import closed_rounds
from arena.server import accounts
from arena.server.own_versions import put_back, withdraw
from arena.server.refusals import RefusedError
from arena.store.entries import all_entries, playing_entries, set_pruned
from arena.store.history import history
from arena.store.server.uploads import add_upload
from tests.support.command import Arena
from tests.support.filled_league import fill_league


@contextmanager
def with_two_versions(path, **changes):
    """Ada's first version has played a round against Bob and Cy, and her second has played since."""
    fill_league(
        path, ["ada", "bob", "cy"], 1, {"rules.max_hands": 1, "boards": 1, **changes}, round_name="one"
    )
    fill_league(path, ["ada"], 1, published=False)
    with open_league(Folder(path)) as league:
        yield league, accounts.invite(league, "ada").account


def in_play(league):
    with league.database.reading() as session:
        return sorted(each.label for each in playing_entries(session).values())


@pytest.mark.slow
def test_a_version_comes_back_on_new_deals_and_a_withdrawal_changes_no_closed_round(tmp_path):
    with with_two_versions(tmp_path) as (league, ada):
        with league.database.reading() as session:
            closed = closed_rounds(session)
        put_back(league, ada, "ada@1")
        with league.database.reading() as session:
            first, _, third = all_entries(session, "ada")
        assert (third.label, third.digest) == ("ada@3", first.digest)
        graded = next(each for each in current_grades(league).rows if each.entry == third)
        assert (graded.counted.source, graded.counted.late) == ("ada@1, put back as ada@3", False)

        fill_league(tmp_path, [], 1, published=False)
        withdraw(league, ada, "ada@3")
        assert in_play(league) == ["bob@1", "cy@1"]
        put_back(league, ada, "ada@3")
        assert current_grades(league).table.missing_games == 0
        with league.database.reading() as session:
            assert closed_rounds(session) == closed
            events = [each.kind for each in history(session) if each.subject == "ada@3"]
        assert events == ["submit", "retire", "reinstate"]

    fill_league(tmp_path, [], 1)
    arena = Arena(tmp_path)
    deals = {(str(game["hands"][0]["deal"])) for game in arena.games()}
    assert len(deals) == len(arena.games()) // 2 == 7
    assert arena.json("verify")["verified"]


def test_neither_gets_round_a_deadline_a_quota_the_queue_or_prune(tmp_path):
    def refusal(action, label, **changes):
        before = in_play(league)
        with pytest.raises(RefusedError) as refused:
            action(replace(league, settings=league.settings.model_copy(update=changes)), ada, label)
        assert in_play(league) == before
        return str(refused.value)

    with with_two_versions(tmp_path, **{"server.uploads_a_day": 1}) as (league, ada):
        for action, label in (put_back, "ada@1"), (withdraw, "ada@2"):
            assert "deadline" in refusal(action, label, deadline=datetime(2020, 1, 1, tzinfo=UTC))
            assert "gauntlet" in refusal(action, label, gauntlet=["ada"])
            assert "you have no version" in refusal(action, "bob@1")
        assert "partner" in refusal(withdraw, "ada@2", teams=[["ada", "bob"]])
        assert "not in play" in refusal(withdraw, "ada@1")

        put_back(league, ada, "ada@1")
        assert "used your 1 upload" in refusal(put_back, "ada@2")
        withdraw(league, ada, "ada@3")
        put_back(league, ada, "ada@3")
        assert "ada@3" in in_play(league)
        with league.database.writing() as session:
            set_pruned(session, ["ada"])
        assert "no longer kept" in refusal(put_back, "ada@2")
        with league.database.writing() as session:
            add_upload(session, "ada", "0/bot.py", time.time(), True)
        assert "still being checked" in refusal(withdraw, "ada@3")
