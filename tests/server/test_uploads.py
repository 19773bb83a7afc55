"""Uploads: their verdicts, their limits, and the command that sends them."""

import json
import os
import socket
import stat
import time
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.server.uploads import plain_file_name, remove_spare_files
from tests.support.command import Arena
from tests.support.server import served
from tests.support.small_bots import stdio_bot

pytestmark = pytest.mark.xdist_group("uploads")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its ladder is paused."""
    arena = Arena(tmp_path_factory.mktemp("uploads") / "league")
    with served(arena, "--trusted", server__upload_mb=1, server__uploads_a_day=3) as server:
        server.boss = server.entrant("boss", organiser=True)
        server.boss.fill("/organiser/pause", paused="yes")
        yield server


@pytest.fixture
def author(tmp_path):
    """The command on an entrant's own machine."""
    return Arena(tmp_path / "home", XDG_CONFIG_HOME=str(tmp_path / "config"), ARENA_API_TOKEN="")


@pytest.mark.slow
def test_a_refused_upload_leaves_the_last_version_in_play(server, tmp_path):
    ada = server.entrant("ada")
    good = ada.submit(stdio_bot(tmp_path / "someone-else"))
    assert (good["status"], good["bot"], good["reason"]) == ("entered", "ada@1", None)
    assert "bot.zip passed" in good["report"]

    bad = ada.submit(stdio_bot(tmp_path / "bad", at_start="1 / 0"))
    assert (bad["status"], bad["bot"]) == ("refused", None)
    assert "failed its check" in bad["reason"]
    assert "ZeroDivisionError" in bad["report"]
    assert str(server.arena.folder) not in bad["report"]
    assert "ada@1 is still in play" in ada.get("/me").text
    assert ada.get("/api/v1/me").json()["bot"] == "ada@1"

    for folder in (server.arena.folder / ".arena" / "uploads").iterdir():
        os.utime(folder, (0, 0))
    with server.league() as league:
        remove_spare_files(league)
    assert [ada.get(f"/uploads/{each['id']}/file").status_code for each in (good, bad)] == [200, 404]


@pytest.mark.slow
def test_a_rival_is_not_told_whose_bot_theirs_is_the_same_as(server, tmp_path):
    server.entrant("original", signed_in=False).submit(stdio_bot(tmp_path / "bot", bid=5))
    copied = server.entrant("copier", signed_in=False).submit(tmp_path / "bot")
    assert copied["bot"] == "copier@1"
    assert "original" not in json.dumps(copied)


@pytest.mark.slow
def test_the_quota_counts_refusals_and_says_when_it_ends(server):
    bob = server.entrant("bob", signed_in=False)
    assert [bob.submit(b"git+https://localhost/bot.git", "bot.txt")["status"] for _ in range(3)] == [
        "refused"
    ] * 3
    over = bob.upload(b"1")
    assert over.status_code == 429
    assert over.json()["reason"] == "you have used your 3 uploads for 24 hours; the next is allowed in 24.0 h"
    assert 86_000 < int(over.headers["retry-after"]) <= 86_400


@pytest.mark.slow
def test_a_file_over_the_limit_is_refused_however_it_is_sent(server):
    cleo = server.entrant("cleo", signed_in=False)

    def unmeasured():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.zip"\r\n\r\n'
        yield from [bytes(2**16)] * 20

    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    answers = [cleo.upload(bytes(2**20 + 1)), cleo.upload(bytes(2**21))]
    answers.append(cleo.post("/api/v1/submissions", content=unmeasured(), headers=multipart))
    assert [(each.status_code, each.json()["reason"][:21]) for each in answers] == [
        (413, "an upload may be 1 MB")
    ] * 3
    assert cleo.get("/api/v1/me").json()["uploads_left"] == 3
    assert [cleo.upload(b"").status_code for _ in range(8)] == [422] * 7 + [429]


@pytest.mark.slow
def test_a_stranger_is_refused_before_any_of_the_file_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = "POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nContent-Length: 1000\r\n"
        connection.sendall(f"{head}Content-Type: multipart/form-data; boundary=x\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 401"


@pytest.mark.slow
def test_the_late_and_the_disqualified_are_refused(server):
    dan = server.entrant("dan", signed_in=False)
    assert server.boss.fill("/organiser/entrants/dan/disqualify").status_code == 303
    assert (answer := dan.upload(b"1")).status_code == 403
    assert answer.json()["reason"] == "dan is disqualified; ask the organiser"
    server.boss.fill("/organiser/entrants/dan/reinstate")

    server.set(deadline=datetime.fromtimestamp(int(time.time()) - 1, UTC))
    try:
        assert (answer := dan.upload(b"1")).status_code == 403
        assert answer.json()["reason"].startswith("the deadline was ")
    finally:
        server.set(deadline=datetime(2999, 1, 1, tzinfo=UTC))


@pytest.mark.slow
def test_login_saves_a_token_with_which_submit_prints_the_verdict(server, author, tmp_path):
    eve, bot = server.entrant("eve"), stdio_bot(author.folder / "mybot")
    assert "arena login" in author.error("submit", bot, "--to", server.url)
    assert "does not know your token" in author("login", server.url, stdin="abc\n", status=2).stderr
    assert "You are eve" in author("login", f"{server.url}/me", stdin=f" {eve.token}\r\n").stdout
    assert stat.S_IMODE((tmp_path / "config/spades-arena/tokens.json").stat().st_mode) == 0o600

    (bot / ".arena").mkdir()
    (bot / ".arena" / "my-own-secret").write_text("1")
    assert (
        f"Entered eve@1. Watch its rank at {server.url}/me"
        in author("submit", bot, "--to", server.url, "-m", "my <secret> plan").stdout
    )
    assert "my &lt;secret&gt; plan" in eve.get("/me").text
    for page in "/bots/eve@1", "/api/v1/bots/eve", "/leaderboard.json":
        assert ("eve@1" in (text := eve.get(page).text), "plan" in text) == (True, False)
    (bot / "bot.py").write_text("raise SystemExit('\\x1b[31mno')")
    refused = author.json("submit", bot, "--to", server.url, status=1)
    assert (refused["entered"], refused["status"]) == (False, "refused")
    sent = eve.get(f"/uploads/{refused['id']}/file").content
    assert (b"bot.toml" in sent, b"my-own-secret" in sent) == (True, False)


@pytest.mark.slow
def test_submit_names_what_is_wrong_before_it_sends(server, author):
    author.env["ARENA_API_TOKEN"] = server.entrant("fay", signed_in=False).token
    (author.folder / "big.zip").write_bytes(bytes(2**21))
    assert "is 2.0 MB, and this league takes 1 MB" in author.error(
        "submit", "big.zip", "--to", server.url, status=1
    )
    assert "leave out --trusted" in author.error("submit", "big.zip", "--to", server.url, "--trusted")
    assert "is not a server's address" in author.error("submit", "big.zip", "--to", "localhost:8000")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert "cannot reach" in author.error("submit", "big.zip", "--to", nowhere, status=3)


@given(
    st.text() | st.sampled_from(["..", "../../league.db", "C:\\Users\\me\\bot.py", ".py", "-rf", "a" * 999])
)
def test_any_file_name_becomes_a_plain_one(sent_as):
    name = plain_file_name(sent_as)
    assert name[0].isalnum()
    assert len(name.encode()) < 100
    assert name.isprintable()
    assert not set(name) & set("/\\\"'<>$`;&|*")
    assert name.endswith(".py") or not sent_as.endswith(".py")
