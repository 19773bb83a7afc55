"""Engines as people have them: newer, with no root, or on a platform that gets in the way."""

import gzip
import hashlib
import json
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil
import pytest

from arena.bots.images.stored_image import ensure_loaded
from arena.bots.program import ImageProgram
from arena.bots.running import cleanup
from arena.bots.sandbox import engine as engines
from arena.bots.sandbox import platforms
from arena.bots.sandbox.applied_limits import unapplied_limits
from arena.bots.sandbox.engine import Engine
from arena.bots.sources.entry_files import entry_program
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit
from arena.league.folder import Folder
from arena.user_messages.errors import MachineError
from tests.support.command import REPOSITORY
from tests.support.containers import BASE_IMAGE, contained, run, stand_in
from tests.support.engines import STATE
from tests.support.packed import tar, written
from tests.support.small_bots import stdio_bot

ALL_LIMITS = ["memory", "CPU", "processes"]


def works(report):
    return {each["subject"]: each["works"] for each in report["findings"]}


def with_dockerfile(folder, *lines, **code):
    steps = [f"FROM {BASE_IMAGE}", "COPY bot.py /", *lines, 'CMD ["python3", "-S", "/bot.py"]']
    return written(stdio_bot(folder, **code), {"Dockerfile": "\n".join(steps)})


@pytest.mark.parametrize(
    ("membership", "files", "unapplied"),
    [
        (
            "0::/libpod-c0.scope/container",
            {
                "libpod-c0.scope/memory.max": "512",
                "libpod-c0.scope/cpu.max": "max 100000",
                "libpod-c0.scope/container/pids.max": "256",
            },
            ["CPU"],
        ),
        # Rootless Podman with no systemd session leaves the container in the group of whoever started it.
        ("0::/user.slice", {"user.slice/memory.max": "512", "user.slice/pids.max": "256"}, ALL_LIMITS),
        (
            "4:memory:/c0\n2:cpu,cpuacct:/c0\n1:pids:/c0\n0::/",
            {
                "memory/c0/memory.limit_in_bytes": "9223372036854771712",
                "cpu/c0/cpu.cfs_quota_us": "100000",
                "pids/c0/pids.max": "256",
            },
            ["memory"],
        ),
    ],
)
def test_only_a_limit_on_the_containers_own_group_counts(tmp_path, membership, files, unapplied):
    assert unapplied_limits(membership, "c0", written(tmp_path, files)) == unapplied


def test_a_limit_that_inspect_shows_but_the_kernel_lacks_is_found(engine, tmp_path, monkeypatch):
    """The stand-in makes a real container with no limit on processes, and then claims that it has one."""
    script = """
        [ "$1" = create ] && exec "$REAL" "${@/#--pids-limit=*/--pids-limit=-1}"
        [[ "$*" = *HostConfig* ]] && exec echo '{"Memory": 1, "NanoCpus": 1, "PidsLimit": 256}'
    """
    stand_in(engine, tmp_path, monkeypatch, script)
    with (
        contained(engine, tmp_path) as start,
        pytest.raises(MachineError, match="will not limit a bot's processes"),
    ):
        start()


def test_doctor_finds_that_a_sound_engine_works(every_engine, arena):
    subjects = ["engine", "runtime", "container", "limits", "socket", "build"]
    assert works(arena.json("doctor")) == dict.fromkeys(subjects, True)


def test_doctor_says_how_to_reach_an_engine_that_refuses_this_user(arena, tmp_path):
    (written(tmp_path, {"docker": "#!/bin/sh\necho permission denied >&2; exit 1"}) / "docker").chmod(0o755)
    arena.env |= {"PATH": str(tmp_path), "ARENA_ENGINE": "docker"}
    assert "add your user to the group `docker`" in arena("doctor", status=1).stdout


@pytest.fixture
def rootless():
    """Runs the arena as an ordinary user, who needs a copy that is not under root's home."""
    if not (enter := STATE / "rootless" / "enter").exists():
        pytest.skip("there is no rootless Podman: see .ci/engines")
    with tempfile.TemporaryDirectory(dir=STATE) as name:
        home = Path(name)
        shutil.copytree(REPOSITORY / "arena", home / "arena")
        for folder in "docker", "proto", "reference_bots":
            shutil.copytree(
                REPOSITORY / folder, home / "arena" / folder, ignore=shutil.ignore_patterns("target")
            )
        packages = Path(sysconfig.get_path("purelib"))
        link = ["--link"] if packages.stat().st_dev == home.stat().st_dev else []
        subprocess.run(["cp", "-r", *link, packages, home / "packages"], check=True)
        (league := home / "league").mkdir()
        home.chmod(0o755)
        league.chmod(0o777)

        def arena(*arguments, status=0):
            variables = ["ARENA_ENGINE=podman", f"PYTHONPATH={home}:{home / 'packages'}"]
            command = [enter, *variables, "python3", "-P", "-m", "arena", *map(str, arguments)]
            done = subprocess.run(command, cwd=league, capture_output=True, text=True, check=False)
            assert done.returncode == status, done.stdout + done.stderr
            return done

        yield arena, league


