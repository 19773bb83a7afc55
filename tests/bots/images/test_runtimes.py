"""Source in the sandbox: runtimes, packages, builds with limits, and what is kept of each version."""

import json
import re
import socket

import pytest

from arena.bots.images.dockerfile import require_same_program
from arena.bots.images.engine_images import remove_images
from arena.bots.images.runtimes import find_runtime
from arena.bots.images.stored_image import StoredImage, assemble
from arena.bots.sandbox.engine import find_engine
from arena.bots.sources.kits import KITS, write_kit
from arena.bots.sources.layout import language_of
from arena.bots.sources.manifest import read_manifest
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit, submit_or_refuse
from arena.league.folder import Folder
from arena.user_messages.errors import InputError, MachineError
from tests.support.command import REPOSITORY, Arena
from tests.support.containers import BASE_IMAGE, run
from tests.support.packed import contents, publish, publish_wheel, tar, written, zipped
from tests.support.server import served
from tests.support.small_bots import sdk_bot, stdio_bot
from tests.support.waiting import eventually

PATIENT = "[clock]\nreserve_ms = 60000\nstart_ms = 60000\n"
ONE_BOARD = ("run-league", "--boards", 1, "--max-hands", 1, "--jobs", 1)


def league_with(path, settings=""):
    return Folder(written(path, {"league.toml": f"reference_bots = false\n{settings}\n{PATIENT}"}))


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def faults(arena):
    return {each["name"]: each["faults"] for each in arena.json(*ONE_BOARD)["standings"] if each["games"]}


def with_lines(folder, lines):
    return written(folder, {"bot.toml": f"{lines}\n{(folder / 'bot.toml').read_text()}"})


@pytest.mark.parametrize("language", KITS)
def test_each_kit_is_known_by_its_commands_and_names_its_images_in_full(tmp_path, language):
    write_kit(tmp_path, language)
    assert language_of(tmp_path, read_manifest(tmp_path)) == language
    for file in tmp_path / "Dockerfile", REPOSITORY / "docker" / "runtimes" / f"{language}.Dockerfile":
        images = [line.partition("=")[2] for line in file.read_text().splitlines() if line.startswith("ARG")]
        assert [image for image in images if not image.startswith("docker.io/library/")] == []


def test_a_dockerfile_that_starts_another_script_than_bot_toml_is_refused(tmp_path):
    written(
        tmp_path, {"bot.toml": 'command = ["python", "main.py"]', "bot.py": "", "main.py": "", "go.sh": ""}
    )

    def check(*command):
        require_same_program({"Config": {"Cmd": command}}, tmp_path, read_manifest(tmp_path), "ada")

    check("/bin/sh", "-c", "python3 /app/main.py")
    check("./go.sh")
    with pytest.raises(InputError, match=r"runs main\.py by its bot\.toml, but bot\.py by its Dockerfile"):
        check("python", "bot.py")


def test_a_version_keeps_only_its_own_files_and_plays_on_an_engine_that_has_lost_it(
    every_engine, index, arena, tmp_path
):
    publish_wheel(index, "tally", "1.0", {"tally.py": "", "tally.bin": bytes(2**20)})
    league = league_with(arena.folder)
    write_kit(bot := tmp_path / "ada", "python")
    checks = "import tally, arena.reference_bots.tactician; assert os.getuid() == 65534; os.listdir('data')"
    checks += "; assert len(open('models/large', 'rb').read()) == 5 * 2**20"
    sdk_bot(bot / "main.py", at_start=f"{checks}; assert os.path.exists(tally.__cached__), {str(tmp_path)!r}")
    (bot / "data").mkdir()
    written(bot, {"models/large": bytes(5 * 2**20)})
    written(
        bot, {"bot.toml": 'command = ["python3", "main.py"]', "bot.py": "1 / 0", "requirements.txt": "tally"}
    )
    first = submit(league, Submission(str(bot)))
    assert (first.reason, first.packages) == (None, ["tally==1.0"])

    before = bytes_in(league.bots_folder)
    second = submit(league, Submission(str(written(bot, {"notes": "more"})))).entry
    assert bytes_in(league.bots_folder) - before < 100_000
    submit(league, Submission("random"))
    assert arena.json("prune")["pruned"] == ["ada@1"]

    run(every_engine, "rmi", StoredImage.read(league.bots_folder / second.location / "image.json").names[-1])
    final = Arena(tmp_path / "final")
    final("init", "--from", arena.folder)
    assert faults(final) == {"ada": 0, "random": 0}

    arena("retire", "ada")
    assert arena.json("prune")["kept_bytes"] == 0


