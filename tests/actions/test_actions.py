"""An action settles the queue first, can meet another, and leaves nothing behind when it fails."""

import io
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import pytest
from filelock import FileLock

from arena.actions.backup import back_up
from arena.actions.rounds import begin_round
from arena.actions.upload_queue import MAX_TRIES, settle_uploads
from arena.league.folder import Folder
from arena.league.opening import init_league
from arena.server import accounts
from arena.server.live_league import LiveLeague
from arena.server.uploads import accept_upload
from arena.store.server.uploads import UPLOAD_QUEUE
from arena.user_messages.errors import InputError, MachineError
from tests.support.command import Arena
from tests.support.filled_league import fill_league
from tests.support.reading import export, opened, published, table
from tests.support.server import QUICK_LEAGUE, zipped
from tests.support.small_bots import stdio_bot


def queue(path, name, is_trusted=True):
    """Leave an upload in the queue, as a server does that stops just after it has answered."""
    content = io.BytesIO(zipped(stdio_bot(path.parent / name)))
    with opened(path) as league:
        account = accounts.invite(league, name, False).account
        return accept_upload(league, account, "bot.zip", content, is_trusted)


def upload_now(path, upload_id):
    with opened(path) as league, league.database.reading() as session:
        return UPLOAD_QUEUE.with_id(session, upload_id)


def edit(path, **changes):
    folder = Folder(path)
    folder.settings_file.write_text(folder.read_settings(changes)[0])


@pytest.fixture
def waiting(tmp_path):
    """A league that is no longer served, with Ada's upload in its queue."""
    arena = Arena(tmp_path / "league")
    init_league(Folder(arena.folder), QUICK_LEAGUE | {"boards": 1, "gauntlet": ["random"]})
    queue(arena.folder, "ada")
    return arena


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("actions")
    fill_league(path, ["ada", "bob", "cy"], 1, {"rules.max_hands": 1, "boards": 1, "gauntlet": ["bob", "cy"]})
    return path


@pytest.fixture
def played(original, tmp_path):
    return Arena(shutil.copytree(original, tmp_path / "league"))


@pytest.mark.slow
def test_a_round_has_the_uploads_that_were_waiting_and_even_one_that_the_arena_failed(waiting):
    failed = replace(queue(waiting.folder, "bob"), status="refused", tries=MAX_TRIES, failure="disk full")
    with opened(waiting.folder) as league, league.database.writing() as session:
        UPLOAD_QUEUE.store(session, failed)
    waiting("run-league", "--round", "one", "--jobs", 1)
    assert sorted(table(waiting.folder, "one").entries) == ["ada@1", "bob@1", "random@1"]


def test_two_commands_at_once_grade_a_waiting_upload_and_check_it_once(waiting):
    with ThreadPoolExecutor(2) as threads:
        for grades in threads.map(waiting.json, ["grades"] * 2):
            assert [(row["bot"], row["status"]) for row in grades["grades"]] == [("ada", "playing")]
    assert upload_now(waiting.folder, 1).tries == 1


@pytest.mark.slow
def test_reveal_enters_a_waiting_upload_and_stays_open_until_it_has_played(waiting):
    assert "2 games not played" in waiting("reveal", status=1).stderr
    waiting("run-league", "--jobs", 1)
    waiting("reveal")
    assert [row["games"] for row in published(waiting.folder)["standings"] if row["name"] == "ada"] == [2]


def test_an_upload_that_came_before_a_retirement_does_not_undo_it(played):
    upload, other = queue(played.folder, "ada"), queue(played.folder, "dee")
    played("retire", "ada")
    assert [upload_now(played.folder, each.id).status for each in (upload, other)] == ["entered", "queued"]
    assert "ada@2" not in table(played.folder).entries


@pytest.mark.slow
@pytest.mark.parametrize("command", [("backup", "copy"), ("-C", "copy", "init", "--from", ".")])
def test_a_backup_and_a_final_have_the_upload_that_was_waiting(waiting, command):
    waiting(*command)
    assert "ada@1" in table(waiting.folder / "copy").entries