@pytest.mark.containers
def test_rootless_podman_with_no_session_is_refused_until_the_organiser_does_without_limits(rootless):
    arena, league = rootless
    found = works(json.loads(arena("doctor", "--format", "json", status=1).stdout))
    assert [subject for subject, ok in found.items() if not ok] == ["limits"]
    bot = shutil.copy(REPOSITORY / "docker" / "example-bot" / "bot.py", league)
    assert "will not limit a bot's memory" in arena("submit", bot, status=3).stderr

    settings = "reference_bots = false\n[sandbox]\nrequire_limits = false\n[clock]\nreserve_ms = 60000"
    (written(league, {"league.toml": settings}) / "league.toml").chmod(0o666)
    assert "warning: podman will not limit" in arena("submit", bot).stderr
    arena("submit", "random")
    played = arena("run-league", "--boards", 1, "--max-hands", 1, "--jobs", 1, "--format", "json")
    assert [(each["games"], each["faults"]) for each in json.loads(played.stdout)["standings"]] == [
        (2, 0)
    ] * 2


def test_an_image_is_built_kept_by_its_layers_and_loaded_only_once(every_engine, tmp_path, monkeypatch):
    monkeypatch.setenv("BUILDX_NO_DEFAULT_ATTESTATIONS", "1")
    league = Folder(written(tmp_path / "league", {"league.toml": "[clock]\nreserve_ms = 60000"}))
    bot = with_dockerfile(tmp_path / "ada", at_start=f"os.environ['MINE']  # {tmp_path}")
    written(bot, {"bot.toml": (bot / "bot.toml").read_text() + 'env = { MINE = "1" }'})
    entry = submit(league, Submission(str(bot), dockerfile=True)).entry
    program = entry_program(league.bots_folder, entry)
    run(every_engine, "rmi", program.image_id)

    stand_in(every_engine, tmp_path, monkeypatch, f'[ "$1" = load ] && echo >>{tmp_path / "loads"}')
    ids = {ensure_loaded(engines.find_engine(), program).image_id for _ in range(2)}
    assert (len(ids), (tmp_path / "loads").read_text()) == (1, "\n")
    run(every_engine, "rmi", program.image_id)


def test_an_image_entry_that_the_release_stored_still_plays(every_engine, arena, tmp_path, monkeypatch):
    """Its folder holds one whole archive with no tags, and its digest is that of the configuration."""
    written(arena.folder, {"league.toml": "reference_bots = false\n[clock]\nreserve_ms = 60000"})
    league = Folder(arena.folder)
    bot = with_dockerfile(tmp_path / "ada", "LABEL spades-arena.transport=stdio", at_start=f"# {tmp_path}")
    entry = submit(league, Submission(str(bot), dockerfile=True)).entry
    submit(league, Submission("random"))
    kept, shared = league.bots_folder / entry.location, league.bots_folder / "shared"
    run(every_engine, "rmi", name := entry_program(league.bots_folder, entry).image_id)
    config, *layers = json.loads((kept / "image.json").read_text())["base"]
    files = {f"layer-{number}.tar": (shared / layer).read_bytes() for number, layer in enumerate(layers)}
    manifest = [{"Config": f"{config}.json", "RepoTags": [], "Layers": list(files)}]
    files |= {
        f"{config}.json": (shared / config).read_bytes(),
        "manifest.json": json.dumps(manifest).encode(),
    }
    assert entry.digest == f"sha256:{config}"
    shutil.rmtree(shared)
    (kept / "image.json").unlink()
    (kept / "image.tar").write_bytes(tar(files))

    standings = arena.json("run-league", "--boards", 1, "--max-hands", 1, "--jobs", 1)["standings"]
    assert [(each["games"], each["faults"]) for each in standings] == [(2, 0)] * 2
    stand_in(every_engine, tmp_path, monkeypatch, '[ "$1" = load ] && exit 1')
    assert ensure_loaded(engines.find_engine(), ImageProgram(entry.digest, archive=kept / "image.tar"))
    subprocess.run([every_engine, "rmi", name, entry.digest], capture_output=True, check=False)