def test_a_bot_is_built_and_checked_while_another_league_prunes_the_images_that_they_share(
    every_engine, index, tmp_path, monkeypatch
):
    def assemble_amid_prunes(engine, image, *more):
        remove_images(engine, *reversed(image.names))
        made = assemble(engine, image, *more)
        remove_images(engine, *reversed(image.names))
        return made

    monkeypatch.setattr("arena.bots.images.from_source.assemble", assemble_amid_prunes)
    publish_wheel(index, "tally", "1.0", {"tally.py": f"# {tmp_path}"})
    bot = with_lines(stdio_bot(tmp_path / "ada"), 'build = ["python3", "-c", "import tally"]')
    entered = submit(
        league_with(tmp_path / "league"), Submission(str(written(bot, {"requirements.txt": "tally"})))
    )
    assert (entered.reason, entered.packages) == (None, ["tally==1.0"])


def test_a_bot_that_imports_arena_learn_is_given_numpy_and_plays_as_outside(one_engine, arena, tmp_path):
    script = "from arena.reference_bots.learner import Learner\nfrom arena.sdk import run\nrun(Learner)\n"
    league, bot = league_with(arena.folder), written(tmp_path / "ada", {"bot.py": script})
    entered = submit(league, Submission(str(bot)))
    assert (entered.reason, [pin.partition("==")[0] for pin in entered.packages]) == (None, ["numpy"])
    submit(league, Submission("learner"))
    assert faults(arena) == {"ada": 0, "learner": 0}
    first, second = arena.games()
    assert first["hands"] == second["hands"]


def test_no_code_of_an_untrusted_bots_packages_runs_on_this_machine(one_engine, index, tmp_path):
    league, mark = league_with(tmp_path / "league"), f"open({str(tmp_path / 'ran')!r}, 'w')"
    setup = {"unbuilt-1.0/setup.py": mark.encode(), "unbuilt-1.0/PKG-INFO": b"Name: unbuilt\nVersion: 1.0\n"}
    publish(index, "unbuilt", "unbuilt-1.0.tar.gz", tar(setup, "w:gz"))
    publish_wheel(index, "needy", "1.0", requires=["unbuilt"])
    publish_wheel(index, "hooks", "1.0", {"hooks.pth": f"import os; {mark}", "hooks.py": mark})

    def reason(package):
        bot = written(stdio_bot(tmp_path / "ada"), {"requirements.txt": package, "uv.toml": "not = toml"})
        return submit_or_refuse(league, Submission(str(bot), "ada", route="upload")).reason

    assert "line 1 (needy) names no package that can be installed" in reason("needy")
    assert reason("hooks") is None
    league_with(league.path, '[sandbox]\npackages = ["numpy"]')
    assert "asks for hooks<2, which this league does not allow" in reason("hooks<2")
    assert not (tmp_path / "ran").exists()


