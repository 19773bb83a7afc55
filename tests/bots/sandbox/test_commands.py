"""The sandbox as the organiser meets it."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from arena.rules.deals import match_key
from tests.support.command import QUICK, REPOSITORY
from tests.support.containers import image, run
from tests.support.small_bots import stdio_bot

SEARCHER = """
    import glob
    SURROUNDINGS = [open(name, errors="replace").read() for name in (
        "/proc/self/cmdline", "/proc/self/environ", "/proc/self/mountinfo", "/etc/hostname", "/etc/hosts"
    )] + glob.glob("/run/**", recursive=True) + glob.glob("/tmp/**", recursive=True)
    print(json.dumps(SURROUNDINGS), file=sys.stderr)
    sys.stdin = (print(line, end="", file=sys.stderr, flush=True) or line for line in sys.stdin)
"""


def test_a_grpc_bot_in_a_strangers_folder_plays_a_match_in_the_sandbox(engine, arena, tmp_path):
    bot = REPOSITORY / "docker/example-bot"
    contained = arena.json("match", bot, "greedy", "--sandbox", "--boards", 3, "--seed", "s", *QUICK)
    local = arena.json("match", bot / "bot.py", "greedy", "--boards", 3, "--seed", "s", *QUICK)
    assert contained["forfeits"] == []
    assert contained | {"bots": None} == local | {"bots": None}


def test_check_with_sandbox_runs_the_folder_in_a_container(one_engine, arena, tmp_path):
    bot = stdio_bot(tmp_path / "bot", before_move="open('/bot/notes', 'w')")
    problem = arena.json("check", bot, "--sandbox", status=1)["problem"]
    assert "Read-only file system" in problem["output"]


def test_a_bot_that_searches_its_surroundings_finds_no_secret_and_no_hidden_card(engine, arena, tmp_path):
    arena("init", "--no-reference-bots")
    arena("submit", stdio_bot(tmp_path / "spy", at_start=SEARCHER))
    arena("submit", stdio_bot(tmp_path / "rival"), "--trusted")
    arena.env["ORGANISERS_PASSWORD"] = "swordfish"
    arena("run-league", "--boards", 1, "--jobs", 1, "--max-hands", 1)
    seen = arena.json("logs", "spy")["output"]
    with closing(sqlite3.connect(arena.folder / ".arena/league.db")) as database:
        ((secret, line_up),) = database.execute("SELECT secret, line_up FROM league, match")

    assert "HOME=/tmp" in seen
    key = match_key(bytes.fromhex(secret), line_up).hex()
    assert [word for word in (secret, key, "rival", "swordfish", str(arena.folder)) if word in seen] == []
    deal = [{f"CARD_{card}" for card in hand} for hand in arena.games()[0]["hands"][0]["deal"]]
    requests = [line for line in seen.splitlines()[1:] if "request" in json.loads(line)]
    assert len(requests) > 5
    (seat,) = {json.loads(line)["request"]["turns"][0]["view"]["seat"] for line in requests}
    for line in requests:
        played = json.loads(line)["request"]["turns"][0]["view"]["played"]
        assert set(re.findall(r"CARD_\w+", line)) <= deal[seat] | set(played)


def test_an_image_with_a_volume_or_over_the_size_limit_is_refused(engine, arena):
    assert "declares a volume (/data)" in arena.error("submit", image(engine, "VOLUME /data"), "--name", "x")
    (arena.folder / "league.toml").write_text("[sandbox]\nimage_mb = 10\n")
    assert "over the limit of 10 (sandbox.image_mb)" in arena.error("submit", image(engine), "--name", "x")


def test_an_image_for_another_processor_is_refused(engine, arena, tmp_path):
    (tmp_path / "Dockerfile").write_text('FROM scratch\nCOPY Dockerfile /\nCMD ["/bot"]\n')
    foreign = run(engine, "build", "--quiet", "--platform=linux/s390x", tmp_path).split()[-1]
    assert "is built for linux/s390x" in arena.error("submit", foreign, "--name", "x")


def test_an_image_whose_command_is_missing_fails_its_check(engine, arena):
    problem = arena.json("check", "docker://" + image(engine, 'CMD ["/no/such/bot"]'), status=1)["problem"]
    assert problem["kind"] == "no-start"
    assert "/no/such/bot" in problem["reason"]


@pytest.mark.parametrize("command", ["submit {}", "check {} --sandbox", "match {} greedy --sandbox"])
def test_with_no_engine_an_untrusted_bot_is_refused_and_never_run(arena, tmp_path, command):
    bot = stdio_bot(tmp_path / "bot", at_start=f"open({str(tmp_path / 'ran')!r}, 'w')")
    arena.env["PATH"] = str(tmp_path)
    arena.env.pop("ARENA_ENGINE", None)
    refusal = arena.error(*(word.format(bot) for word in command.split()), status=3)
    assert "docker is not installed, and podman is not installed" in refusal
    assert not (tmp_path / "ran").exists()
