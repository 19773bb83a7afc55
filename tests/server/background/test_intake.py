"""The order of the queue, and uploads in the sandbox."""

import pytest

from arena.server.background.intake import next_in_turn
from arena.store.server.uploads import Upload
from tests.support.command import Arena
from tests.support.containers import stand_in
from tests.support.server import eventually, served
from tests.support.small_bots import stdio_bot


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
        Upload(1, "a", "", 1, started=99, failure="disk"),
        Upload(2, "a", "", 2),
        Upload(3, "b", "", 3),
    ]
    assert next_in_turn(waiting, {"a": 99, "b": 0}, now=100).id == 3
    assert next_in_turn(waiting[:2], {"a": 99}, now=100) is None
    assert next_in_turn(waiting[:2], {"a": 99}, now=105).id == 1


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
        assert "the arena failed" in ada.verdict(accepted)["reason"]
        assert ada.get("/api/v1/me").json()["uploads_left"] == 20
        assert ["Only organisers see this" in each.get("/uploads/1").text for each in (ada, boss)] == [
            False,
            True,
        ]

        broken.unlink()
        assert boss.fill("/organiser/uploads/1/again").status_code == 303
        verdict = ada.verdict(accepted)
        assert verdict["bot"] == "ada@1"
        assert "Its Dockerfile is not used" in verdict["report"]

        (bot / "requirements.txt").write_text(f"six @ {server.url}/six.whl\n")
        assert "URL" in ada.submit(bot)["reason"]
