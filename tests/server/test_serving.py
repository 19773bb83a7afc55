"""Starting the server, killing it, and putting it behind the manual's proxy."""

import contextlib
import random
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import threading
import time
from itertools import count

import httpx
import psutil
import pytest

from arena.store.server.uploads import latest_uploads
from tests.support.command import REPOSITORY, Arena
from tests.support.containers import containers
from tests.support.server import PASSWORD, served, zipped
from tests.support.slowed_league import stored
from tests.support.small_bots import stdio_bot, thinker
from tests.support.stored_games import all_games
from tests.support.waiting import eventually

# A group is started early, so that the long test of kills does not run alone at the end.
pytestmark = pytest.mark.xdist_group("serving")

BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (REPOSITORY / "docs/serving.md").read_text(), re.DOTALL))


def test_with_no_engine_it_refuses_to_start(tmp_path):
    arena = Arena(tmp_path / "league", PATH=str(tmp_path), ARENA_ENGINE="")
    assert "for your own bots only, run `arena serve --trusted`" in arena.error("serve", status=3)
    assert list(arena.folder.iterdir()) == []


def test_trusted_uploads_are_served_only_on_loopback(arena):
    assert "cannot serve 192.0.2.1" in arena.error("serve", "--trusted", "--host", "192.0.2.1")
    (arena.folder / "league.toml").write_text('[server]\nurl = "https://spades.example.org/"\n')
    assert "cannot serve spades.example.org" in arena.error("serve", "--trusted")


def test_a_port_that_is_taken_is_named(arena):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --port" in arena.error("serve", "--trusted", "--port", taken.getsockname()[1])


@pytest.mark.slow
def test_the_manuals_unit_runs_the_server_and_stopping_it_leaves_nothing(arena, tmp_path):
    unit = dict(re.findall(r"^(\w+)=(.*)$", BLOCKS["ini"], re.MULTILINE))
    _, _, _, command, *options = shlex.split(unit["ExecStart"])
    assert command == "serve"
    with served(arena, *options, "--trusted", afresh=True, boards=100_000) as server:
        for name in ("ada", "bob"):
            server.entrant(name).submit(thinker(tmp_path / name, bid_ms=5))
        family = eventually(
            lambda: len(found := psutil.Process(server.process.pid).children(True)) > 5 and found
        )
        server.process.terminate()
        assert server.process.wait(60) == int(unit["SuccessExitStatus"])
    assert [each for each in psutil.wait_procs(family, 10)[1] if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.containers
def test_twenty_kills_lose_no_accepted_upload_and_no_stored_game(one_engine, arena, tmp_path):
    label, accepted = f"test={tmp_path.name}-{time.time()}", []
    arriving, stopping = threading.Event(), threading.Event()
    changes = {"boards": 30, "sandbox__engine_flags": [f"--label={label}"], "server__uploads_a_day": 1000}
    with served(arena, "--jobs", 2, gauntlet=["random"], **changes) as server, server.league() as league:
        entrants = [server.entrant(name, signed_in=False) for name in ("ada", "bob")]

        def slowly(number):
            """An upload that takes a second to arrive, of a bot that takes a second to build."""
            bot = thinker(tmp_path / "bot", bid_ms=20)
            (bot / "version").write_text(str(number))
            with (bot / "bot.toml").open("a") as manifest:
                manifest.write('build = ["sleep", "1"]\n')
            yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="bot.zip"\r\n\r\n'
            arriving.set()
            time.sleep(1)
            arriving.clear()
            yield zipped(bot) + b"\r\n--x--\r\n"

        def keep_uploading():
            multipart = {"Content-Type": "multipart/form-data; boundary=x"}
            for number in count():
                with contextlib.suppress(httpx.TransportError):
                    entrant = entrants[len(accepted) % 2]
                    answer = entrant.post("/api/v1/submissions", content=slowly(number), headers=multipart)
                    assert answer.status_code == 202
                    accepted.append((entrant, answer))
                while sum(each.is_waiting for each in uploads()) > 1 and not stopping.wait(0.2):
                    pass
                if stopping.wait(0.2):
                    return

        def uploads():
            with league.database.reading() as session:
                return latest_uploads(session, 1000)

        def games():
            with league.database.reading() as session:
                return set(all_games(session))

        def playing():
            """Return once the ladder has stored more games, and has more still to play."""
            before = stored(arena)
            eventually(lambda: stored(arena) > before)

        def at(status):
            return lambda: eventually(lambda: any(each.status == status for each in uploads()))

        (uploader := threading.Thread(target=keep_uploading)).start()
        try:
            for wait_for_a_point in [
                playing,
                at("building"),
                at("checking"),
                lambda: eventually(arriving.is_set),
            ] * 5:
                wait_for_a_point()
                before = games()
                server.kill()
                server.start()
                assert games() >= before
        finally:
            stopping.set()
            uploader.join()

        verdicts = [entrant.verdict(answer) for entrant, answer in accepted]
        assert len(verdicts) >= 5
        assert [each["reason"] for each in verdicts if each["status"] != "entered"] == []
        eventually(lambda: not any(each.is_waiting for each in uploads()))
        table = server.finished("random@1", *(each.get("/api/v1/me").json()["bot"] for each in entrants))
        assert table["games"] == 120
        assert [game.fault for game in games() if game.fault] == []
        assert len({each.bot for each in uploads()}) == len(uploads())
    assert arena.json("verify")["verified"]
    eventually(lambda: containers(one_engine, label) == [], 60)


@pytest.mark.proxy
def test_it_works_behind_the_manuals_tls_proxy(arena, tmp_path):
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    key, certificate = tmp_path / "privkey.pem", tmp_path / "fullchain.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"https://127.0.0.1:{port}"

    with served(arena, "--trusted", server__url=url) as server, contextlib.ExitStack() as stack:
        site = (
            BLOCKS["nginx"]
            .replace("listen 443", f"listen 127.0.0.1:{port}")
            .replace(":8000", f":{server.port}")
        )
        site = site.replace("/etc/letsencrypt/live/spades.example.org", str(tmp_path))
        scratch = [
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        ]
        (config := tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} "
            f"http {{ {' '.join(scratch)} {site} }}"
        )
        nginx = stack.enter_context(subprocess.Popen(["nginx", "-e", "stderr", "-c", config]))
        stack.callback(nginx.terminate)
        eventually((tmp_path / "pid").exists, 30)

        invited = arena.json("invite", "ada")
        assert invited["link"].startswith(f"{url}/invite/")
        trust = ssl.create_default_context(cafile=certificate)
        ada = server.stranger(base_url=url, verify=trust)
        assert "Secure" in ada.fill(invited["link"], password=PASSWORD).headers["set-cookie"]
        assert "<h1>ada</h1>" in ada.get("/me").text

        bot = stdio_bot(tmp_path / "bot")
        (bot / "model").write_bytes(random.Random(1).randbytes(3 * 2**20))
        author = Arena(tmp_path / "home", ARENA_API_TOKEN=invited["token"], SSL_CERT_FILE=str(certificate))
        assert author.json("submit", bot, "--to", url)["bot"] == "ada@1"

        # The proxy says where a request came from, whatever the request claims.
        guessers = [server.stranger(f"192.0.2.{number}", base_url=url, verify=trust) for number in range(11)]
        assert [each.fill("/sign-in", name="ada").status_code for each in guessers] == [403] * 10 + [429]