def test_each_line_that_cannot_be_installed_is_named_and_its_remedy_works(one_engine, index, tmp_path):
    publish_wheel(index, "tally", "2.0", requires=["marks>=2"])
    for version in "1.0", "2.0":
        publish_wheel(index, "marks", version)
    publish_wheel(index, "protobuf", "4.25.3")
    publish(index, "tally", "tally-1.0-cp27-cp27m-manylinux1_x86_64.whl", b"")
    publish(index, "pywin32", "pywin32-306-py3-none-win_amd64.whl", b"")
    publish_wheel(index, "torch", "2.0", requires=["nvidia-cublas"])
    publish_wheel(index, "nvidia_cublas", "1.0")
    (index / "nvidia_cublas").rename(index / "nvidia-cublas")
    publish_wheel(tmp_path / "mirror", "torch", "2.0+cpu")
    league = league_with(tmp_path / "league")

    def sent(lines):
        bot = stdio_bot(tmp_path / "ada", at_start="import tally, torch")
        written(bot, {"requirements.txt": "\r\n".join(lines).encode("utf-16")})
        return submit_or_refuse(league, Submission(str(bot), "ada", route="upload"))

    reason = sent(["tally==1.0", "pywin32==306", "protobuf==4.25.3", "marks==1.0"]).reason
    assert re.findall(r"line \d \((.*?)\) (\w+ \w+ \w+).*?: (.*?)(?:,|\. |$)", reason) == [
        ("tally==1.0", "has no wheel", "write only tally"),
        ("pywin32==306", "names no package", "delete the line"),
        ("protobuf==4.25.3", "clashes with the", "delete the line"),
        ("marks==1.0", "clashes with another", "write only marks"),
    ]
    mended = ["tally", "marks", "pywin32 ; os_name == 'nt'", "nvidia-cublas"]
    assert "needs torch, which with its GPU libraries is over" in sent([*mended, "torch>=1.6"]).reason
    league_with(league.path, f'[sandbox]\ntorch = "{(tmp_path / "mirror").as_uri()}"')
    assert sent([*mended, "torch==2.0+cu126"]).packages == ["marks==2.0", "tally==2.0", "torch==2.0+cpu"]