def test_with_no_engine_nothing_is_graded_but_the_queue_is_backed_up(played, tmp_path):
    upload = queue(played.folder, "dee", is_trusted=False)
    arena = Arena(played.folder, PATH=str(tmp_path), ARENA_ENGINE="")
    assert "an upload has to be checked first" in arena("grades", status=3).stderr
    assert "holds the queue as it is" in arena("backup", "copy").stderr
    assert upload_now(played.folder / "copy", upload.id) == upload_now(played.folder, upload.id) == upload


def test_a_command_leaves_the_queue_to_a_server_and_reports_its_failure(played):
    upload = queue(played.folder, "dee")
    with opened(played.folder) as league, FileLock(league.folder.task_lock("uploads")):
        with pytest.raises(InputError, match="1 upload in the queue must be checked first"):
            begin_round(league, "one", seconds=0)
        with league.database.writing() as session:
            UPLOAD_QUEUE.store(
                session, replace(upload, tries=4, started=upload.received, failure="disk full")
            )
        with pytest.raises(MachineError, match=r"from dee.*disk full"):
            settle_uploads(league)
    assert "there is none" in played.error("cancel-round", "one")


def test_reveal_is_refused_while_a_round_has_games_to_play_until_that_is_cancelled(played):
    edit(played.folder, boards=2)
    with opened(played.folder) as league:
        begin_round(league, "one")
        begin_round(league, "one")
    assert "arena cancel-round one" in played.error("reveal", "--yes")
    assert "that is one" in played.error("cancel-round", "two")
    games = export(played.folder)
    played("cancel-round", "one")
    assert played("reveal").stdout.strip() == published(played.folder)["secret"]
    assert export(played.folder) == games


def test_reveal_closes_a_round_whose_games_are_all_played(played):
    with opened(played.folder) as league:
        begin_round(league, "one")
    assert played("reveal").stdout.strip() == published(played.folder, "one")["secret"]


def test_of_two_backups_at_once_one_is_whole_and_the_other_is_refused(played, tmp_path):
    together, target = threading.Barrier(2), tmp_path / "backups/copy"

    def run():
        with opened(played.folder) as league:
            together.wait()
            back_up(league, target)

    with ThreadPoolExecutor(2) as threads:
        errors = [each.exception() for each in [threads.submit(run), threads.submit(run)]]
    assert ["already exists" in str(each) for each in errors if each] == [True]
    assert (export(target), list(target.parent.iterdir())) == (export(played.folder), [target])


def test_a_backup_that_fails_leaves_nothing(played, tmp_path, monkeypatch):
    (backups := tmp_path / "backups").mkdir()
    with opened(played.folder) as league:
        monkeypatch.setattr(league.database, "copy_to", Mock(side_effect=MachineError("the disk is full")))
        with pytest.raises(MachineError):
            back_up(league, backups / "copy")
    assert list(backups.iterdir()) == []


def test_a_misspelt_gauntlet_drops_no_game_from_the_server_or_the_grades(played):
    with opened(played.folder) as league:
        live = LiveLeague(league)
        live.now()
        edit(played.folder, gauntlet=["bobb", "cy"])
        assert (live.now().settings.gauntlet, "did you mean 'bob'" in live.problem) == (["bob", "cy"], True)
        assert "did you mean 'bob'" in played.error("grades")
        assert "did you mean 'bob'" in played.error("retire", "bob")
        played("submit", stdio_bot(played.folder.parent / "bobb"), "--trusted")
        assert (live.now().settings.gauntlet, live.problem) == (["bobb", "cy"], None)
        edit(played.folder, gauntlet=["bob", "cy", "greedy"])
        assert "greedy" in live.now().settings.gauntlet
    assert "bob@1" in table(played.folder).entries
