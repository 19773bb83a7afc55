"""The pages' process, one step at a time."""

import pytest

from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.server import snapshot
from arena.server.background import pages, publishing
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from tests.support.filled_league import fill_league
from tests.support.server import eventually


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
    monkeypatch.setattr(publishing.Publisher, "step", lambda *_: None)
    task, kept = task_of(league), snapshot.Snapshot(league.folder)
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

    monkeypatch.setattr(snapshot, "SECONDS_WANTED", -1)
    fill_league(league.folder.path, ["di"], 1, published=False)
    task.step()
    assert list(kept.pages.copies.iterdir()) == []


@pytest.mark.slow
def test_a_newcomers_rank_does_not_wait_for_a_large_site_to_be_published(league, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_MATCHES_IN_PLACE", 0)
    task, front = task_of(league), league.published / "index.html"
    with publishing.publishing_lock(league):  # So the site cannot be finished.
        task.step()
        fill_league(league.folder.path, ["cy"], 1, published=False)
        task.step()
        rows = snapshot.ServedStandings.model_validate_json(
            snapshot.Snapshot(league.folder).standings.read_text()
        )
        assert rows.by_name["cy"].rank
        assert not front.exists()
    eventually(lambda: task.step() and front.exists())
    assert "bots/cy.html" in front.read_text("utf-8")