def test_an_image_that_cannot_be_unpacked_is_refused_even_if_load_exits_with_0(every_engine, arena, tmp_path):
    layer = b"no tar" * 1000
    os_, architecture = engines.find_engine().platform().split("/")
    config = {"os": os_, "architecture": architecture, "config": {"Cmd": ["/bot"]}}
    config["rootfs"] = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]}
    manifest = [{"Config": "config", "Layers": ["layer"]}]
    files = {"manifest.json": json.dumps(manifest).encode(), "config": json.dumps(config).encode()}
    (tmp_path / "bot.tar").write_bytes(tar(files | {"layer": gzip.compress(layer)}))
    assert "cannot load the image in" in arena.error("submit", tmp_path / "bot.tar")


def test_the_containerd_stores_size_is_not_taken_for_the_unpacked_size(
    containerd, arena, tmp_path, monkeypatch
):
    """The stand-in makes `Size` ten times as large."""
    script = (
        """[ "$1 $2" = "image inspect" ] && { "$REAL" "$@" | sed -E 's/("Size": [0-9]+)/\\10/'; exit; }"""
    )
    stand_in(containerd, tmp_path, monkeypatch, script)
    arena.env["PATH"] = os.environ["PATH"]
    written(arena.folder, {"league.toml": "[sandbox]\nimage_mb = 400"})
    assert "has no command to run" in arena.error("check", f"docker://{BASE_IMAGE}")
    written(arena.folder, {"league.toml": "[sandbox]\nimage_mb = 50"})
    assert "over the limit of 50" in arena.error("check", f"docker://{BASE_IMAGE}")


def fake_docker(folder, monkeypatch, script):
    (written(folder, {"docker": f"#!/bin/sh\n{script}"}) / "docker").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("ARENA_ENGINE", "docker")


def test_under_selinux_a_container_with_a_socket_has_its_label_off(tmp_path, monkeypatch):
    monkeypatch.setattr(platforms, "_SELINUX", tmp_path / "enforce")
    flags = []
    for state in "0", "1":
        written(tmp_path, {"enforce": state})
        flags.append(platforms.socket_flags(Engine("podman", True)))
    assert flags == [[], ["--security-opt=label=disable"]]


def test_a_snap_is_given_its_contexts_and_sockets_in_a_folder_that_it_can_see(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:  # A socket's path must be short.
        home = Path(name)
        fake_docker(home / "snaps" / "bin", monkeypatch, "")
        monkeypatch.setattr(platforms, "_SNAPS", home / "snaps")
        monkeypatch.setenv("HOME", name)
        with platforms.folder_for_engine(Engine("docker", False)) as context:
            sockets = cleanup.Owner.one_off().make_socket_folder()
            assert context.parent == sockets.parent == home / "snap" / "docker" / "common"


def test_docker_desktop_is_blamed_for_its_socket_and_not_the_bot(tmp_path, monkeypatch):
    fake_docker(tmp_path, monkeypatch, "echo 'Server: Docker Desktop 4.50.0 (209931)'")
    desktop = engines._first_that_answers.__wrapped__(("docker",))
    monkeypatch.setattr(platforms.platform, "release", lambda: "6.8.0-generic")
    with pytest.raises(MachineError, match="cannot reach this machine's sockets"):
        platforms.socket_flags(desktop)
    monkeypatch.setattr(platforms.platform, "release", lambda: "6.6.87.2-microsoft-standard-WSL2")
    monkeypatch.setattr(platforms, "_SELINUX", tmp_path / "none")
    assert platforms.socket_flags(desktop) == []


def test_base_image_builds_for_the_platform_that_is_asked_for(arena, tmp_path, monkeypatch):
    script = f'[ "$1" = build ] && echo "$@" >{tmp_path / "asked"}; [ "$1" = version ]'
    fake_docker(tmp_path, monkeypatch, script)
    arena.env = dict(os.environ)
    arena("base-image", "--platform", "linux/arm64", status=2)
    assert "--platform=linux/arm64" in (tmp_path / "asked").read_text()


@pytest.mark.parametrize("error", [OSError, SystemError])
def test_a_process_whose_environment_cannot_be_read_does_not_stop_the_cleaning(monkeypatch, error):
    owner, real = cleanup.Owner.one_off().new_worker(), psutil.Process.environ
    with subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, env=owner.environment()
    ) as ours:

        def environ(process):
            if process.pid != ours.pid:
                raise error
            return real(process)

        monkeypatch.setattr(psutil.Process, "environ", environ)
        cleanup.remove_leftovers(owner, None)
        assert ours.wait(60) < 0


def test_a_worker_with_no_engine_gives_its_advice_once():
    sent = engines.NoEngineError("docker is not installed")
    received = str(pickle.loads(pickle.dumps(sent)))
    assert (received, received.count("--trusted")) == (str(sent), 1)