def test_a_missing_program_is_the_entrants_fault_and_an_index_that_is_down_is_not(
    one_engine, index, tmp_path, monkeypatch
):
    league = league_with(tmp_path / "league")
    bot = written(tmp_path / "ada", {"bot.toml": 'command = ["./bot"]', "bot.py": ""})
    reason = submit_or_refuse(league, Submission(str(bot), "ada", route="bulk")).reason
    assert '(exec: "./bot": stat ./bot: no such file or directory); the command must name' in reason

    written(bot, {"requirements.txt": "tally"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("UV_HTTP_RETRIES", "0")
        with pytest.raises(MachineError, match="the package index does not answer"):
            submit_or_refuse(league, Submission(str(bot), "ada", route="bulk"))


BUILDS = {
    "hangs": ("import time; time.sleep(600)", "it did not finish in 3 s"),
    "disk": ("open('big', 'wb').write(bytes(16 * 2**20))", "it wrote more than 8 MB of files"),
    "memory": ("b'x' * 256 * 2**20", "it used more than 64 MB of memory"),
    "network": ("import socket; socket.create_connection(('127.0.0.1', PORT))", "it needs the network"),
    "fails": ("raise SystemExit('line 3: nonsense')", "` failed"),
}


@pytest.mark.xdist_group("builds")
def test_a_build_past_a_limit_is_refused_with_the_cause_and_leaves_nothing(
    every_engine, tmp_path, monkeypatch
):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    limits = "[sandbox]\nbuild_memory_mb = 64\nbuild_disk_mb = 8\n"
    league = league_with(tmp_path / "league", limits)

    def building(code):
        lines = f'build = {json.dumps(["python", "-c", code])}\nenv = {{ TEST = "{tmp_path}" }}'
        return Submission(str(with_lines(stdio_bot(tmp_path / "ada", at_start="open('built')"), lines)))

    assert submit(league, building("open('built', 'w')")).reason is None
    kept = sorted(league.bots_folder.rglob("*"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for name, (code, cause) in BUILDS.items():
            league_with(league.path, limits + ("build_seconds = 3" if name == "hangs" else ""))
            with pytest.raises(InputError, match=cause) as raised:
                submit(league, building(code.replace("PORT", str(listener.getsockname()[1]))))
            assert sorted(league.bots_folder.rglob("*")) == kept
    assert "line 3: nonsense" in raised.value.details
    assert list(here.iterdir()) == []
    for container in run(every_engine, "ps", "--all", "--quiet", "--filter=label=spades-arena.build").split():
        assert str(tmp_path) not in run(every_engine, "inspect", container)


def test_an_organiser_adds_a_runtime_and_no_dockerfile_is_built_unless_they_ask(one_engine, arena, tmp_path):
    league = league_with(arena.folder, f'[runtimes.plain]\nimage = "{BASE_IMAGE}"')
    bot = stdio_bot(tmp_path / "class" / "ada", at_start="assert not os.path.exists('/opt/spades-arena')")
    manifest = 'runtime = "plain"\ncommand = ["python3", "bot.py"]\ntransport = "stdio"'
    written(bot, {"bot.toml": manifest, "Dockerfile": f"FROM {BASE_IMAGE}\nRUN echo no such step; false"})
    written(bot.parent, {"bob.zip": zipped(contents(bot)), "cy/Dockerfile": "FROM scratch"})
    written(bot.parent / "dee", {"bot.toml": 'runtime = "plane"\ncommand = ["x"]'})

    ada, bob, cy, dee = arena.json("submit", "--each", bot.parent, status=1)["results"]
    assert (ada["identical_to"], bob["identical_to"]) == (["bob"], ["ada"])
    assert "Dockerfile is not used" in ada["notes"][0]
    assert "Dockerfile is not built, so if it needs that, give the organiser an image" in cy["reason"]
    assert "there is no runtime 'plane'; did you mean 'plain'?" in dee["reason"]

    assert submit(league, Submission(str(bot), "eve")).reason is None
    arena("check", bot.parent / "bob.zip", "--sandbox", "--rules", "classic")
    assert "`docker build` failed" in arena("check", bot, "--dockerfile", status=2).stderr
    failed = arena.json("submit", bot, "--name", "eve", "--dockerfile", status=2)
    assert (failed["entered"], "`docker build` failed" in failed["reason"]) == (False, True)
    assert "no such step" in failed["output"]
    league_with(arena.folder, "[sandbox]\ndockerfiles = true")
    assert (
        "`docker build` failed" in submit_or_refuse(league, Submission(str(bot), "fay", route="bulk")).reason
    )


@pytest.mark.toolchains
def test_each_kit_uploaded_to_a_server_builds_on_its_runtime_and_gets_a_rank(one_engine, arena, tmp_path):
    """The runtimes' base images come from .ci/toolchains."""
    league = league_with(arena.folder, 'boards = 1\ngauntlet = ["random"]\n[rules]\nmax_hands = 1')
    with served(arena) as server:
        for language in KITS:
            write_kit(kit := tmp_path / language, language)
            if (
                language == "rust"
            ):  # Only the runtime's build script makes up for a lock file that it cannot use.
                written(kit, {"Cargo.lock": "version = 99"})
            author = server.entrant(language, signed_in=False)
            verdict = author.verdict(author.upload(zipped(contents(kit, "mybot/"))), seconds=1200)
            assert verdict["status"] == "entered", verdict

        def ranked():
            table = author.get("/api/v1/leaderboard").json()
            rows = {
                each["name"]: (each["games"], each["faults"]) for each in table["standings"] if each["rank"]
            }
            return rows.keys() >= set(KITS) and rows

        assert eventually(ranked) == dict.fromkeys(KITS, (2, 0))
    for file in league.bots_folder.glob("*/image.json"):
        assert (league.bots_folder / "shared" / StoredImage.read(file).files).stat().st_size < 30 * 2**20
    for script in (REPOSITORY / "docker" / "runtimes").glob("*.sh"):
        runtime = find_runtime(find_engine(), script.stem, {})["Id"]
        assert run(one_engine, "run", "--rm", runtime, "cat", "/opt/spades-arena/build") == script.read_text()
