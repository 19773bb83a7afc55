"""The order of the queue, and uploads in the sandbox."""

import io
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import Mock

import pytest

from arena.actions.upload_queue import MAX_TRIES, next_in_turn
from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.server.accounts import invite
from arena.server.background.checking_uploads import CheckingUploads
from arena.server.background.slots import Slots
from arena.server.background.status import StatusFile
from arena.server.live_league import LiveLeague
from arena.server.uploads import accept_upload
from arena.store.server.uploads import UPLOAD_QUEUE, Upload
from arena.user_messages.errors import MachineError
from tests.support.command import Arena
from tests.support.containers import stand_in
from tests.support.filled_league import fill_league
from tests.support.server import served
from tests.support.small_bots import stdio_bot
from tests.support.waiting import eventually


def test_accounts_take_turns_and_each_keeps_its_own_order():
    waiting = [Upload(number, name, "", received=number) for number, name in enumerate("aaabcb", 1)]
    starts, order = dict.fromkeys("abc", 0.0), []
    while upload := next_in_turn(waiting, starts, now=100):
        waiting.remove(upload)
        order.append(upload.id)
        starts[upload.account] = 10 + len(order)
    assert order == [1, 4, 5, 2, 6, 3]


def test_an_upload_that_just_failed_waits_and_holds_back_only_its_owners():
    waiting = [
        Upload(1, "a", "", 1, started=99, tries=1, failure="disk"),
        Upload(2, "a", "", 2),
        Upload(3, "b", "", 3),
    ]
    assert next_in_turn(waiting, {"a": 99, "b": 0}, now=100).id == 3
    assert next_in_turn(waiting[:2], {"a": 99}, now=100) is None
    assert next_in_turn(waiting[:2], {"a": 99}, now=105).id == 1
    again = [replace(waiting[0], tries=4)]
    assert [bool(next_in_turn(again, {"a": 99}, now)) for now in (99 + 624, 99 + 626)] == [False, True]


def test_an_upload_waits_while_the_rules_differ_from_those_that_were_played(tmp_path):
    fill_league(tmp_path, ["ada", "bob"], 1, {"rules.max_hands": 1}, published=False)
    with task_of(tmp_path, sent_to_a_sandbox=False) as (task, verdict):
        settings = tmp_path / "league.toml"
        settings.write_text(settings.read_text().replace("max_hands = 1", "max_hands = 20"))
        assert not task.step()
        assert "its rules cannot change" in StatusFile(Folder(tmp_path), "uploads").read().problem
        assert (verdict().status, verdict().tries) == ("queued", 0)


def test_what_was_sent_to_a_sandbox_is_never_run_without_one(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "arena.league.entries.pinning.find_engine", Mock(side_effect=MachineError("no engine"))
    )
    init_league(Folder(tmp_path), {})
    with task_of(tmp_path, sent_to_a_sandbox=True) as (task, verdict):
        assert task.step()
        assert (verdict().status, verdict().failure) == ("queued", "no engine")
        assert not (tmp_path / "ran").exists()


@contextmanager
def task_of(path, sent_to_a_sandbox):
    """The uploads task of a server with --trusted, with one upload in its queue."""
    with open_league(Folder(path)) as league:
        source = io.BytesIO(f"open({str(path / 'ran')!r}, 'w')".encode())
        upload = accept_upload(
            league, invite(league, "cleo").account, "bot.py", source, is_trusted=not sent_to_a_sandbox
        )

        def verdict():
            with league.database.reading() as session:
                return UPLOAD_QUEUE.with_id(session, upload.id)

        yield (
            CheckingUploads(
                LiveLeague(league), StatusFile(league.folder, "uploads"), Slots(1, None, False), True
            ),
            verdict,
        )


@pytest.mark.containers
def test_an_upload_runs_only_in_the_sandbox_and_the_machines_failure_costs_it_nothing(
    one_engine, tmp_path, monkeypatch
):
    down, broken = tmp_path / "down", tmp_path / "broken"
    script = f"""[ -e {down} ] && exit 1
        [ -e {broken} ] && [ "$1" != version ] && echo "no space left" >&2 && exit 1"""
    stand_in(one_engine, tmp_path, monkeypatch, script)
    bot = stdio_bot(tmp_path / "bot", at_start=f"assert not os.path.exists({str(tmp_path)!r})")
    (bot / "Dockerfile").write_text("FROM scratch\nRUN false\n")
    with served(Arena(tmp_path / "league"), sandbox__dockerfiles=True) as server:
        boss, ada = server.entrant("boss", organiser=True), server.entrant("ada")
        down.touch()
        accepted = ada.upload(bot)
        eventually(lambda: "version` failed" in boss.get("/organiser").text)
        assert ada.get(accepted.headers["location"]).json()["status"] == "queued"

        down.rename(broken)
        eventually(lambda: "no space left" in boss.get("/organiser").text)
        with server.league() as league, league.database.writing() as session:
            UPLOAD_QUEUE.store(session, replace(UPLOAD_QUEUE.with_id(session, 1), tries=MAX_TRIES))
        assert "the arena failed" in ada.verdict(accepted)["reason"]
        assert ada.get("/api/v1/me").json()["uploads_left"] == 20
        assert ["Only organisers see this" in each.get("/uploads/1").text for each in (ada, boss)] == [
            False,
            True,
        ]

        assert 'action="/organiser/uploads/1/again"' in boss.get("/organiser").text
        broken.unlink()
        assert boss.fill("/organiser/uploads/1/again").status_code == 303
        verdict = ada.verdict(accepted)
        assert verdict["bot"] == "ada@1"
        assert "Its Dockerfile is not used" in verdict["report"]

        (bot / "requirements.txt").write_text(f"six @ {server.url}/six.whl\n")
        assert "URL" in ada.submit(bot)["reason"]
