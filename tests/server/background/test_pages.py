"""The pages' process, one step at a time."""

import json

import pytest
from filelock import Timeout

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.server import page_cache
from arena.server.background import pages, publishing
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from tests.support.filled_league import fill_league


@pytest.fixture
def league(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "_SECONDS_BETWEEN_RATINGS", 0)
    fill_league(tmp_path, ["ada", "bob"], 1, {"rules.max_hands": 1}, published=False)
    with open_league(Folder(tmp_path)) as league:
        league.folder.serving.mkdir()
        yield league


def task_of(league):
    return pages.Pages(LiveLeague(league), StatusFile(league.folder, "pages"))


def test_a_page_is_written_only_when_it_is_read_and_again_only_while_it_is(league, monkeypatch):
    task, kept = task_of(league), page_cache.Snapshot(league.folder)
    task.step()
    assert "ada@1" in kept.standings.read_text()
    assert list(kept.pages.copies.glob("*")) == []

    kept.pages.want(page := "bots/ada@1.html")
    task.step()
    (copy,) = kept.pages.copies.iterdir()
    written = copy.stat().st_ino
    task.step()
    assert copy.stat().st_ino == written

    fill_league(league.folder.path, ["cy"], 1, published=False)
    task.step()
    assert "bots/cy.html" in kept.pages.copy(page).read_text("utf-8")

    monkeypatch.setattr(page_cache, "SECONDS_WANTED", -1)
    fill_league(league.folder.path, ["di"], 1, published=False)
    task.step()
    assert list(kept.pages.copies.iterdir()) == []


def test_the_proof_has_the_hashes_of_the_very_games_that_its_table_counts(league):
    task, kept = task_of(league), page_cache.Snapshot(league.folder)
    task.step()
    fill_league(league.folder.path, [], 2, published=False)  # For more games alone, it would rest first.
    kept.pages.want("leaderboard.json")
    task.step()
    proof = json.loads(kept.pages.copy("leaderboard.json").read_text("utf-8"))
    assert (proof["games"], [each["board_runs"] for each in proof["matches"]]) == (4, [[[0, 1]]])


def has_a_rank(league, name):
    text = page_cache.Snapshot(league.folder).standings.read_text()
    return page_cache.ServedStandings.model_validate_json(text).by_name[name].rank is not None


def step_until(task, is_done):
    assert any(task.step() and is_done() for _ in range(200))


def test_a_newcomers_rank_does_not_wait_for_the_site_which_is_finished_and_then_written_again(league):
    task, front = task_of(league), league.published / "index.html"
    task.step()
    fill_league(league.folder.path, ["cy"], 1, published=False)
    task.step()
    assert has_a_rank(league, "cy")
    assert not front.exists()

    step_until(task, front.exists)
    assert "cy@1" not in (league.published / "leaderboard.json").read_text("utf-8")
    step_until(task, lambda: "bots/cy.html" in front.read_text("utf-8"))
    assert (league.published / "bots/cy.html").exists()


def test_the_ranks_do_not_wait_for_a_command_that_is_publishing(league, monkeypatch):
    monkeypatch.setattr(publishing, "_SECONDS_BEFORE_TRYING_AGAIN", 0)
    task = task_of(league)
    with publishing.publishing_lock(league):
        for _ in range(3):
            task.step()
        assert has_a_rank(league, "ada")
        assert not league.published.exists()
    step_until(task, (league.published / "index.html").exists)


def test_a_site_that_cannot_be_written_is_reported_and_is_tried_again(league, monkeypatch):
    monkeypatch.setattr(publishing, "_SECONDS_BEFORE_TRYING_AGAIN", 0)
    task, status = task_of(league), StatusFile(league.folder, "pages")
    league.published.mkdir(parents=True)
    (in_the_way := league.published / "bots").touch()
    step_until(task, lambda: status.read().problem)
    assert "bots" in status.read().problem
    in_the_way.unlink()
    step_until(task, lambda: not status.read().problem)
    assert (league.published / "index.html").exists()


def test_a_failure_to_rate_lets_go_of_the_site_so_that_no_command_waits_for_ever(league):
    task, kept = task_of(league), page_cache.Snapshot(league.folder)
    task.step()
    with pytest.raises(Timeout):
        publishing.publishing_lock(league).acquire(blocking=False)
    kept.stamp.unlink()
    kept.stamp.mkdir()
    fill_league(league.folder.path, ["cy"], 1, published=False)
    with pytest.raises(IsADirectoryError):
        task.step()
    with publishing.publishing_lock(league).acquire(blocking=False) as lock:
        assert lock.is_locked
